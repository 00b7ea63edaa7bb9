// From a backend chosen at run time to its executor.
#pragma once

#include <Kokkos_Core.hpp>
#include <riffle/config.hpp>

#include "cli/backend.hpp"

#if RIFFLE_HAS_TBB
#include <oneapi/tbb/task_arena.h>

#include <riffle/tbb.hpp>
#endif

namespace riffle::cli {

/// Returns body(exec) for the executor of an available backend, while a Runtime lives. oneTBB and OpenMP
/// run on `threads` threads, which are at most the Runtime's.
template <class Body>
auto with_backend([[maybe_unused]] Backend backend, [[maybe_unused]] int threads, const Body& body) {
#if defined(KOKKOS_ENABLE_CUDA)
  if (backend == Backend::cuda) return body(Kokkos::Cuda());
#endif
#if defined(KOKKOS_ENABLE_OPENMP)
  if (backend == Backend::openmp && threads < Kokkos::OpenMP().concurrency())
    return body(Kokkos::OpenMP(threads));
#endif
#if RIFFLE_HAS_TBB
  if (backend == Backend::tbb) return tbb::task_arena(threads).execute([&] { return body(Tbb{}); });
#endif
  return body(Kokkos::DefaultHostExecutionSpace());
}

}  // namespace riffle::cli
