// Orders the segments of a tile with a bitonic network, where a rank's distance from the tile's least fits
// one word together with its slot. Comparing and moving an entry is then a single instruction, which makes
// a whole sort cheaper than a few rounds of merging.
//
// A segment takes as many consecutive lanes as it fills. Lanes that it lacks up to a power of two count as
// holding the largest word, so they would never receive another and need not exist.
#pragma once

#include <cstdint>

#include "team/scan.hpp"
#include "team/search.hpp"

namespace riffle::detail {

template <class Team, int Items>
class TileNetwork {
  using Word = std::uint32_t;
  static constexpr int most_segments = 2 * Team::lanes;

 public:
  /// Comes before `sort`, and takes no barrier.
  template <class SegmentBegin>
  RIFFLE_INLINE void load_segments(const Team& team, int size, int segments,
                                   const SegmentBegin& segment_begin) {
    RIFFLE_UNROLL
    for (int segment = team.lane(); segment < most_segments; segment += Team::lanes) {
      begins_[segment] = static_cast<std::uint16_t>(segment < segments ? segment_begin(segment) : size);
    }
    if (team.lane() == 0) begins_[most_segments] = static_cast<std::uint16_t>(size);
  }

  /// Takes each warp's ranks striped over its lanes. Calls emit(place, slot, rank) for each slot once this
  /// scratch is no longer needed, or returns false if the ranks or the segments do not fit.
  template <class Rank, class Emit>
  RIFFLE_INLINE bool sort(const Team& team, int entries, const Rank (&ranks)[Items], int segments,
                          const Emit& emit) {
    const Range<Rank> range = stage_ranks(team, entries, ranks);
    const int rank_bits = highest_bit(range.greatest - range.least) + 1;
    if (!share_out_lanes(team, segments <= most_segments ? 32 - rank_bits : -1)) return false;

    const int segment = partition_point(0, segments, [&](int i) { return lane_ends_[i] <= team.lane(); });
    const int begin = begins_[segment];
    const int size = segment < segments ? begins_[segment + 1] - begin : 0;
    Share share{0, lanes_for(size)};
    if (segment < segments) share.index = team.lane() - lane_ends_[segment] + share.lanes;
    const int slot_bits = bits_for(size);

    // Any order will do at first, and this one spreads the loads over the banks.
    const Word* staged = halves_[1] + begin;
    const Word scale = Word{1} << slot_bits;
    const Word bias = static_cast<Word>(range.least) * scale;
    Word words[Items];
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      const int slot = item * share.lanes + share.index;
      // A product and a sum, where a shift and an or would queue for the unit that does the comparisons.
      words[item] = slot < size ? staged[slot] * scale + (slot - bias) : ~Word{0};
    }
    sort_own(words);
    merge_lanes(team, share, words);

    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      const int place = share.index * Items + item;
      const int slot = static_cast<int>(words[item] & (scale - 1));
      if (place < size) emit(begin + place, begin + slot, range.least + (words[item] >> slot_bits));
    }
    return true;
  }

 private:
  template <class Rank>
  struct Range {
    Rank least;
    Rank greatest;
  };
  struct Share {
    int index;  // Of this lane among its segment's.
    int lanes;
  };
  struct alignas(16) Quad {
    Word words[4];
  };

  static RIFFLE_INLINE int lanes_for(int size) {
    return static_cast<int>(static_cast<unsigned>(size + Items - 1) / Items);
  }
  static RIFFLE_INLINE int bits_for(int size) {
    return highest_bit(static_cast<unsigned>(larger(size - 1, 0))) + 1;
  }

  template <class Rank>
  static RIFFLE_INLINE Range<Rank> warp_range(const typename Team::Warp& warp, Range<Rank> own) {
    if constexpr (sizeof(Rank) == sizeof(int)) {
      // The warp's own reductions are of signed integers.
      constexpr Rank sign = Rank{1} << 31;
      return {warp.reduce_min(static_cast<int>(own.least ^ sign)) ^ sign,
              warp.reduce_max(static_cast<int>(own.greatest ^ sign)) ^ sign};
    } else {
      return {warp_min(warp, own.least), warp_max(warp, own.greatest)};
    }
  }

  // Only a rank's low word is kept: that is enough for a difference that fits one.
  template <class Rank>
  RIFFLE_INLINE Range<Rank> stage_ranks(const Team& team, int entries, const Rank (&ranks)[Items]) {
    const auto warp = team.warp();
    Range<Rank> range{~Rank{0}, 0};
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      const int slot = (team.warp_index() * Items + item) * Team::Warp::lanes + warp.lane();
      halves_[1][slot] = static_cast<Word>(ranks[item]);
      if (slot < entries) range = {smaller(range.least, ranks[item]), larger(range.greatest, ranks[item])};
    }
    range = warp_range(warp, range);
    if (warp.lane() == 0) ranges_[team.warp_index()] = {range.least, range.greatest};
    team.sync();
    const Range<std::uint64_t> other = ranges_[smaller(warp.lane(), Team::warps - 1)];
    return warp_range<Rank>(warp, {static_cast<Rank>(other.least), static_cast<Rank>(other.greatest)});
  }

  RIFFLE_INLINE bool share_out_lanes(const Team& team, int free_bits) {
    const int first = 2 * team.lane();
    const int sizes[2] = {begins_[first + 1] - begins_[first], begins_[first + 2] - begins_[first + 1]};
    const Prefix<int> lanes = team_prefix(team, scan_, lanes_for(sizes[0]) + lanes_for(sizes[1]));
    lane_ends_[first] = static_cast<std::uint16_t>(lanes.before + lanes_for(sizes[0]));
    lane_ends_[first + 1] =
        static_cast<std::uint16_t>(lanes.before + lanes_for(sizes[0]) + lanes_for(sizes[1]));
    return !team.sync_any(lanes.total > Team::lanes || bits_for(larger(sizes[0], sizes[1])) > free_bits);
  }

  static RIFFLE_INLINE void order(Word& low, Word& high) {
    const Word least = smaller(low, high);
    high = larger(low, high);
    low = least;
  }

  // Batcher's odd-even merge sort.
  static RIFFLE_INLINE void sort_own(Word (&words)[Items]) {
    constexpr int levels = Items == 4 ? 2 : Items == 8 ? 3 : 4;
    static_assert(Items == 1 << levels);
    RIFFLE_UNROLL
    for (int level = 0; level < levels; ++level) {
      RIFFLE_UNROLL
      for (int step = level; step >= 0; --step) {
        RIFFLE_UNROLL
        for (int i = 0; i < Items; ++i) {
          const int j = i + (1 << step);
          const bool is_lower = ((i >> step) & 1) == (step == level ? 0 : 1);
          if (is_lower && i >> (level + 1) == j >> (level + 1)) order(words[i], words[j]);
        }
      }
    }
  }

  template <int Distance>
  static RIFFLE_INLINE void finish_own(Word (&words)[Items]) {
    RIFFLE_UNROLL
    for (int i = 0; i < Items; ++i) {
      if ((i & Distance) == 0) order(words[i], words[i + Distance]);
    }
    if constexpr (Distance > 1) finish_own<Distance / 2>(words);
  }

  // Exchanges take turns with the two buffers, so one barrier is enough for each.
  RIFFLE_INLINE void merge_lanes(const Team& team, const Share& share, Word (&words)[Items]) {
    int buffer = 0;
    RIFFLE_NO_UNROLL
    for (int half = 1;; half *= 2) {
      const bool merges = half < share.lanes && (share.index & -(2 * half)) + half < share.lanes;
      if (merges) publish(team, buffer, words);
      if (!team.sync_any(merges)) return;
      if (merges) order_with<true>(team, share, 2 * half - 1, buffer, words);
      buffer ^= 1;
      RIFFLE_NO_UNROLL
      for (int distance = half >> 1; distance > 0; distance >>= 1, buffer ^= 1) {
        if (merges) publish(team, buffer, words);
        team.sync();
        if (merges) order_with<false>(team, share, distance, buffer, words);
      }
      if (merges) finish_own<Items / 2>(words);
    }
  }

  RIFFLE_INLINE void publish(const Team& team, int buffer, const Word (&words)[Items]) {
    RIFFLE_UNROLL
    for (int i = 0; i < Items; i += 4) {
      buffers_[buffer][i / 4][team.lane()] = {{words[i], words[i + 1], words[i + 2], words[i + 3]}};
    }
  }

  template <bool Mirrored>
  RIFFLE_INLINE void order_with(const Team& team, const Share& share, int mask, int buffer,
                                Word (&words)[Items]) const {
    const int partner = share.index ^ mask;
    if (partner >= share.lanes) return;
    const bool keeps_smaller = share.index < partner;
    RIFFLE_UNROLL
    for (int quad = 0; quad < Items / 4; ++quad) {
      const Quad other = buffers_[buffer][quad][team.lane() - share.index + partner];
      RIFFLE_UNROLL
      for (int i = 0; i < 4; ++i) {
        Word& own = words[Mirrored ? Items - 1 - (4 * quad + i) : 4 * quad + i];
        own = (other.words[i] < own) == keeps_smaller ? other.words[i] : own;
      }
    }
  }

  // The staged ranks lie over the second buffer, which is first written a barrier after they were read.
  union {
    Quad buffers_[2][Items / 4][Team::lanes];
    Word halves_[2][Items * Team::lanes];
  };
  std::uint16_t begins_[most_segments + 1];
  std::uint16_t lane_ends_[most_segments];
  Range<std::uint64_t> ranges_[Team::warps];
  ScanScratch<Team, int> scan_;
};

}  // namespace riffle::detail
