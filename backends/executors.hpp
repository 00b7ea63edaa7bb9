// Maps the execution spaces of this Kokkos build to Riffle's backends.
#pragma once

#include <Kokkos_Core.hpp>
#include <riffle/backends/host/kokkos_executor.hpp>
#if defined(KOKKOS_ENABLE_CUDA)
#include <riffle/backends/cuda/device.hpp>
#endif
