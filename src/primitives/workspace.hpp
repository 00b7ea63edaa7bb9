// Temporaries from the pool, and small transfers between them and the host.
#pragma once

#include <riffle/backends/kernel.hpp>
#include <riffle/detail/buffer.hpp>
#include <riffle/detail/csr_ref.hpp>

namespace riffle::detail {

/// How long workspace is held.
enum class Tenure : std::uint8_t { one_call, plan };

template <class Device, class T>
void zero(const Device& device, T* items, Count size) {
  device.set_bytes(items, 0, static_cast<std::size_t>(size) * sizeof(T));
}

template <class T, class Device>
Buffer<T> zeroed(const Device& device, Count size) {
  Buffer<T> buffer(device, size);
  zero(device, buffer.data(), size);
  return buffer;
}

/// Counters that are zero between launches, so that a call needs no launch to clear them. A kernel must
/// put back to zero each one that it has changed.
class RestingCounters {
 public:
  template <class Device>
  RestingCounters(const Device& device, Count size) {
    if (size == 0) return;
    const QueuePool& from = device.memory();
    lease_ = from.pool->lease(from.counter_factory, from.queue, size * sizeof(Count));
    device.set_bytes(lease_.data(), 0, lease_.new_bytes());
  }

  [[nodiscard]] Count* data() const { return static_cast<Count*>(lease_.data()); }

 private:
  MemoryPool::Lease lease_;
};

/// False while a graph is capturing, when the pool refuses. For calls that can do without workspace.
template <class Device>
bool may_take_workspace([[maybe_unused]] const Device& device) {
  if constexpr (!has_one_lane<Device>) return !device.is_capturing();
  return true;
}

/// Waits for all earlier work. On a GPU this costs as much as several launches, so gather what the
/// host needs in one struct and read that once.
template <class Device, class T>
T read_back(const Device& device, const T* item) {
  T value;
  device.read_bytes(&value, item, sizeof(T));
  return value;
}

/// Receives one driver's result as workspace for another.
template <class Device, class Value, class Offset, class Index>
class WorkspaceCsr final : public CsrSink<Value, Offset, Index> {
 public:
  explicit WorkspaceCsr(const Device& device) : device_(&device) {}

  [[nodiscard]] CsrRef<Value, Offset, Index> ref() const {
    const CsrShape& shape = this->shape();
    return {{shape.rows, shape.cols, shape.nnz, offsets_.data(), columns_.data(), shape.base, shape.facts()},
            values_.data()};
  }

 private:
  CsrArrays<Value, Offset, Index> provide(const char* /*operation*/) override {
    offsets_ = Buffer<Offset>(*device_, this->shape().rows + 1);
    columns_ = Buffer<Index>(*device_, this->shape().nnz);
    values_ = Buffer<Value>(*device_, this->shape().nnz);
    return {offsets_.data(), columns_.data(), values_.data()};
  }

  const Device* device_;
  Buffer<Offset> offsets_;
  Buffer<Index> columns_;
  Buffer<Value> values_;
};

}  // namespace riffle::detail
