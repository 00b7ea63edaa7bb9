// Launches a kernel on the CPU backend.
#pragma once

#include <riffle/backends/host/device.hpp>
#include <riffle/backends/host/team.hpp>
#include <riffle/backends/kernel.hpp>

namespace riffle::detail {

template <class Kernel>
struct HostTiles {
  // Scratch lives on the worker's stack.
  static_assert(sizeof(typename Kernel::Scratch) <= (512 << 10), "take larger scratch from the pool");

  static RIFFLE_INLINE void run(const void* pointer, int worker, std::int64_t first, std::int64_t last) {
    // A local copy, so that the kernel's stores cannot alias its own members.
    const Kernel kernel = *static_cast<const Kernel*>(pointer);
    const OneLane team(worker);
    typename Kernel::Scratch scratch;
    for (std::int64_t tile = first; tile < last; ++tile) kernel(team, scratch, tile);
  }

  static void run_baseline(const void* kernel, int worker, std::int64_t first, std::int64_t last) {
    run(kernel, worker, first, last);
  }

#if defined(__x86_64__)
  // Only a CPU without AVX2 runs this. Optimising it for size saves a quarter of a kernel's build time.
  [[gnu::cold]] static void run_without_avx2(const void* kernel, int worker, std::int64_t first,
                                             std::int64_t last) {
    run(kernel, worker, first, last);
  }

  [[gnu::target("avx2,bmi,bmi2,lzcnt"), gnu::flatten]] static void run_avx2(const void* kernel, int worker,
                                                                            std::int64_t first,
                                                                            std::int64_t last) {
    run(kernel, worker, first, last);
  }
#endif

#if defined(RIFFLE_WIDE_TARGET)
  [[RIFFLE_WIDE_TARGET, gnu::flatten]]
#endif
  static void run_wide(const void* kernel, int worker, std::int64_t first, std::int64_t last) {
    run(kernel, worker, first, last);
  }

  static HostDevice::TileRunner best_runner() {
    if constexpr (is_wide<Kernel>) {
      return &run_wide;
#if defined(__x86_64__)
    } else if constexpr (is_vectorised<Kernel>) {
      return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? &run_avx2 : &run_without_avx2;
#endif
    } else {
      return &run_baseline;
    }
  }
};

template <class Kernel>
void launch(const HostDevice& device, const char* label, std::int64_t tiles, const Kernel& kernel) {
  const auto order =
      has_ordered_tiles<Kernel> ? HostDevice::TileOrder::ascending : HostDevice::TileOrder::any;
  device.run_tiles(label, tiles, order, HostTiles<Kernel>::best_runner(), &kernel);
}

}  // namespace riffle::detail
