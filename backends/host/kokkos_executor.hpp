// Runs the CPU backend on any Kokkos host execution space: OpenMP, Serial, Threads.
#pragma once

#include <Kokkos_Core.hpp>
#include <riffle/backends/host/device.hpp>
#include <riffle/backends/host/parallel_region.hpp>
#include <riffle/detail/executor.hpp>

namespace riffle::detail {

template <class Exec>
  requires Kokkos::is_execution_space_v<Exec> &&
           std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>
struct ExecutorTraits<Exec> {
  using MemorySpace = Kokkos::HostSpace;

  static HostDevice device(const Exec& exec) {
    return {&exec, &run, in_parallel_region() ? 1 : exec.concurrency()};
  }

 private:
  struct Worker {
    HostDevice::Job job;
    void* context;
    void operator()(int worker) const { job(context, worker); }
  };

  static void run(const void* executor, const char* label, int workers, HostDevice::Job job, void* context) {
    // Waking a thread pool for one tile costs more than the tile. A profiler still sees every launch.
    const bool watched = Kokkos::Tools::profileLibraryLoaded();
    if (workers == 1 && (!watched || in_parallel_region())) return job(context, 0);
    const auto& exec = *static_cast<const Exec*>(executor);
    using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>;
    // Kokkos copies a label to the heap, which could fail once the output has been touched.
    Kokkos::parallel_for(watched ? label : "", Policy(exec, 0, workers, Kokkos::ChunkSize(1)),
                         Worker{job, context});
#if defined(KOKKOS_ENABLE_HPX)
    exec.fence(label);  // The one host space whose launches return early.
#endif
  }
};

}  // namespace riffle::detail
