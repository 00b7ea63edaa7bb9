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
  const std::lock_guard lock(mutex_);
  Shelf::node_type node = take_idle(key);
  if (!node) node = make_block(factory, key);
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
  trim(key.bytes);
  for (const bool last_try : {false, true}) {
    try {
      return shelf_.extract(shelf_.emplace(key, Entry{factory(key.bytes), 0}));
    } catch (const std::bad_alloc&) {
      if (!last_try) shelf_.clear();
    }
  }
  throw OutOfMemory(key.bytes);
}

// Frees the blocks unused for longest, until the idle memory is no more than was ever in use at once.
void MemoryPool::trim(std::size_t incoming_bytes) {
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
    shelf_.erase(entry);
  }
}

void MemoryPool::put_back(Shelf::node_type node) noexcept {
  const std::lock_guard lock(mutex_);
  leased_ -= node.key().bytes;
  node.mapped().last_use = ++clock_;
  const auto [first, last] = shelf_.equal_range(node.key());
  if (first != last && first->second.block->shared() && std::distance(first, last) >= blocks_of_one_size) {
    shelf_.erase(first);
  }
  shelf_.insert(std::move(node));
}

void MemoryPool::release() {
  const std::lock_guard lock(mutex_);
  shelf_.clear();
  peak_in_use_ = peak_leased_ = leased_;
}

MemoryPool::Usage MemoryPool::usage() {
  const std::lock_guard lock(mutex_);
  std::size_t idle = 0;
  for (const auto& [key, entry] : shelf_) idle += entry.block->shared() ? 0 : key.bytes;
  return {leased_, peak_leased_, idle};
}

}  // namespace riffle::detail
