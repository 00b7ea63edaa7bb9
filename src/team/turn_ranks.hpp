// The slots that a stable sort by a key gives the warp-striped items of a team of many lanes, when there are
// too many keys for each warp to count on its own. The warps take turns at one table.
#pragma once

#include "team/digit_ranks.hpp"

namespace riffle::detail {

/// Lives in scratch. A lane owns the keys lane, lane + lanes and so on: a tier each. Equal keys get
/// neighbouring slots, but the keys are not in order.
template <class Team, int Bits>
class TurnRanks {
  static constexpr int keys = 1 << Bits;
  /// A word has the 16-bit counts of two keys, if a lane has as many.
  static constexpr unsigned words = keys > Team::lanes ? keys / 2 : keys;
  static constexpr int own_words = words / Team::lanes;

 public:
  static constexpr int tiers = keys / Team::lanes;

  /// Call before each `rank`, with a barrier between them.
  RIFFLE_INLINE void clear(const Team& team) {
    RIFFLE_UNROLL
    for (int nth = 0; nth < own_words; ++nth) counts_[nth * Team::lanes + team.lane()] = 0;
  }

  /// Turns the first `size` items from keys into slots. Returns what `slots_of` needs. The matcher is free
  /// after it.
  template <int Items>
  RIFFLE_INLINE unsigned rank(const Team& team, ScanScratch<Team, int>& scan, MaskMatcher<Team>& matcher,
                              int size, unsigned (&items)[Items]) {
    const auto warp = team.warp();
    const int own_turn = warp.shuffle(team.warp_index(), 0);
    const int own_size = size - own_turn * Items * Team::Warp::lanes;
    // The last of each step's lanes with one key counts them all. The others add nothing, each somewhere
    // else, so that a turn has no branch and no queue.
    unsigned counts[Items];
    RIFFLE_UNROLL
    for (int step = 0; step < Items; ++step) {
      const unsigned key = items[step];
      const int present = own_size - step * Team::Warp::lanes;
      std::uint32_t peers = present > 0 ? matcher.template match<Bits>(team, key) : 0;
      if (present < Team::Warp::lanes) peers &= (1U << present % 32U) - 1;
      const auto last = static_cast<unsigned>(highest_bit(peers));
      const bool is_last = static_cast<int>(last) == warp.lane();
      const unsigned below = count_bits(peers & warp.lanes_below());
      counts[step] = is_last ? (below + 1) << shift_of(key) : 0;
      // One register holds the last lane, the rank among the peers, and the key to count under.
      items[step] = last << 27 | below << 22 | (is_last ? key : warp.lane());
    }
    RIFFLE_NO_UNROLL
    for (int turn = 0; turn * Items * Team::Warp::lanes < size; ++turn) {
      if (turn == own_turn) {
        RIFFLE_UNROLL
        for (int step = 0; step < Items; ++step) {
          counts[step] = team.scratch_add(counts_ + items[step] % words, counts[step]);
          warp.sync();
        }
      }
      team.sync();
    }
    const unsigned ends = count_into_starts(team, scan);
    team.sync();
    RIFFLE_UNROLL
    for (int step = 0; step < Items; ++step) {
      const unsigned first = half(counts_[items[step] % words] + counts[step], items[step] % keys);
      items[step] = warp.shuffle(first, static_cast<int>(items[step] >> 27)) + (items[step] >> 22) % 32;
    }
    return ends;
  }

  [[nodiscard]] RIFFLE_INLINE BinSlots slots_of(const Team& team, int tier, unsigned ends) const {
    const unsigned word = tier % own_words * Team::lanes + team.lane();
    const unsigned next = (tier + 1) % own_words == 0 ? ends : counts_[word + Team::lanes];
    return {static_cast<int>(half(counts_[word], tier * Team::lanes)),
            static_cast<int>(half(next, tier * Team::lanes))};
  }

 private:
  static RIFFLE_INLINE unsigned shift_of(unsigned key) { return tiers > 1 ? key / words * 16 : 0; }
  static RIFFLE_INLINE unsigned half(unsigned word, unsigned key) { return word >> shift_of(key) & 0xffff; }

  /// The upper halves' slots follow all those of the lower ones. Returns where this lane's last word ends.
  RIFFLE_INLINE unsigned count_into_starts(const Team& team, ScanScratch<Team, int>& scan) {
    unsigned own[own_words];
    unsigned sum = 0;
    RIFFLE_UNROLL
    for (int nth = 0; nth < own_words; ++nth) sum += own[nth] = counts_[nth * Team::lanes + team.lane()];
    const Prefix<int> prefix = team_prefix(team, scan, static_cast<int>(sum));
    unsigned start = prefix.before + (static_cast<unsigned>(prefix.total) << 16);
    RIFFLE_UNROLL
    for (int nth = 0; nth < own_words; ++nth) {
      counts_[nth * Team::lanes + team.lane()] = start;
      start += own[nth];
    }
    return start;
  }

  unsigned counts_[words];
};

}  // namespace riffle::detail
