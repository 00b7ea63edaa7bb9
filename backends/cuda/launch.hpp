// Launches a kernel on a CUDA device: one block for each tile, as a labelled Kokkos::parallel_for.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <limits>
#include <riffle/backends/cuda/device.hpp>
#include <riffle/backends/cuda/team.hpp>
#include <riffle/backends/kernel.hpp>
#include <riffle/error.hpp>

namespace riffle::detail {

template <class Kernel>
struct CudaTile {
  using Team = typename Kernel::Team;
  using Scratch = typename Kernel::Scratch;
  // Kokkos allows a block 48 KB, and takes some of that for its own reductions.
  static_assert(sizeof(Scratch) + sizeof(double) * (Team::lanes + 2) <= (48 << 10), "scratch is too large");

  Kernel kernel;

  // Static shared memory, unlike Kokkos's scratch, has an address that the compiler knows.
  template <class Member>
  __device__ void operator()(const Member& member) const {
    __shared__ Scratch scratch;
    kernel(Team{}, scratch, member.league_rank());
  }
};

/// What one multiprocessor of the compiled architecture holds. An unlisted one is given Turing's limits.
struct Multiprocessor {
#if defined(KOKKOS_ARCH_HOPPER90) || defined(KOKKOS_ARCH_BLACKWELL100)
  static constexpr int scratch_kb = 228, lanes = 2048, teams = 32;
#elif defined(KOKKOS_ARCH_AMPERE80)
  static constexpr int scratch_kb = 164, lanes = 2048, teams = 32;
#elif defined(KOKKOS_ARCH_AMPERE86) || defined(KOKKOS_ARCH_ADA89) || defined(KOKKOS_ARCH_BLACKWELL120)
  static constexpr int scratch_kb = 100, lanes = 1536, teams = 16;
#else
  static constexpr int scratch_kb = 64, lanes = 1024, teams = 16;
#endif
};

/// Kokkos refuses a launch unless as many teams fit as its bounds ask for.
template <class Kernel>
constexpr int fitting_teams() {
  constexpr int lanes = Kernel::Team::lanes;
  // Kokkos's scratch for reductions, the system's kilobyte, and rounding.
  constexpr int bytes = sizeof(typename Kernel::Scratch) + sizeof(double) * (lanes + 2) + 1024 + 256;
  return std::min({resident_teams_of<Kernel>(), (Multiprocessor::scratch_kb << 10) / bytes,
                   Multiprocessor::lanes / lanes, Multiprocessor::teams});
}

// Blocks start in the order of their index, which kernels with ordered tiles rely on.
template <class Kernel>
void launch(const CudaDevice& device, const char* label, std::int64_t tiles, const Kernel& kernel) {
  if (tiles <= 0) return;
  if (tiles >= std::numeric_limits<int>::max()) overflow(label, ": ", tiles, " tiles exceed a CUDA grid");
  constexpr int lanes = Kernel::Team::lanes;
  using Policy = Kokkos::TeamPolicy<Kokkos::Cuda, Kokkos::LaunchBounds<lanes, fitting_teams<Kernel>()>>;
  // Without the hint, Kokkos passes a kernel of over 512 bytes through constant memory and waits for it.
  const auto policy = Kokkos::Experimental::require(Policy(device.exec(), static_cast<int>(tiles), lanes, 1),
                                                    Kokkos::Experimental::WorkItemProperty::HintLightWeight);
  Kokkos::parallel_for(label, policy, CudaTile<Kernel>{kernel});
}

// Kokkos sets up each translation unit at its first launch, with a copy that a graph cannot capture. So each
// has an empty kernel of its own, which runs before any plan exists.
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces)

struct EmptyKernel {
  using Team = CudaTeam<32>;
  using Scratch = NoScratch;
  RIFFLE_INLINE void operator()(const Team& /*team*/, Scratch& /*scratch*/, std::int64_t /*tile*/) const {}
};

const FirstLaunch first_launch([](const CudaDevice& device) {
  launch(device, "riffle::first_launch", 1, EmptyKernel{});
});

}  // namespace

}  // namespace riffle::detail
