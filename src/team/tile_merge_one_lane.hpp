// The tile merge for a team of one lane. See tile_merge.hpp.
#pragma once

#include <algorithm>
#include <cstdint>

#include "team/arithmetic.hpp"

namespace riffle::detail {

template <class Team, class Order, int Items>
class OneLaneTileMerge {
  using Rank = typename Order::Rank;
  // A rank above its slot in one word compares in one instruction, and never ties.
  static constexpr bool packed = Order::ranks_are_integers && sizeof(Rank) == 4;
  struct RankAndSlot {
    Rank rank;
    int slot;
  };
  using Entry = std::conditional_t<packed, std::uint64_t, RankAndSlot>;

 public:
  static constexpr int capacity = Items;

  template <class RankOf, class SegmentBegin>
  RIFFLE_INLINE void merge(const Team& /*team*/, const Order& order, int size, const RankOf& rank_of,
                           int segments, const SegmentBegin& segment_begin) {
    for (int slot = 0; slot < size; ++slot) entries_[slot] = entry_of(rank_of(slot), slot);
    for (int segment = 0, begin = 0; segment < segments; ++segment) {
      const int end = segment + 1 < segments ? segment_begin(segment + 1) : size;
      if (end - begin > 1) merge_segment(order, entries_ + begin, end - begin);
      begin = end;
    }
  }

  [[nodiscard]] RIFFLE_INLINE int slot_at(int place) const {
    if constexpr (packed) {
      return static_cast<int>(entries_[place] & 0xffffffffU);
    } else {
      return entries_[place].slot;
    }
  }
  [[nodiscard]] RIFFLE_INLINE Rank rank_at(int place) const {
    if constexpr (packed) {
      return static_cast<Rank>(entries_[place] >> 32);
    } else {
      return entries_[place].rank;
    }
  }

 private:
  static RIFFLE_INLINE Entry entry_of(Rank rank, int slot) {
    if constexpr (packed) {
      return static_cast<Entry>(rank) << 32 | static_cast<unsigned>(slot);
    } else {
      return {rank, slot};
    }
  }
  static RIFFLE_INLINE bool less(const Order& order, const Entry& a, const Entry& b) {
    if constexpr (packed) {
      return a < b;
    } else {
      return order.less(a.rank, b.rank);
    }
  }

  // Works from both ends, without branches, so that two chains of dependent loads overlap. Neither end
  // can exhaust a run within as many steps as the shorter run has entries.
  static RIFFLE_INLINE void merge_pair(const Order& order, const Entry* left, const Entry* right,
                                       const Entry* right_end, Entry* out) {
    const Entry* left_end = right;
    Entry* out_end = out + (right_end - left);
    while (left < left_end && right < right_end) {
      for (auto steps = std::min(left_end - left, right_end - right); steps > 0; --steps) {
        const bool right_first = less(order, *right, *left);
        const bool left_last = less(order, right_end[-1], left_end[-1]);
        *out++ = right_first ? *right : *left;
        *--out_end = left_last ? left_end[-1] : right_end[-1];
        right += right_first;
        left += !right_first;
        left_end -= left_last;
        right_end -= !left_last;
      }
    }
    while (left < left_end) *out++ = *left++;
    while (right < right_end) *out++ = *right++;
  }

  void merge_segment(const Order& order, Entry* entries, int size) {
    int runs = 1;
    run_starts_[0] = 0;
    for (int slot = 1; slot < size; ++slot) {
      run_starts_[runs] = slot;
      runs += less(order, entries[slot], entries[slot - 1]) ? 1 : 0;
    }
    Entry* from = entries;
    Entry* to = spare_;
    for (; runs > 1; runs = (runs + 1) / 2, std::swap(from, to)) {
      run_starts_[runs] = run_starts_[runs + 1] = size;
      for (int run = 0; run < runs; run += 2) {
        const int begin = run_starts_[run];
        merge_pair(order, from + begin, from + run_starts_[run + 1], from + run_starts_[run + 2], to + begin);
        run_starts_[run / 2] = begin;
      }
    }
    if (from != entries) std::copy_n(from, size, entries);
  }

  Entry entries_[capacity];
  Entry spare_[capacity];
  int run_starts_[capacity + 2];
};

}  // namespace riffle::detail
