// From the caller's Views and types to the pointers and types that the kernels are compiled for.
#pragma once

#include <Kokkos_Core.hpp>
#include <bit>
#include <complex>
#include <cstdint>
#include <riffle/backends/executors.hpp>
#include <riffle/backends/view_block.hpp>
#include <riffle/config.hpp>
#include <riffle/detail/complex.hpp>
#include <riffle/error.hpp>
#include <riffle/types.hpp>
#include <type_traits>

namespace riffle::detail {

template <class T>
struct KernelTypeOf {
  using type = T;
};
template <class Real>
struct KernelTypeOf<Kokkos::complex<Real>> {
  using type = Complex<Real>;
};
template <class Real>
struct KernelTypeOf<std::complex<Real>> {
  using type = Complex<Real>;
};
// A valid size_t offset has the bits of an int64_t one.
template <class T>
  requires(std::is_integral_v<T> && sizeof(T) == 8)
struct KernelTypeOf<T> {
  using type = std::int64_t;
};

/// The type that kernels use for a caller's value, offset or index type.
template <class T>
using KernelType = typename KernelTypeOf<std::remove_cv_t<T>>::type;

template <class T>
auto* kernel_pointer(T* pointer) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const KernelType<T>, KernelType<T>>*>(
      pointer);
}

template <class T>
KernelType<T> kernel_value(const T& value) {
  if constexpr (is_complex<KernelType<T>>) {
    return {value.real(), value.imag()};
  } else {
    return value;
  }
}

template <class... Types>
inline constexpr bool is_compiled = false;
#define RIFFLE_MARK_COMPILED(...) \
  template <>                     \
  inline constexpr bool is_compiled<__VA_ARGS__> = true;
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_MARK_COMPILED)
RIFFLE_FOR_EACH_PATTERN_TYPE(RIFFLE_MARK_COMPILED)
RIFFLE_FOR_EACH_VALUE_TYPE(RIFFLE_MARK_COMPILED)
#undef RIFFLE_MARK_COMPILED

/// Whether the library holds kernels for (value, offset, index), for (offset, index) or for a value.
template <class... Types>
inline constexpr bool has_kernels_for = is_compiled<KernelType<Types>...>;

template <class Exec, class Space>
inline constexpr bool can_access =
    Kokkos::SpaceAccessibility<typename MemorySpaceOf<Exec>::execution_space, Space>::accessible;

template <class View>
concept ArrayView = Kokkos::is_view_v<View> && View::rank() == 1;

template <ArrayView View>
using ElementOf = typename View::non_const_value_type;

/// The View's data, after checking that `Exec` can reach it and that it has no gaps.
template <class Exec, ArrayView View>
auto* contiguous_data(const char* operation, const char* name, const View& view) {
  static_assert(can_access<Exec, typename View::memory_space>,
                "the execution space cannot access the memory space of this View");
  if (view.extent(0) > 1 && view.stride(0) != 1) {
    refuse(operation, ": ", name, " must be contiguous but has stride ", view.stride(0));
  }
  return view.data();
}

/// An uninitialised View from the pool of `exec`.
template <class T, class Exec>
Kokkos::View<T*, MemorySpaceOf<Exec>> pooled_view(const Exec& exec, Count size) {
  return pooled_view<T, MemorySpaceOf<Exec>>(device_of(exec).memory(), static_cast<std::size_t>(size));
}

}  // namespace riffle::detail
