// Orders the segments of a tile by merging the sorted runs that it finds. Takes any ranks and segments.
//
// An entry stays in its lane's registers and only its place changes: in each round it counts, by a binary
// search, the entries of the neighbouring run that go before it. All lanes do the same work whatever the
// shape of the runs, and neighbouring lanes mostly probe the same word.
#pragma once

#include <cstdint>

#include "team/scan.hpp"

namespace riffle::detail {

template <class Team, class Order, int Items>
class RunMerge {
  using Rank = typename Order::Rank;
  static constexpr int warp_lanes = Team::Warp::lanes;
  // Places are kept as byte offsets, which saves one instruction in five in the searches.
  static constexpr int stride = sizeof(Rank);

 public:
  static constexpr int capacity = Team::lanes * Items;
  static_assert(capacity * stride < (1 << 16));

  /// The slot whose rank a lane holds as `item`.
  static RIFFLE_INLINE int slot_of(const Team& team, int item) {
    return (team.warp_index() * Items + item) * warp_lanes + team.warp().lane();
  }

  /// Calls emit(place, slot, rank) for each slot, once this scratch is no longer needed.
  template <class SegmentBegin, class Emit>
  RIFFLE_INLINE void merge(const Team& team, const Order& order, int size, const Rank (&ranks)[Items],
                           int segments, const SegmentBegin& segment_begin, const Emit& emit) {
    Entry entries[Items];
    mark_segments(team, size, segments, segment_begin);
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      entries[item].rank = ranks[item];
      entries[item].place = slot_of(team, item) * stride;
      store(entries[item]);
    }
    team.sync();

