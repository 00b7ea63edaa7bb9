// The warm pool that every GPU peer allocates from: CUDA's own, told to keep what is freed.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>

#include "compare/contender.hpp"

namespace riffle::peers {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    cudaGetLastError();  // or the next contender's check would find it
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

inline cudaMemPool_t device_pool() {
  int device = 0;
  cudaMemPool_t pool = nullptr;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetDefaultMemPool(&pool, device));
  return pool;
}

inline void keep_freed_device_memory() {
  std::uint64_t everything = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(device_pool(), cudaMemPoolAttrReleaseThreshold, &everything));
}

/// Leaves the pool a quarter of the card, so that one greedy call does not starve later contenders.
inline void trim_device_pool() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaDeviceSynchronize());
  check(cudaMemGetInfo(&free, &total));
  check(cudaMemPoolTrimTo(device_pool(), total / 4));
}

/// Pooled device memory, ordered on the default stream.
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(std::size_t bytes) {
    void* data = nullptr;
    check(cudaMallocAsync(&data, bytes + 1,
                          nullptr));  // never null: to the vendor's calls that asks for a size
    data_.reset(data);
  }

  template <class T = void>
  [[nodiscard]] T* get() const {
    return static_cast<T*>(data_.get());
  }

 private:
  struct Free {
    void operator()(void* data) const { cudaFreeAsync(data, nullptr); }
  };
  std::unique_ptr<void, Free> data_;
};

/// A contender that works on the default stream and allocates DeviceBuffers.
class CudaPeer : public compare::Contender {
 public:
  CudaPeer() { keep_freed_device_memory(); }
  void wait() override { check(cudaDeviceSynchronize()); }
  void release() override { trim_device_pool(); }
};

}  // namespace riffle::peers
