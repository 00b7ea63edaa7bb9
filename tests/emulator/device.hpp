// A backend that runs the GPU's instantiation of each kernel, with the GPU's tuning, on one CPU thread.
#pragma once

#include <cstring>
#include <riffle/backends/host/device.hpp>

namespace riffle::detail {

template <int Lanes>
class FiberTeam;
struct CudaTuning;

class EmulatedDevice {
 public:
  template <int Lanes>
  using Team = FiberTeam<Lanes>;
  using Tuning = CudaTuning;

  /// Fills scratch and workspace, so that reading what was never written shows.
  static constexpr unsigned char poison = 0xa5;

  static int workers() { return 3; }
  static bool is_capturing() { return false; }
  static QueuePool memory() { return host_memory(); }
  static MemoryPool::Lease lease(std::size_t bytes) {
    const QueuePool from = memory();
    MemoryPool::Lease lease = from.pool->lease(from.workspace_factory, from.queue, bytes);
    set_bytes(lease.data(), poison, bytes);
    return lease;
  }

  static void read_bytes(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
  static void write_bytes(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
  static void set_bytes(void* to, unsigned char byte, std::size_t bytes) {
    if (bytes > 0) std::memset(to, byte, bytes);
  }
};

}  // namespace riffle::detail
