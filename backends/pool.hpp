// Pooled, stream-ordered memory. Allocating a View is slow and freeing one fences every instance, so
// blocks are kept and handed out again, but only to the queue (stream) that last had them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

namespace riffle::detail {

class PoolBlock;

/// Makes a block of one element type in one memory space. Throws std::bad_alloc.
using BlockFactory = std::unique_ptr<PoolBlock> (*)(std::size_t bytes);

/// One allocation. The subclass holds the View, which keeps this header free of Kokkos.
class PoolBlock {
 public:
  PoolBlock(const PoolBlock&) = delete;
  PoolBlock& operator=(const PoolBlock&) = delete;
  virtual ~PoolBlock() = default;

  [[nodiscard]] virtual void* data() const = 0;
  /// Whether a View outside the pool still refers to this memory.
  [[nodiscard]] virtual bool shared() const = 0;

 protected:
  PoolBlock() = default;
};

class MemoryPool {
  struct Key {
    std::uintptr_t factory;
    std::uint64_t queue;
    std::size_t bytes;
    bool operator<(const Key& other) const {
      return std::tie(factory, queue, bytes) < std::tie(other.factory, other.queue, other.bytes);
    }
  };
  struct Entry {
    std::unique_ptr<PoolBlock> block;
    std::uint64_t last_use;  ///< Zero until the block first comes back.
  };
  using Shelf = std::multimap<Key, Entry>;

 public:
  /// Sole use of a block until destruction. Work already queued may go on using it after that.
  class Lease {
   public:
    Lease() = default;
    Lease(Lease&&) noexcept = default;
    Lease& operator=(Lease&& other) noexcept;
    ~Lease() { release(); }

    [[nodiscard]] PoolBlock& block() const { return *node_.mapped().block; }
    [[nodiscard]] void* data() const { return node_ ? block().data() : nullptr; }
    /// The size of the whole block if this is its first lease, and otherwise zero.
    [[nodiscard]] std::size_t new_bytes() const {
      return node_.mapped().last_use == 0 ? node_.key().bytes : 0;
    }

   private:
    friend MemoryPool;
    Lease(MemoryPool& pool, Shelf::node_type node) : pool_(&pool), node_(std::move(node)) {}
    void release() noexcept;

    MemoryPool* pool_ = nullptr;
    Shelf::node_type node_;
  };

  struct Usage {
    std::size_t leased;       ///< Bytes held by running calls and by plans.
    std::size_t peak_leased;  ///< The most of those since the last `release`.
    std::size_t idle;         ///< Bytes that `release` would free.
  };

  /// `may_free` says whether the calling thread can free a block now. If not, the pool keeps them all.
  explicit MemoryPool(bool (*may_free)() = [] { return true; }) : may_free_(may_free) {}

  /// Throws riffle::OutOfMemory if the block cannot be had even after freeing all idle ones.
  Lease lease(BlockFactory factory, std::uint64_t queue, std::size_t bytes);
  /// Frees the idle blocks, and leaves the shared ones to the Views that hold them.
  void release();
  [[nodiscard]] Usage usage();

 private:
  // These three need the lock.
  Lease lend(Shelf::node_type node);
  Shelf::node_type take_idle(const Key& key);
  void take_surplus(std::size_t incoming_bytes, Shelf& surplus);

  Shelf::node_type make_block(BlockFactory factory, const Key& key);
  void free_all();
  void put_back(Shelf::node_type node) noexcept;

  bool (*may_free_)();
  /// Never held while a block is made or freed: a free waits for kernels, whose threads may want the pool.
  std::mutex mutex_;
  Shelf shelf_;
  std::uint64_t clock_ = 0;
  std::size_t leased_ = 0;
  std::size_t peak_leased_ = 0;
  std::size_t peak_in_use_ = 0;
};

/// A pool together with the queue that orders the reuse of its blocks.
struct QueuePool {
  MemoryPool* pool;
  BlockFactory workspace_factory;
  BlockFactory counter_factory;  ///< Its blocks serve RestingCounters alone.
  std::uint64_t queue;
};

}  // namespace riffle::detail
