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

 private:
  struct Pivot {
    int run;
    Count position;
  };

  // The run that would hold output `aim` if the runs were in order, at the point where that output would
  // be if they interleaved evenly. A negative aim stands for the middle.
  [[nodiscard]] RIFFLE_INLINE Pivot choose_pivot(const Warp& warp, Count aim) const {
    Count own = 0;
    RIFFLE_UNROLL
    for (int i = 0; i < Held; ++i) own += high[i] - low[i];
    const Prefix<Count> widths = warp_prefix(warp, own);
    aim = aim < 0 ? widths.total / 2 : smaller(aim, widths.total - 1);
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
