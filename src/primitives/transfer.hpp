// Short arrays between the host and workspace.
#pragma once

#include <vector>

#include "primitives/workspace.hpp"

namespace riffle::detail {

/// Waits.
template <class Device, class T>
std::vector<T> read_all(const Device& device, const T* items, Count size) {
  std::vector<T> copy(size);
  device.read_bytes(copy.data(), items, size * sizeof(T));
  return copy;
}

template <class Device, class T>
Buffer<T> write_all(const Device& device, const std::vector<T>& items) {
  Buffer<T> copy(device, static_cast<Count>(items.size()));
  device.write_bytes(copy.data(), items.data(), items.size() * sizeof(T));
  return copy;
}

}  // namespace riffle::detail
