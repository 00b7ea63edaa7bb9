// The CUDA backend as the drivers see it: one Kokkos::Cuda instance, whose stream orders all work.
#pragma once

#include <Kokkos_Core.hpp>
#include <riffle/backends/pool.hpp>
#include <riffle/detail/executor.hpp>

namespace riffle::detail {

template <int Lanes>
class CudaTeam;
struct CudaTuning;

/// Refers to the caller's instance, so it lasts for one call.
class CudaDevice {
 public:
  template <int Lanes>
  using Team = CudaTeam<Lanes>;
  using Tuning = CudaTuning;

  explicit CudaDevice(const Kokkos::Cuda& exec) : exec_(&exec) {}

  [[nodiscard]] const Kokkos::Cuda& exec() const { return *exec_; }
  /// The number of multiprocessors. Results never depend on it.
  [[nodiscard]] int workers() const { return exec_->cuda_device_prop().multiProcessorCount; }
  /// Whether launches are being recorded into a graph, which outlives any workspace from the pool.
  [[nodiscard]] bool is_capturing() const;
  [[nodiscard]] QueuePool memory() const;
  [[nodiscard]] MemoryPool::Lease lease(std::size_t bytes) const;

  /// Copies a few bytes to the host, and waits for all earlier work on the stream.
  void read_bytes(void* to, const void* from, std::size_t bytes) const;
  /// Copies a few bytes from the host, which may change them as soon as this returns.
  void write_bytes(void* to, const void* from, std::size_t bytes) const;
  void set_bytes(void* to, unsigned char byte, std::size_t bytes) const;

 private:
  const Kokkos::Cuda* exec_;
};

/// A launch to be made once, before the first use of the pool. Objects must have static storage.
class FirstLaunch {
 public:
  explicit FirstLaunch(void (*launch)(const CudaDevice&)) noexcept;
  static void make_all(const CudaDevice& device);

 private:
  void (*launch_)(const CudaDevice&);
  const FirstLaunch* next_;
};

/// Throws std::runtime_error unless `status` is success.
void check_cuda(cudaError_t status);

template <>
struct ExecutorTraits<Kokkos::Cuda> {
  using MemorySpace = Kokkos::CudaSpace;
  static CudaDevice device(const Kokkos::Cuda& exec) { return CudaDevice(exec); }
};

}  // namespace riffle::detail
