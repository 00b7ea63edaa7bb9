// The oneTBB executor.
#pragma once

#include <Kokkos_Core.hpp>
#include <riffle/backends/tbb/runner.hpp>
#include <riffle/config.hpp>
#include <riffle/detail/executor.hpp>

#if !RIFFLE_HAS_TBB
#error "this Riffle was built without oneTBB"
#endif
#if defined(KOKKOS_ENABLE_ATOMICS_BYPASS)
#error "riffle::Tbb needs a Kokkos built with atomics: without them, Views cannot be shared between threads"
#endif

namespace riffle {

/// Pass in place of a Kokkos execution space to run on oneTBB, in the arena of the calling thread:
/// `arena.execute([&] { c = riffle::spgemm(riffle::Tbb{}, a, b); })`. Calls return when their work is
/// done, start no OpenMP thread, and finish even inside a cancelled task group.
struct Tbb {
  using memory_space = Kokkos::HostSpace;

  /// The executor's name, as a Kokkos execution space has one.
  static constexpr const char* name() { return "Tbb"; }
  /// The number of threads that the current arena allows.
  [[nodiscard]] static int concurrency() { return detail::tbb_concurrency(); }
  /// Nothing to wait for. Present so that generic code can treat all executors alike.
  static void fence() {}
};

namespace detail {

template <>
struct ExecutorTraits<Tbb> {
  using MemorySpace = Kokkos::HostSpace;
  static HostDevice device(const Tbb& exec) { return {&exec, &run_on_tbb, tbb_concurrency()}; }
};

}  // namespace detail
}  // namespace riffle
