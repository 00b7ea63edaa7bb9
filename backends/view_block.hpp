// The pool's blocks are Views. A result is a subview of one, so it keeps its memory alive like any other
// View, and the pool sees from the reference count when the caller has let it go.
#pragma once

#include <Kokkos_Core.hpp>
#include <atomic>
#include <new>
#include <riffle/backends/host/parallel_region.hpp>
#include <riffle/backends/pool.hpp>
#include <stdexcept>

namespace riffle::detail {

/// Asks the system to back a large host block with huge pages, which spares page faults and TLB misses.
void advise_huge_pages(void* data, std::size_t bytes);

template <class T, class Space>
class ViewBlock final : public PoolBlock {
 public:
  using View = Kokkos::View<T*, Space>;

  static std::unique_ptr<PoolBlock> make(std::size_t bytes) {
    try {
      return std::make_unique<ViewBlock>(bytes);
    } catch (const std::runtime_error&) {  // Kokkos's report of a failed allocation
      throw std::bad_alloc();
    }
  }

  explicit ViewBlock(std::size_t bytes)
      : view_(Kokkos::view_alloc(Kokkos::WithoutInitializing, "riffle::pool"), bytes / sizeof(T)) {
    if constexpr (std::is_same_v<Space, Kokkos::HostSpace>) advise_huge_pages(view_.data(), bytes);
  }

  [[nodiscard]] const View& view() const { return view_; }
  [[nodiscard]] void* data() const override { return view_.data(); }
  [[nodiscard]] bool shared() const override {
    if (view_.use_count() > 1) return true;
    // Another thread may just have let go, and what it did with the memory must come before any reuse.
    std::atomic_thread_fence(std::memory_order_acquire);
    return false;
  }

 private:
  View view_;
};

/// An uninitialised View of `size` elements from the pool.
template <class T, class Space>
Kokkos::View<T*, Space> pooled_view(const QueuePool& memory, std::size_t size) {
  using Block = ViewBlock<T, Space>;
  const std::size_t bytes = size > SIZE_MAX / sizeof(T) ? SIZE_MAX : size * sizeof(T);
  const MemoryPool::Lease lease = memory.pool->lease(&Block::make, memory.queue, bytes);
  return {static_cast<const Block&>(lease.block()).view(), Kokkos::make_pair(std::size_t{0}, size)};
}

/// A type that no result has, so that no result takes a block of counters.
enum class CounterByte : char {};

/// The pool of a memory space, emptied when Kokkos finalises. Each backend instantiates its own.
template <class Space>
QueuePool queue_pool(std::uint64_t queue) {
  if (!Kokkos::is_initialized()) throw std::logic_error("riffle: Kokkos must be initialised before any call");
  static MemoryPool* const pool = [] {
    // Freeing a View fences, which inside a Kokkos::parallel_for would wait for the caller itself.
    static MemoryPool instance(
        [] { return !std::is_same_v<Space, Kokkos::HostSpace> || !in_parallel_region(); });
    Kokkos::push_finalize_hook([] { instance.release(); });
    return &instance;
  }();
  return {pool, &ViewBlock<char, Space>::make, &ViewBlock<CounterByte, Space>::make, queue};
}

}  // namespace riffle::detail
