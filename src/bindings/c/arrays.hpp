// From the C interface's typed arrays to Views, and from type codes to types.
#pragma once

#include <riffle/csr_matrix.hpp>
#include <riffle/scaling.hpp>

#include "status.hpp"

namespace riffle::detail::c {

template <class T>
using Tag = std::type_identity<T>;

template <class Value>
struct PublicOf : Tag<Value> {};
template <class Real>
struct PublicOf<Complex<Real>> : Tag<std::complex<Real>> {};
/// The public type for one of the library's compiled value types.
template <class Value>
using Public = typename PublicOf<Value>::type;

template <class T>
inline constexpr riffle_type type_code = 0;
template <>
inline constexpr riffle_type type_code<std::int32_t> = RIFFLE_INT32;
template <>
inline constexpr riffle_type type_code<std::int64_t> = RIFFLE_INT64;
template <>
inline constexpr riffle_type type_code<float> = RIFFLE_FLOAT;
template <>
inline constexpr riffle_type type_code<double> = RIFFLE_DOUBLE;
template <>
inline constexpr riffle_type type_code<std::complex<float>> = RIFFLE_COMPLEX_FLOAT;
template <>
inline constexpr riffle_type type_code<std::complex<double>> = RIFFLE_COMPLEX_DOUBLE;

const char* type_name(riffle_type type);
/// Refuses a type code that names no type, or a negative size.
void check_array(const char* operation, const char* name, const riffle_array& array);
void check_array(const char* operation, const char* name, const riffle_array& array, riffle_type expected);
void check_dense(const char* operation, const char* name, const riffle_dense& dense, riffle_type expected);

inline bool is_given(const riffle_array& array) {
  return array.data != nullptr || array.size != 0 || array.type != 0;
}

template <class View>
riffle_array array_of(const View& view) {
  using T = ElementOf<View>;
  return {const_cast<T*>(view.data()), static_cast<Count>(view.extent(0)), type_code<T>};
}

/// Calls work(Tag<T>) for the one of `Types` that the array holds.
template <class... Types, class Work>
void with_type_of(const char* operation, const char* name, const riffle_array& array, const Work& work) {
  check_array(operation, name, array);
  if (!((array.type == type_code<Types> && (work(Tag<Types>()), true)) || ...))
    refuse(operation, ": ", name, " cannot be of ", type_name(array.type));
}

/// The same among the compiled value types.
template <class Work>
void with_value_type_of(const char* operation, const char* name, const riffle_array& array,
                        const Work& work) {
  check_array(operation, name, array);
#define RIFFLE_TRY(Value) \
  if (array.type == type_code<Public<Value>>) return work(Tag<Public<Value>>());
  RIFFLE_FOR_EACH_VALUE_TYPE(RIFFLE_TRY)
#undef RIFFLE_TRY
  throw Unsupported(message(operation, ": Riffle was built without values of ", type_name(array.type)));
}

/// One call on one backend. Each function checks an argument, and gives it as the C++ call takes it.
template <class Executor>
struct Call {
  using Exec = Executor;
  using Space = MemorySpaceOf<Exec>;

  const char* name;
  const Exec& exec;

  template <class T>
  Kokkos::View<T*, Space> array(Tag<T> /*type*/, const char* argument, const riffle_array& given) const {
    check_array(name, argument, given, type_code<T>);
    return wrap<Exec>(name, argument, static_cast<T*>(given.data), given.size);
  }

  template <class T>
  auto dense(Tag<T> /*type*/, const char* argument, const riffle_dense& given) const {
    check_dense(name, argument, given, type_code<T>);
    const Kokkos::LayoutStride layout(given.rows, given.row_stride, given.cols, given.column_stride);
    return Kokkos::View<T**, Kokkos::LayoutStride, Space>(static_cast<T*>(given.data), layout);
  }

  template <class T>
  Scaling<T> scaling(Tag<T> /*type*/, const riffle_scaling* given, double default_beta = 0) const {
    const riffle_scaling factors = given == nullptr ? riffle_scaling{1, default_beta, 0, 0} : *given;
    if constexpr (is_complex<KernelType<T>>) {
      return {T(std::complex(factors.alpha, factors.alpha_imag)),
              T(std::complex(factors.beta, factors.beta_imag))};
    } else {
      if (factors.alpha_imag != 0 || factors.beta_imag != 0)
        refuse(name, ": the values are real but a factor has an imaginary part");
      return {static_cast<T>(factors.alpha), static_cast<T>(factors.beta)};
    }
  }

  [[nodiscard]] Op op(riffle_op given) const {
    return enumerator(name, "op", given, Op::conjugate_transpose);
  }
  [[nodiscard]] IndexBase base(int given) const { return enumerator(name, "base", given, IndexBase::one); }
};

}  // namespace riffle::detail::c
