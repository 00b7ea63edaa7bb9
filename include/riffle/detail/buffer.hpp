#pragma once

#include <cstdint>
#include <riffle/backends/pool.hpp>
#include <riffle/types.hpp>
#include <utility>

namespace riffle::detail {

/// Uninitialised workspace from the device's pool, aligned to 64 bytes. It may be dropped as soon as
/// the last kernel that uses it has been launched.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  template <class Device>
  Buffer(const Device& device, Count size) : size_(size) {
    const auto items = static_cast<std::size_t>(size);
    if (size > 0) lease_ = device.lease(items > SIZE_MAX / sizeof(T) ? SIZE_MAX : items * sizeof(T));
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(lease_.data()); }
  [[nodiscard]] Count size() const { return size_; }

 private:
  MemoryPool::Lease lease_;
  Count size_ = 0;
};

}  // namespace riffle::detail
