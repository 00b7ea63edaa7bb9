#include <algorithm>
#include <bit>
#include <riffle/backends/pool.hpp>
#include <riffle/error.hpp>
#include <vector>

namespace riffle::detail {
namespace {

constexpr std::size_t smallest_block = 256;
constexpr std::size_t largest_block = std::size_t{1} << 56;
// Idle memory below this is never worth a free, which fences.
constexpr std::size_t idle_allowance = std::size_t{64} << 20;
// Bounds the search for an idle block when a program keeps many results alive.
constexpr std::ptrdiff_t blocks_of_one_size = 32;

// Eight sizes to each doubling: at most an eighth is wasted, and near sizes share blocks.
std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::max(smallest_block, std::bit_floor(bytes) / 8);
  return std::max(step, (bytes + step - 1) / step * step);
}

}  // namespace

MemoryPool::Lease& MemoryPool::Lease::operator=(Lease&& other) noexcept {
  if (this != &other) {
    release();
    pool_ = other.pool_;
    node_ = std::move(other.node_);
  }
  return *this;
}

void MemoryPool::Lease::release() noexcept {
  if (node_) pool_->put_back(std::move(node_));
}

MemoryPool::Lease MemoryPool::lease(BlockFactory factory, std::uint64_t queue, std::size_t bytes) {
  if (bytes > largest_block) throw OutOfMemory(bytes);
  const Key key{reinterpret_cast<std::uintptr_t>(factory), queue, size_class(bytes)};
  {
    Shelf surplus;
    const std::lock_guard lock(mutex_);
    if (Shelf::node_type idle = take_idle(key)) return lend(std::move(idle));
    if (may_free_()) take_surplus(key.bytes, surplus);
  }
  Shelf::node_type node = make_block(factory, key);
  const std::lock_guard lock(mutex_);
  return lend(std::move(node));
}

MemoryPool::Lease MemoryPool::lend(Shelf::node_type node) {
  leased_ += node.key().bytes;
  peak_leased_ = std::max(peak_leased_, leased_);
  return {*this, std::move(node)};
}

MemoryPool::Shelf::node_type MemoryPool::take_idle(const Key& key) {
  const Key largest{key.factory, key.queue, key.bytes + key.bytes / 2};
  for (auto entry = shelf_.lower_bound(key); entry != shelf_.end() && !(largest < entry->first); ++entry) {
    if (!entry->second.block->shared()) return shelf_.extract(entry);
  }
  return {};
}

MemoryPool::Shelf::node_type MemoryPool::make_block(BlockFactory factory, const Key& key) {
  Shelf made;
  for (const bool last_try : {false, true}) {
    try {
      return made.extract(made.emplace(key, Entry{factory(key.bytes), 0}));
    } catch (const std::bad_alloc&) {
      if (!last_try) free_all();
    }
  }
  throw OutOfMemory(key.bytes);
}

// Takes the blocks unused for longest, until the idle memory is no more than was ever in use at once.
void MemoryPool::take_surplus(std::size_t incoming_bytes, Shelf& surplus) {
  std::vector<Shelf::iterator> idle;
  std::size_t idle_bytes = 0;
  std::size_t in_use = leased_ + incoming_bytes;
  for (auto entry = shelf_.begin(); entry != shelf_.end(); ++entry) {
    if (entry->second.block->shared()) {
      in_use += entry->first.bytes;
    } else {
      idle.push_back(entry);
      idle_bytes += entry->first.bytes;
    }
  }
  peak_in_use_ = std::max(peak_in_use_, in_use);
  std::ranges::sort(idle, {}, [](Shelf::iterator entry) { return entry->second.last_use; });
  for (const auto entry : idle) {
    if (idle_bytes <= peak_in_use_ + idle_allowance) break;
    idle_bytes -= entry->first.bytes;
    surplus.insert(shelf_.extract(entry));
  }
}

void MemoryPool::put_back(Shelf::node_type node) noexcept {
  Shelf::node_type oldest;
  const std::lock_guard lock(mutex_);
  leased_ -= node.key().bytes;
  node.mapped().last_use = ++clock_;
  const auto [first, last] = shelf_.equal_range(node.key());
  if (first != last && first->second.block->shared() && std::distance(first, last) >= blocks_of_one_size &&
      may_free_()) {
    oldest = shelf_.extract(first);
  }
  shelf_.insert(std::move(node));
}

void MemoryPool::free_all() {
  if (!may_free_()) return;
  Shelf all;
  const std::lock_guard lock(mutex_);
  all.swap(shelf_);
}

void MemoryPool::release() {
  free_all();
  const std::lock_guard lock(mutex_);
  peak_in_use_ = peak_leased_ = leased_;
}

MemoryPool::Usage MemoryPool::usage() {
  const std::lock_guard lock(mutex_);
  std::size_t idle = 0;
  for (const auto& [key, entry] : shelf_) idle += entry.block->shared() ? 0 : key.bytes;
  return {leased_, peak_leased_, idle};
}

}  // namespace riffle::detail
