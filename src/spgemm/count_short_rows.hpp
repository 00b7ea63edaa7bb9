// Counts the rows that one lane can take, and lists the others.
#pragma once

#include "spgemm/ranked_products.hpp"
#include "spgemm/register_merge.hpp"
#include "team/scan.hpp"

namespace riffle::detail {

template <class Device, int Ways, class Offset, class Index>
struct CountShortRows {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::count_lanes>;
  static constexpr bool vectorised = true;
  static constexpr int tile_size = Team::lanes * Tuning::short_rows_per_lane;
  struct Scratch {
    Index left[tile_size];
    ScanScratch<Team, int> scan;
    Count place;
  };

  Factors<Offset, Index> factors;
  RowStates<Index> states;
  RowList<Index> others;

  /// The number of entries from A's entries [begin, end), or -1 if they are too much for one lane.
  RIFFLE_INLINE Index count_by_merge(const Team& team, Offset begin, Offset end) const {
    RegisterMerge<Ways, Offset, Index> merge;
    if (end - begin > Ways || merge.open(team, factors, begin, end) > Tuning::short_row_products(Ways))
      return -1;
    merge.load_heads(team, factors.b.columns);
    Index count = 0;
    for (auto column = merge.lowest(); column != merge.exhausted; column = merge.lowest(), ++count) {
      merge.pass(team, factors.b.columns, column, [](int, Offset) {});
    }
    return count;
  }

  /// Takes up to a tile of rows.
  template <class Counter>
  RIFFLE_INLINE void count_rows(const Team& team, Scratch& scratch, Count first, int rows,
                                Counter count_entries) const {
    int left = 0;
    for (int step = 0; step < rows && first + step < factors.a.rows; step += Team::lanes) {
      const Count row = first + step + team.lane();
      bool leaves = false;
      if (row < factors.a.rows) {
        const Index count = count_entries(factors.a.row_begin(row), factors.a.row_end(row));
        leaves = count < 0;
        states.counts[row] = count;
        states.methods[row] = RowMethod::short_row;
      }
      if (!team.sync_any(leaves)) continue;
      const Prefix<int> prefix = team_prefix(team, scratch.scan, leaves ? 1 : 0);
      if (leaves) scratch.left[left + prefix.before] = static_cast<Index>(row);
      left += prefix.total;
    }
    if (left == 0) return;
    if (team.lane() == 0) scratch.place = team.atomic_add(others.size, left);
    team.sync();
    for (int item = team.lane(); item < left; item += Team::lanes)
      others.rows[scratch.place + item] = scratch.left[item];
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    if constexpr (Team::lanes == 1) {
      RankedProducts<Device, NoValue, Offset, Index> products(team, factors, {});
      count_rows(team, scratch, tile * tile_size, tile_size, [&](Offset begin, Offset end) RIFFLE_INLINED {
        return products.expand(begin, end) ? products.count() : -1;
      });
    } else {
      count_rows(team, scratch, tile * tile_size, tile_size,
                 [&](Offset begin, Offset end) { return count_by_merge(team, begin, end); });
    }
  }
};

}  // namespace riffle::detail
