#pragma once

#include <Kokkos_Core.hpp>

#if defined(KOKKOS_ENABLE_OPENMP)
#include <omp.h>
#endif

namespace riffle::detail {

/// Whether the caller is inside an OpenMP region, its own or that of a Kokkos kernel. Kokkos aborts or
/// deadlocks if it is asked to launch there.
inline bool in_parallel_region() {
#if defined(KOKKOS_ENABLE_OPENMP)
  return omp_get_level() > 0;
#else
  return false;
#endif
}

}  // namespace riffle::detail
