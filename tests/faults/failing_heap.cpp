#include "faults/failing_heap.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace riffle::test {
namespace {

struct Heap {
  bool short_of_memory;
  bool failed;
  Shortage shortage;
  std::int64_t granted;
  std::int64_t live;
};

thread_local Heap heap{};

bool refuses(bool is_block) {
  const bool once = heap.shortage == Shortage::one_allocation;
  if (!heap.short_of_memory || !(once || is_block) || heap.granted-- > 0) return false;
  heap.failed = true;
  heap.short_of_memory = !once;
  return true;
}

/// Kokkos takes a View's memory, and nothing else, from the aligned operator new that does not throw.
void* allocate(std::size_t bytes, std::size_t alignment, bool is_block) {
  if (refuses(is_block)) return nullptr;
  void* data = nullptr;
  if (posix_memalign(&data, std::max(alignment, alignof(std::max_align_t)), bytes) != 0) return nullptr;
  ++heap.live;
  return data;
}

void* allocate_or_throw(std::size_t bytes, std::size_t alignment) {
  void* data = allocate(bytes, alignment, false);
  if (data == nullptr) throw std::bad_alloc();
  return data;
}

void deallocate(void* data) {
  if (data != nullptr) --heap.live;
  std::free(data);
}

}  // namespace

FailingHeap::FailingHeap(Shortage shortage, std::int64_t granted) {
  heap = {true, false, shortage, granted, heap.live};
}
FailingHeap::~FailingHeap() { stop(); }
bool FailingHeap::has_failed() { return heap.failed; }
bool FailingHeap::refuses_block() { return refuses(true); }
void FailingHeap::stop() { heap.short_of_memory = false; }
std::int64_t FailingHeap::live_allocations() { return heap.live; }

}  // namespace riffle::test

using riffle::test::allocate;
using riffle::test::allocate_or_throw;
using riffle::test::deallocate;
using std::align_val_t;
using std::nothrow_t;
using std::size_t;

void* operator new(size_t bytes) { return allocate_or_throw(bytes, 1); }
void* operator new(size_t bytes, align_val_t to) { return allocate_or_throw(bytes, static_cast<size_t>(to)); }
void* operator new(size_t bytes, const nothrow_t& /*tag*/) noexcept { return allocate(bytes, 1, false); }
void* operator new(size_t bytes, align_val_t to, const nothrow_t& /*tag*/) noexcept {
  return allocate(bytes, static_cast<size_t>(to), true);
}
void operator delete(void* data) noexcept { deallocate(data); }
void operator delete(void* data, size_t /*bytes*/) noexcept { deallocate(data); }
void operator delete(void* data, align_val_t /*to*/) noexcept { deallocate(data); }
void operator delete(void* data, size_t /*bytes*/, align_val_t /*to*/) noexcept { deallocate(data); }
void operator delete(void* data, const nothrow_t& /*tag*/) noexcept { deallocate(data); }
void operator delete(void* data, align_val_t /*to*/, const nothrow_t& /*tag*/) noexcept { deallocate(data); }
