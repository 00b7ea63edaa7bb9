// Runs the CPU backend on any Kokkos host execution space: OpenMP, Serial, Threads.
#pragma once

#include <Kokkos_Core.hpp>
#include <riffle/backends/host/device.hpp>
#include <riffle/detail/executor.hpp>

namespace riffle::detail {

template <class Exec>
  requires Kokkos::is_execution_space_v<Exec> &&
           std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>
struct ExecutorTraits<Exec> {
  using MemorySpace = Kokkos::HostSpace;

  static HostDevice device(const Exec& exec) { return {&exec, &run, exec.concurrency()}; }

 private:
  struct Worker {
    HostDevice::Job job;
    void* context;
    void operator()(int worker) const { job(context, worker); }
  };

  static void run(const void* executor, const char* label, int workers, HostDevice::Job job, void* context) {
    // Waking a thread pool for one tile costs more than the tile. A profiler still sees every launch.
    if (workers == 1 && !Kokkos::Tools::profileLibraryLoaded()) return job(context, 0);
    const auto& exec = *static_cast<const Exec*>(executor);
    using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>;
    Kokkos::parallel_for(label, Policy(exec, 0, workers, Kokkos::ChunkSize(1)), Worker{job, context});
#if defined(KOKKOS_ENABLE_HPX)
    exec.fence(label);  // The one host space whose launches return early.
#endif
  }
};

}  // namespace riffle::detail
