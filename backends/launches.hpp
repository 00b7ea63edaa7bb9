// Every backend of this Kokkos build, for a caller that compiles kernels for its own types.
#pragma once

#include <riffle/backends/executors.hpp>
#include <riffle/backends/host/launch.hpp>

// Calls X(first, Device, rest...) for each device type.
#if defined(KOKKOS_ENABLE_CUDA)
#include <riffle/backends/cuda/launch.hpp>
#define RIFFLE_FOR_EACH_DEVICE(X, first, ...) \
  X(first, HostDevice __VA_OPT__(, ) __VA_ARGS__) X(first, CudaDevice __VA_OPT__(, ) __VA_ARGS__)
#else
#define RIFFLE_FOR_EACH_DEVICE(X, first, ...) X(first, HostDevice __VA_OPT__(, ) __VA_ARGS__)
#endif
