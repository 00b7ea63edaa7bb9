// The slots that a stable sort by one digit gives the warp-striped items of a team of many lanes.
#pragma once

#include "team/matchers.hpp"
#include "team/scan.hpp"

namespace riffle::detail {

struct BinSlots {
  int begin;
  int end;
};

/// Lives in scratch. A barrier must pass between any two of its steps.
template <class Team, int Bits>
struct DigitRanks {
  static constexpr int most_bins = 1 << Bits;
  static_assert(most_bins <= Team::lanes, "each bin has a lane");

  std::uint16_t counts[Team::warps][most_bins];

  /// Counts each warp's first `steps` items by bin, and gives each the number before it in its warp and bin.
  template <int Items, class Matcher, class BinOf>
  RIFFLE_INLINE void rank_in_warp(const Team& team, Matcher&& matcher, int bins, int steps,
                                  const BinOf& bin_of, int (&slots)[Items]) {
    const auto warp = team.warp();
    std::uint16_t* own = counts[team.warp_index()];
    for (int bin = warp.lane(); bin < bins; bin += Team::Warp::lanes) own[bin] = 0;
    RIFFLE_UNROLL
    for (int step = 0; step < Items; ++step) {
      if (step >= steps) break;
      const int bin = bin_of(step);
      const std::uint32_t peers = matcher.template match<Bits>(team, bin);
      warp.sync();
      slots[step] = own[bin] + count_bits(peers & warp.lanes_below());
      warp.sync();
      if (peers >> warp.lane() == 1) own[bin] = static_cast<std::uint16_t>(slots[step] + 1);
    }
  }

  [[nodiscard]] RIFFLE_INLINE int size_of(int bin) const {
    int size = 0;
    RIFFLE_UNROLL
    for (int warp = 0; warp < Team::warps; ++warp) size += counts[warp][bin];
    return size;
  }

  /// Turns a bin's counts into each warp's first slot in it.
  RIFFLE_INLINE void place(int bin, int slot) {
    RIFFLE_UNROLL
    for (int warp = 0; warp < Team::warps; ++warp) {
      const int own = counts[warp][bin];
      counts[warp][bin] = static_cast<std::uint16_t>(slot);
      slot += own;
    }
  }

  /// Turns the ranks in a warp into slots.
  template <int Items, class BinOf>
  RIFFLE_INLINE void rank_in_team(const Team& team, int steps, const BinOf& bin_of,
                                  int (&slots)[Items]) const {
    RIFFLE_UNROLL
    for (int step = 0; step < Items; ++step) {
      if (step < steps) slots[step] += counts[team.warp_index()][bin_of(step)];
    }
  }

  /// All the steps, for the first `size` items. The later ones of their warp's step must be in the last bin.
  /// Returns the slots of this lane's bin, which count those later items too.
  template <int Items, class BinOf>
  RIFFLE_INLINE BinSlots rank(const Team& team, ScanScratch<Team, int>& scan, MaskMatcher<Team>& matcher,
                              int bins, int size, const BinOf& bin_of, int (&slots)[Items]) {
    const int steps = divide_up(size, Team::Warp::lanes) - team.warp_index() * Items;
    rank_in_warp(team, matcher, bins, steps, bin_of, slots);
    team.sync();
    const int bin = team.lane();
    const int count = bin < bins ? size_of(bin) : 0;
    const int first = team_prefix(team, scan, count).before;
    if (bin < bins) place(bin, first);
    team.sync();
    rank_in_team(team, steps, bin_of, slots);
    return {first, first + count};
  }
};

}  // namespace riffle::detail
