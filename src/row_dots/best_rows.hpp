// The k best rows seen so far: a heap with the worst of them on top, which one lane of a warp keeps.
#pragma once

#include <cmath>

#include "team/arithmetic.hpp"

namespace riffle::detail {

template <class Value, class Index>
struct Match {
  Value score;
  Index row;

  /// Ranks below every real match.
  static RIFFLE_INLINE Match none() { return {static_cast<Value>(NAN), largest<Index>}; }

  /// A total order, so the best matches do not depend on the order in which they are seen.
  [[nodiscard]] RIFFLE_INLINE bool outranks(const Match& other) const {
    if (score < other.score) return false;
    if (score > other.score) return true;
    return std::isnan(score) == std::isnan(other.score) ? row < other.row : std::isnan(other.score);
  }
};

template <class Warp, class Item>
class BestRows {
 public:
  /// Over a heap of k matches, where k is at least 1.
  RIFFLE_INLINE BestRows(const Warp& warp, Item* heap, Count k) : heap_(heap), size_(k), worst_(top(warp)) {}

  /// Each lane offers its match, if that is `real` and not none().
  RIFFLE_INLINE void offer(const Warp& warp, const Item& match, bool real = true) {
    for (std::uint32_t lanes = warp.ballot(match.outranks(worst_) && real); lanes != 0; lanes &= lanes - 1) {
      const Item offered = warp.shuffle(match, lowest_bit(lanes));
      if (!offered.outranks(worst_)) continue;
      if (warp.lane() == 0) replace_top(offered);
      worst_ = top(warp);
    }
  }

  /// For lane 0 alone.
  RIFFLE_INLINE Item pop_worst() {
    const Item worst = heap_[0];
    replace_top(heap_[--size_]);
    return worst;
  }

 private:
  [[nodiscard]] RIFFLE_INLINE Item top(const Warp& warp) const {
    return warp.shuffle(warp.lane() == 0 ? heap_[0] : Item{}, 0);
  }

  RIFFLE_INLINE void replace_top(Item match) {
    Count at = 0;
    for (Count child = 1; child < size_; at = child, child = 2 * at + 1) {
      if (child + 1 < size_ && heap_[child].outranks(heap_[child + 1])) ++child;
      if (!match.outranks(heap_[child])) break;
      heap_[at] = heap_[child];
    }
    heap_[at] = match;
  }

  Item* heap_;
  Count size_;
  Item worst_;
};

}  // namespace riffle::detail
