#pragma once

#include "faults/stage.hpp"

#if RIFFLE_HAS_EMULATOR
#define RIFFLE_CALLS_ON_EMULATOR(calls) template std::vector<Call<Emulator>> calls();
#else
#define RIFFLE_CALLS_ON_EMULATOR(calls)
#endif

#if defined(KOKKOS_ENABLE_CUDA)
#define RIFFLE_CALLS_ON_GPU(calls) template std::vector<Call<Kokkos::Cuda>> calls();
#else
#define RIFFLE_CALLS_ON_GPU(calls)
#endif

/// Compiles a list of calls for each executor that `for_each_backend` may pass.
#define RIFFLE_INSTANTIATE_CALLS(calls)    \
  template std::vector<Call<Cpu>> calls(); \
  RIFFLE_CALLS_ON_EMULATOR(calls) RIFFLE_CALLS_ON_GPU(calls)