    const int most_runs = find_runs(team, order, size, entries);
    for (int width = 1; team.sync_any(width < most_runs); width *= 2) {
      if (width < most_runs) merge_pairs(team.warp(), order, width, entries);
      team.sync();
      if (width < most_runs) {
        RIFFLE_UNROLL
        for (int item = 0; item < Items; ++item) store(entries[item]);
      }
    }
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      emit(static_cast<int>(static_cast<unsigned>(entries[item].place) / stride), slot_of(team, item),
           entries[item].rank);
    }
  }

 private:
  struct Entry {
    Rank rank;
    int place;
    int run;             // Counted from the start of its segment.
    std::uint32_t runs;  // The segment's first run in the low half, and its number of runs in the high.
  };

  // The ranks start with a spare one, so that a search of an empty run may read before it.
  [[nodiscard]] RIFFLE_INLINE const Rank& rank_before(int place) const {
    return *reinterpret_cast<const Rank*>(ranks_ + place);
  }
  RIFFLE_INLINE void store(const Entry& entry) {
    *reinterpret_cast<Rank*>(ranks_ + entry.place + stride) = entry.rank;
  }

  // The unused slots become one more segment, which is already in order.
  template <class SegmentBegin>
  RIFFLE_INLINE void mark_segments(const Team& team, int size, int segments,
                                   const SegmentBegin& segment_begin) {
    const int first = team.lane() < segments ? segment_begin(team.lane()) : size;
    for (int word = team.lane(); word <= capacity / 32; word += Team::lanes) {
      heads_[word] = word == size / 32 ? 1U << (size % 32) : 0;
    }
    team.sync();
    const auto mark = [&](unsigned slot) { team.scratch_or(&heads_[slot / 32], 1U << (slot % 32)); };
    if (team.lane() < segments) mark(first);
    RIFFLE_NO_UNROLL
    for (int segment = Team::lanes + team.lane(); segment < segments; segment += Team::lanes) {
      mark(segment_begin(segment));
    }
  }

  // A run starts with each segment and at each descent. Returns the most runs of any segment of this warp.
  RIFFLE_INLINE int find_runs(const Team& team, const Order& order, int size, Entry (&entries)[Items]) {
    const auto warp = team.warp();
    const std::uint32_t own_bit = 1U << warp.lane();
    const std::uint32_t up_to_own = warp.lanes_below() | own_bit;
    const std::uint32_t* heads = heads_ + team.warp_index() * Items;

    // Runs are counted in the low half of a word and segments in the high half, with one scan for both.
    int counts = 0;
    bool starts_run[Items];
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      Entry& entry = entries[item];
      starts_run[item] = (heads[item] & own_bit) != 0 ||
                         (entry.place < size * stride && order.less(entry.rank, rank_before(entry.place)));
      const std::uint32_t starts = warp.ballot(starts_run[item]);
      entry.run = counts + count_bits(starts & up_to_own) + (count_bits(heads[item] & up_to_own) << 16);
      counts += count_bits(starts) + (count_bits(heads[item]) << 16);
    }
    if (warp.lane() == 0) warp_counts_[team.warp_index()] = counts;
    team.sync();

    const int part = warp.lane() < Team::warps ? warp_counts_[warp.lane()] : 0;
    const int before = warp.reduce_add(warp.lane() < team.warp_index() ? part : 0) - 0x10001;
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      Entry& entry = entries[item];
      entry.run += before;
      if (starts_run[item]) run_starts_[entry.run & 0xffff] = static_cast<std::uint16_t>(entry.place);
      if ((heads[item] & own_bit) != 0) first_runs_[entry.run >> 16] = static_cast<std::uint16_t>(entry.run);
    }
    if (team.lane() == Team::lanes - 1) {
      const int ends = entries[Items - 1].run + 0x10001;
      run_starts_[ends & 0xffff] = capacity * stride;
      first_runs_[ends >> 16] = static_cast<std::uint16_t>(ends);
    }
    team.sync();

    int most_runs = 0;
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      Entry& entry = entries[item];
      const int first = first_runs_[entry.run >> 16];
      const int runs = first_runs_[(entry.run >> 16) + 1] - first;
      entry.run = (entry.run & 0xffff) - first;
      entry.runs = first | runs << 16;
      most_runs = larger(most_runs, runs);
    }
    return warp.reduce_max(most_runs);
  }

  // Moves each entry to its place in the merge of its group of `width` runs with the neighbouring group.
  RIFFLE_INLINE void merge_pairs(const typename Team::Warp& warp, const Order& order, int width,
                                 Entry (&entries)[Items]) const {
    int passed[Items];
    int end[Items];
    int longest = 0;
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      Entry& entry = entries[item];
      const std::uint16_t* starts = run_starts_ + (entry.runs & 0xffff);
      const int runs = static_cast<int>(entry.runs >> 16);
      const int neighbour = (entry.run ^ width) & -width;
      passed[item] = starts[smaller(neighbour, runs)];
      end[item] = starts[smaller(neighbour + width, runs)];
      longest = larger(longest, end[item] - passed[item]);
      entry.place -= is_left(entry, width) ? passed[item] : end[item];
      if constexpr (Order::ranks_are_integers) {
        // Ties go to the left. Lowering a left rank by one lets both sides make the same comparison.
        if (is_left(entry, width) && entry.rank-- == 0) end[item] = passed[item];
      }
    }

    longest = static_cast<unsigned>(warp.reduce_max(longest)) / stride;
    RIFFLE_NO_UNROLL
    for (int step = (stride << (highest_bit(static_cast<unsigned>(longest)) + 1)) / 2; step >= stride;
         step /= 2) {
      RIFFLE_UNROLL
      for (int item = 0; item < Items; ++item) {
        const int probe = smaller(passed[item] + step, end[item]);
        // A caller's comparator sees only real keys.
        if (!Order::ranks_are_integers && probe == passed[item]) continue;
        const Rank other = rank_before(probe);
        const bool goes_before = Order::ranks_are_integers || !is_left(entries[item], width)
                                     ? !order.less(entries[item].rank, other)
                                     : order.less(other, entries[item].rank);
        if (goes_before) passed[item] = probe;
      }
    }

    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      entries[item].place += passed[item];
      if constexpr (Order::ranks_are_integers) entries[item].rank += is_left(entries[item], width) ? 1 : 0;
    }
  }

  static RIFFLE_INLINE bool is_left(const Entry& entry, int width) { return (entry.run & width) == 0; }

  alignas(Rank) unsigned char ranks_[(capacity + 1) * stride];
  std::uint16_t run_starts_[capacity + 1];
  std::uint16_t first_runs_[capacity + 1];
  std::uint32_t heads_[capacity / 32 + 1];
  int warp_counts_[Team::warps];
};

}  // namespace riffle::detail
