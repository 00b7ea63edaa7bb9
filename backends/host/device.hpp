// The CPU backend as the kernels see it. OpenMP, oneTBB and every other host executor differ only in
// how they start a job on several threads, so they all run one compiled copy of each kernel.
#pragma once

#include <cstddef>
#include <cstring>
#include <riffle/backends/pool.hpp>

namespace riffle::detail {

class OneLane;
struct HostTuning;

QueuePool host_memory();

/// Refers to the caller's executor, so it lasts for one call.
class HostDevice {
 public:
  template <int Lanes>
  using Team = OneLane;
  using Tuning = HostTuning;

  using Job = void (*)(void* context, int worker);
  /// Calls job(context, w) for each w below `workers`, on any threads, and returns when all are done.
  using Runner = void (*)(const void* executor, const char* label, int workers, Job job, void* context);

  HostDevice(const void* executor, Runner runner, int workers)
      : executor_(executor), runner_(runner), workers_(workers), memory_(host_memory()) {}

  /// The number of threads. Results never depend on it.
  [[nodiscard]] int workers() const { return workers_; }
  [[nodiscard]] const QueuePool& memory() const { return memory_; }
  [[nodiscard]] MemoryPool::Lease lease(std::size_t bytes) const {
    return memory_.pool->lease(memory_.workspace_factory, memory_.queue, bytes);
  }

  /// Copies a few bytes to the host, and waits for all earlier work.
  static void read_bytes(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
  /// Copies a few bytes from the host, which may change them as soon as this returns.
  static void write_bytes(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
  void set_bytes(void* to, unsigned char byte, std::size_t bytes) const;

  using TileRunner = void (*)(const void* kernel, int worker, std::int64_t first, std::int64_t last);
  enum class TileOrder : std::uint8_t { any, ascending };
  void run_tiles(const char* label, std::int64_t tiles, TileOrder order, TileRunner run,
                 const void* kernel) const;

 private:
  const void* executor_;
  Runner runner_;
  int workers_;
  QueuePool memory_;
};

}  // namespace riffle::detail
