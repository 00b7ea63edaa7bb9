// The tile merge for a team of one lane. See tile_merge.hpp. Integer ranks go through a sorting network,
// and others through a merge without branches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "team/arithmetic.hpp"
#include "team/sorting_network.hpp"

namespace riffle::detail {

struct KeepRanks {
  template <class Rank>
  RIFFLE_INLINE void operator()(Rank* /*ranks*/, int /*count*/) const {}
};

template <class Team, class Order, int Items>
class OneLaneTileMerge {
  using Rank = typename Order::Rank;
  // A rank above its slot in one word compares in one instruction, and never ties.
  static constexpr bool packed = Order::ranks_are_integers && sizeof(Rank) == 4;
  struct RankAndSlot {
    Rank rank;
    std::uint32_t slot;
  };
  using Entry = std::conditional_t<packed, std::uint64_t, RankAndSlot>;

 public:
  static constexpr int capacity = Items;
  static_assert(capacity < (1 << 16));

  template <class RankOf, class SegmentBegin, class Adjust = KeepRanks>
  RIFFLE_INLINE void merge(const Team& /*team*/, const Order& order, int size, const RankOf& rank_of,
                           int segments, const SegmentBegin& segment_begin, const Adjust& adjust = {}) {
    for (int slot = 0; slot < size; ++slot) {
      Rank rank = rank_of(slot);
      adjust(&rank, 1);
      ranks_[slot] = rank;
    }
    [[maybe_unused]] const Spread spread = spread_of(0, size);
    for (int segment = 0, begin = 0; segment < segments; ++segment) {
      const int end = segment + 1 < segments ? segment_begin(segment + 1) : size;
      if constexpr (Order::ranks_are_integers) {
        const bool wrote_ranks = sort_integers(order, spread, begin, end);
        for (int place = begin; packed && !wrote_ranks && place < end; ++place)
          sorted_[place] = ranks_[slots_[place]];
      } else {
        std::iota(slots_ + begin, slots_ + end, begin);
        merge_runs(order, slots_ + begin, end - begin);
      }
      begin = end;
    }
  }

  [[nodiscard]] RIFFLE_INLINE int slot_at(int place) const { return static_cast<int>(slots_[place]); }
  [[nodiscard]] RIFFLE_INLINE Rank rank_at(int place) const {
    return packed ? sorted_[place] : ranks_[slots_[place]];
  }

 private:
  struct Spread {
    Rank least;
    int bits;
  };

  [[nodiscard]] RIFFLE_INLINE Spread spread_of(int begin, int end) const {
    if constexpr (Order::ranks_are_integers) {
      Rank least = ~Rank{0};
      Rank greatest = 0;
      for (int slot = begin; slot < end; ++slot) {
        least = smaller(least, ranks_[slot]);
        greatest = larger(greatest, ranks_[slot]);
      }
      return {least, highest_bit(greatest - least) + 1};
    } else {
      return {};
    }
  }

  // The network's cost for each entry grows with the segment, and a merge's with the number of runs.
  [[nodiscard]] RIFFLE_INLINE bool has_few_long_runs(int begin, int end) const {
    constexpr int long_segment = 8192;
    if (end - begin < long_segment) return false;
    int descents = 0;
    for (int slot = begin + 1; slot < end; ++slot) descents += ranks_[slot] < ranks_[slot - 1] ? 1 : 0;
    return descents < 2;
  }

  // Sorts words that hold as many of a rank's leading bits as fit above its slot. Returns whether
  // it also wrote the sorted ranks.
  RIFFLE_INLINE bool sort_integers(const Order& order, Spread spread, int begin, int end) {
    const int size = end - begin;
    std::uint32_t* slots = slots_ + begin;
    if (has_few_long_runs(begin, end)) {
      std::iota(slots, slots + size, begin);
      merge_runs(order, slots, size);
      return false;
    }
    const int slot_bits = highest_bit(static_cast<unsigned>(size) | 1U) + 1;
    if (spread.bits + slot_bits > 32) spread = spread_of(begin, end);
    const int lost_bits = larger(0, spread.bits + slot_bits - 32);
    const auto* words = reinterpret_cast<const std::uint32_t*>(ranks_ + begin);
    if (lost_bits > 0 || sizeof(Rank) > 4) {
      for (int i = 0; i < size; ++i)
        slots[i] = static_cast<std::uint32_t>((ranks_[begin + i] - spread.least) >> lost_bits);
      words = slots;
      spread.least = 0;
    }
    SortingNetwork::sort(words, size, static_cast<std::uint32_t>(spread.least), slot_bits, slots);
    if (!packed || lost_bits > 0) {
      if (lost_bits > 0) break_ties(order, begin, size, slot_bits);
      for (int i = 0; i < size; ++i) slots[i] = begin + (slots[i] & ((1U << slot_bits) - 1));
      return false;
    }
    SortingNetwork::unpack(slots, size, static_cast<std::uint32_t>(spread.least), slot_bits, begin,
                           reinterpret_cast<std::uint32_t*>(sorted_ + begin));
    return true;
  }

  // Puts right each group of words whose leading bits are equal but whose ranks are out of order.
  void break_ties(const Order& order, int begin, int size, int slot_bits) {
    std::uint32_t* words = slots_ + begin;
    const std::uint32_t mask = (1U << slot_bits) - 1;
    const auto rank = [&](int i) { return ranks_[begin + (words[i] & mask)]; };
    for (int i = 1; i < size; ++i) {
      if (rank(i - 1) <= rank(i)) continue;
      const std::uint32_t leading = words[i] & ~mask;
      int first = i;
      while (first > 0 && (words[first - 1] & ~mask) == leading) --first;
      while (i < size && (words[i] & ~mask) == leading) ++i;
      for (int j = first; j < i; ++j) words[j] = begin + (words[j] & mask);
      merge_runs(order, words + first, i - first);
      for (int j = first; j < i; ++j) words[j] = leading | (words[j] - begin);
    }
  }

  static RIFFLE_INLINE Entry entry_of(Rank rank, std::uint32_t slot) {
    if constexpr (packed) {
      return static_cast<Entry>(rank) << 32 | slot;
    } else {
      return {rank, slot};
    }
  }
  static RIFFLE_INLINE std::uint32_t slot_in(const Entry& entry) {
    if constexpr (packed) {
      return static_cast<std::uint32_t>(entry);
    } else {
      return entry.slot;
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

  // Puts slots in the stable order of their ranks, by merging the sorted runs among them.
  void merge_runs(const Order& order, std::uint32_t* slots, int size) {
    Entry* entries = entries_;
    for (int i = 0; i < size; ++i) entries[i] = entry_of(ranks_[slots[i]], slots[i]);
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
    for (int i = 0; i < size; ++i) slots[i] = slot_in(from[i]);
  }

  Rank ranks_[capacity + SortingNetwork::padding];
  Rank sorted_[packed ? capacity + SortingNetwork::padding : 1];
  std::uint32_t slots_[capacity + SortingNetwork::padding];
  Entry entries_[capacity];
  Entry spare_[capacity];
  std::uint16_t run_starts_[capacity + 2];
};

}  // namespace riffle::detail
