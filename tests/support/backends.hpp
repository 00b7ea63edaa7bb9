// Runs a test body on every backend and type.
#pragma once

#include <Kokkos_Core.hpp>
#include <catch2/catch_test_macros.hpp>
#include <complex>
#include <functional>
#include <riffle/detail/views.hpp>
#include <string>

#if RIFFLE_HAS_TBB
#include <riffle/tbb.hpp>
#endif
#if RIFFLE_HAS_EMULATOR
#include "emulator/device.hpp"
#endif

namespace riffle::test {

/// A CPU backend at some thread count. They all run the same compiled kernels, so the tests of an
/// operation take them through one type, which keeps the tests' build short.
struct Cpu {
  using memory_space = Kokkos::HostSpace;
  detail::HostDevice device;
  static void fence() {}
};

/// Runs each launch on plain threads, whose ordering a thread sanitizer can see.
Cpu own_threads(int count);

struct Emulator {
  using memory_space = Kokkos::HostSpace;
  static void fence() {}
};

/// Whether this run is the GPU test (`--gpu`), which takes the device in place of the CPU backends.
bool on_gpu();

enum class Size : std::uint8_t {
  small,  ///< Every backend: Kokkos's host spaces and TBB at 1, 2 and 7 threads, and the emulator.
  large,  ///< Too much for the emulator: the two CPU backends once each.
};

void for_each_cpu(Size size, const std::function<void(const Cpu&)>& body);

template <class Body>
void for_each_backend(Size size, const Body& body) {
#if defined(KOKKOS_ENABLE_CUDA)
  if (on_gpu()) {
    INFO("backend: cuda");
    return body(Kokkos::Cuda());
  }
#endif
  for_each_cpu(size, body);
#if RIFFLE_HAS_EMULATOR
  INFO("backend: GPU emulator");
  if (size == Size::small) body(Emulator{});
#endif
}

template <class Body>
void for_each_backend(const Body& body) {
  for_each_backend(Size::small, body);
}

template <class KernelValue>
struct TestValue {
  using type = KernelValue;
};
template <class Real>
struct TestValue<detail::Complex<Real>> {
  using type = std::complex<Real>;
};

/// Calls body.template operator()<Value, Offset, Index>() for each compiled matrix type.
template <class Body>
void for_each_type(const Body& body) {
  using detail::Complex;
#define RIFFLE_CALL(Value, Offset, Index)                                       \
  {                                                                             \
    INFO("types: " #Value ", " #Offset ", " #Index);                            \
    body.template operator()<typename TestValue<Value>::type, Offset, Index>(); \
  }
  RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_CALL)
#undef RIFFLE_CALL
}

}  // namespace riffle::test

template <>
struct riffle::detail::ExecutorTraits<riffle::test::Cpu> {
  using MemorySpace = Kokkos::HostSpace;
  static HostDevice device(const test::Cpu& exec) { return exec.device; }
};

#if RIFFLE_HAS_EMULATOR
template <>
struct riffle::detail::ExecutorTraits<riffle::test::Emulator> {
  using MemorySpace = Kokkos::HostSpace;
  static EmulatedDevice device(const test::Emulator& /*exec*/) { return {}; }
};
#endif
