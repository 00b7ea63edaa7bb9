// The merge path for many runs: a warp finds where the first outputs of their stable merge end in each.
#pragma once

#include "team/scan.hpp"
#include "team/search.hpp"

namespace riffle::detail {

/// A lane holds Held consecutive runs, each as a range of positions that the search narrows.
template <class Warp, int Held>
struct MultiwayCut {
  Count low[Held];
  Count high[Held];

  /// Leaves in `low` a cut that has from target - slack to target entries before it. The slack makes it
  /// cheap: runs that interleave evenly, or not at all, need one or two pivots.
  template <class Order, class RankAt>
  RIFFLE_INLINE void find(const Warp& warp, const Order& order, const RankAt& rank_at, Count target,
                          Count slack) {
    RIFFLE_NO_UNROLL
    for (int attempt = 0; target > slack; ++attempt) {
      // Interpolation can creep on skewed keys, so it soon takes turns with bisection.
      const Pivot pivot = choose_pivot(warp, attempt >= 2 && attempt % 2 == 0 ? -1 : target - slack / 2);
      Count split[Held];
      const Count before = warp_sum(warp, split_at(warp, order, rank_at, pivot, split));
      RIFFLE_UNROLL
      for (int i = 0; i < Held; ++i) {
        if (before < target) {
          low[i] = split[i] + (warp.lane() * Held + i == pivot.run ? 1 : 0);
        } else {
          high[i] = split[i];
        }
      }
      if (before < target) target -= before + 1;
    }
  }

  template <class Team>
  struct Pivots {
    Count befores[Team::warps];
    Count splits[Team::warps][Held][Warp::lanes];
    int runs[Team::warps];
  };

  /// The same by a whole team whose warps all hold the same ranges. Each tries another pivot, and all keep
  /// the nearest on either side. That is more work, but a far shorter wait where keys are skewed.
  template <class Team, class Order, class RankAt>
  RIFFLE_INLINE void find_together(const Team& team, Pivots<Team>& pivots, const Order& order,
                                   const RankAt& rank_at, Count target, Count slack) {
    const Warp warp = team.warp();
    RIFFLE_NO_UNROLL
    while (target > slack) {
      const Pivot pivot = choose_pivot(warp, target - slack / 2, team.warp_index());
      Count split[Held];
      const Count before = warp_sum(warp, split_at(warp, order, rank_at, pivot, split));
      RIFFLE_UNROLL
      for (int i = 0; i < Held; ++i) pivots.splits[team.warp_index()][i][warp.lane()] = split[i];
      if (warp.lane() == 0) {
        pivots.befores[team.warp_index()] = before;
        pivots.runs[team.warp_index()] = pivot.run;
      }
      team.sync();
      Count passed = 0;
      RIFFLE_NO_UNROLL
      for (int other = 0; other < Team::warps; ++other) {
        const bool falls_short = pivots.befores[other] < target;
        if (falls_short) passed = larger(passed, pivots.befores[other] + 1);
        RIFFLE_UNROLL
        for (int i = 0; i < Held; ++i) {
          const Count at = pivots.splits[other][i][warp.lane()];
          if (falls_short) {
            low[i] = larger(low[i], at + (warp.lane() * Held + i == pivots.runs[other] ? 1 : 0));
          } else {
            high[i] = smaller(high[i], at);
          }
        }
      }
      target -= passed;
      team.sync();
    }
  }

 private:
  struct Pivot {
    int run;
    Count position;
  };

  // The run that would hold output `aim` if the runs were in order, at the point where that output would
  // be if they interleaved evenly. A negative aim stands for the middle. So does guess 1, and later
  // guesses lie ever further to either side of the aim.
  [[nodiscard]] RIFFLE_INLINE Pivot choose_pivot(const Warp& warp, Count aim, int guess = 0) const {
    Count own = 0;
    RIFFLE_UNROLL
    for (int i = 0; i < Held; ++i) own += high[i] - low[i];
    const Prefix<Count> widths = warp_prefix(warp, own);
    aim = aim < 0 || guess == 1 ? widths.total / 2 : smaller(aim, widths.total - 1);
    if (guess > 1) {
      const int shift = larger(1, 7 - guess / 2 * 2);
      aim += guess % 2 == 0 ? (widths.total - 1 - aim) >> shift : -(aim >> shift);
    }
    const float fraction = static_cast<float>(aim) / static_cast<float>(widths.total);
    Pivot pivot{-1, 0};
    aim -= widths.before;
    RIFFLE_UNROLL
    for (int i = 0; i < Held; ++i) {
      const Count width = high[i] - low[i];
      if (aim >= 0 && aim < width) {
        const auto offset = static_cast<Count>(fraction * static_cast<float>(width));
        pivot = {warp.lane() * Held + i, low[i] + smaller(offset, width - 1)};
      }
      aim -= width;
    }
    return warp.shuffle(pivot, lowest_bit(warp.ballot(pivot.run >= 0)));
  }

  // Searches all of a lane's runs in step, so that their loads overlap. Returns the entries passed.
  template <class Order, class RankAt>
  RIFFLE_INLINE Count split_at(const Warp& warp, const Order& order, const RankAt& rank_at,
                               const Pivot& pivot, Count (&split)[Held]) const {
    const auto pivot_rank = rank_at(pivot.position);
    Count widest = 0;
    RIFFLE_UNROLL
    for (int i = 0; i < Held; ++i) {
      split[i] = low[i];
      widest = larger(widest, high[i] - low[i]);
    }
    for (Count step = (Count{2} << highest_bit(static_cast<std::uint64_t>(widest | 1))) / 2; step > 0;
         step /= 2) {
      RIFFLE_UNROLL
      for (int i = 0; i < Held; ++i) {
        const Count probe = smaller(split[i] + step, high[i]);
        const auto rank = rank_at(probe > split[i] ? probe - 1 : pivot.position);
        const bool earlier_run = warp.lane() * Held + i < pivot.run;
        split[i] =
            (earlier_run ? !order.less(pivot_rank, rank) : order.less(rank, pivot_rank)) ? probe : split[i];
      }
    }
    Count passed = 0;
    RIFFLE_UNROLL
    for (int i = 0; i < Held; ++i) {
      if (warp.lane() * Held + i == pivot.run) split[i] = pivot.position;
      passed += split[i] - low[i];
    }
    return passed;
  }
};

}  // namespace riffle::detail
