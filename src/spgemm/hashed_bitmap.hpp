// The pattern of a medium row as a small hash table of words, in one warp's scratch.
#pragma once

#include "spgemm/for_each_product.hpp"
#include "spgemm/words.hpp"
#include "team/bitonic_sort.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
class HashedBitmap {
  using Tuning = SpgemmTuning<Device>;
  using Warp = TeamOf<Device, 32>;
  static constexpr int slots = Tuning::table_slots;
  static constexpr int capacity = slots / 2;
  static constexpr int steps_ahead = 3;
  // The table is checked between groups of steps, so it can overshoot by one group.
  static constexpr int overshoot = steps_ahead * Warp::lanes;
  static_assert(capacity + overshoot < slots);
  static constexpr Index vacant = -1;

 public:
  struct Workspace {};
  struct alignas(16) Scratch {
    Index indices[slots];
    std::uint32_t bits[slots];
    Index used[capacity + overshoot];
    std::make_unsigned_t<Offset> shifts[Warp::lanes];
    int size;
  };

  RIFFLE_INLINE HashedBitmap(const Warp& warp, Scratch& scratch, const Workspace& /*workspace*/)
      : warp_(warp), table_(scratch) {}

  /// Collects the words of A's entries [begin, end). False if they are too many.
  RIFFLE_INLINE bool gather(const Factors<Offset, Index>& factors, const RowWords<Offset, Index>& words,
                            Offset begin, Offset end) {
    if (end - begin > Tuning::deep_row) return false;
    clear();
    const auto has_room = [&] {
      warp_.sync();
      return !warp_.sync_any(table_.size > capacity);
    };
    for (Count first = begin; first < end; first += Warp::lanes) {
      const Count entry = first + warp_.lane();
      const auto own = entry < end ? words.row(warp_, factors, entry) : Segment<Offset>{};
      const Offset most = words.words == nullptr ? capacity * word_columns : 2 * capacity;
      if (warp_.ballot(own.length() > most) != 0) return false;
      const auto load = [&](Count at) { return words.word(warp_, factors, at); };
      const auto visit = [&](Word<Index> word) { insert(word); };
      if (!for_each_position<steps_ahead>(warp_, table_.shifts, own, {}, load, visit, has_room)) return false;
    }
    return true;
  }

  [[nodiscard]] RIFFLE_INLINE Count size() const { return table_.size; }
  RIFFLE_INLINE void sort() { bitonic_sort<capacity>(warp_, table_.used, table_.size); }

  /// Each word is taken once.
  RIFFLE_INLINE Word<Index> take(Count item) {
    const Index index = table_.used[item];
    int slot = home_of(index);
    while (table_.indices[slot] != index) slot = (slot + 1) & (slots - 1);
    return {index, table_.bits[slot]};
  }

 private:
  static RIFFLE_INLINE int home_of(Index index) {
    constexpr std::uint32_t golden_ratio = 0x9e3779b1U;
    return static_cast<int>(static_cast<std::uint32_t>(index) * golden_ratio / (~0U / slots + 1));
  }

  RIFFLE_INLINE void clear() {
    // Neighbouring stores from one lane fuse into wide ones.
    constexpr int run = 4;
    warp_.sync();
    RIFFLE_UNROLL
    for (int first = 0; first < slots; first += run * Warp::lanes) {
      RIFFLE_UNROLL
      for (int item = 0; item < run; ++item) {
        table_.indices[first + run * warp_.lane() + item] = vacant;
        table_.bits[first + run * warp_.lane() + item] = 0;
      }
    }
    if (warp_.lane() == 0) table_.size = 0;
    warp_.sync();
  }

  RIFFLE_INLINE void insert(Word<Index> word) {
    int slot = home_of(word.index);
    for (;; slot = (slot + 1) & (slots - 1)) {
      const Index found = warp_.scratch_cas(table_.indices + slot, vacant, word.index);
      if (found == vacant) table_.used[warp_.scratch_add(&table_.size, 1)] = word.index;
      if (found == vacant || found == word.index) break;
    }
    warp_.scratch_or(table_.bits + slot, word.bits);
  }

  Warp warp_;
  Scratch& table_;
};

}  // namespace riffle::detail
