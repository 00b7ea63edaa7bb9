#pragma once

#include <cstddef>
#include <new>
#include <string>
#include <vector>

namespace riffle::io {

/// Throws std::bad_alloc, without touching anything, if `bytes` exceed memory_limit().
void* allocate_bytes(std::size_t bytes);
void free_bytes(void* memory) noexcept;

/// The most memory that this process could get: the least of the machine's memory, the control
/// group's limit and the address-space limit.
std::size_t memory_limit();

/// Throws "`what` needs ... MB of memory, but the limit here is ... MB" if that is so.
void require_memory(double bytes, const std::string& what);

template <class T>
struct UninitializedAllocator {
  using value_type = T;

  UninitializedAllocator() = default;
  template <class U>
  UninitializedAllocator(const UninitializedAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_bytes(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) noexcept { free_bytes(memory); }

  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }

  bool operator==(const UninitializedAllocator&) const = default;
};

/// A vector whose new elements are left unwritten, so that the threads that fill it are the first
/// to touch its pages.
template <class T>
using Buffer = std::vector<T, UninitializedAllocator<T>>;

}  // namespace riffle::io
