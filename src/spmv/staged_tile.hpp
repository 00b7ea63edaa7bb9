// A tile's rows as a team of many lanes keeps them in scratch, beside a window of their entries.
#pragma once

#include "primitives/row_cuts.hpp"

namespace riffle::detail {

/// A run starts at `begin` and stops after 32 entries or at `limit`.
struct Stretch {
  int begin;
  int limit;
};

template <class Offset, int Window>
struct StagedTile {
  RowTile<Offset> rows;
  std::uint16_t row_starts[Window + 1];  ///< Of the whole rows, counted from the window's start.

  /// Negative if the tile lies inside one row.
  [[nodiscard]] RIFFLE_INLINE int row_count() const {
    return static_cast<int>(rows.to.row - rows.first_whole_row());
  }

  /// Two warps search for one cut each. Takes one barrier.
  template <class Team, class Index>
  RIFFLE_INLINE void find(const Team& team, const RowCuts& cuts, const PatternRef<Offset, Index>& a,
                          Count tile) {
    if (team.warp_index() < 2) {
      const RowCut<Offset> cut = cuts.find(team.warp(), a, tile + team.warp_index());
      if (team.warp().lane() == 0) (team.warp_index() == 0 ? rows.from : rows.to) = cut;
    }
    team.sync();
  }

  /// Each lane reads `Batch` offsets at a time.
  template <int Batch, class Team, class Index>
  RIFFLE_INLINE void stage_row_starts(const Team& team, const PatternRef<Offset, Index>& a,
                                      Offset window_begin) {
    const Offset* offsets = a.offsets + rows.first_whole_row();
    const int count = row_count();
    RIFFLE_NO_UNROLL
    for (int first = team.lane(); first <= count; first += Batch * Team::lanes) {
      Offset starts[Batch];
      RIFFLE_UNROLL
      for (int i = 0; i < Batch; ++i)
        starts[i] = team.load(offsets + smaller(first + i * Team::lanes, count));
      RIFFLE_UNROLL
      for (int i = 0; i < Batch; ++i) {
        const int row = first + i * Team::lanes;
        if (row <= count) row_starts[row] = static_cast<std::uint16_t>(starts[i] - a.base - window_begin);
      }
    }
  }

  /// The run of a whole row, other than its first, that starts in the given stretch of 32 entries; or an
  /// empty one. Such runs start at least 32 apart, so a stretch holds at most one.
  [[nodiscard]] RIFFLE_INLINE Stretch later_run(int stretch) const {
    const int at = stretch * run_length;
    const int count = row_count();
    if (count <= 0 || at <= row_starts[0] || at >= row_starts[count]) return {0, 0};
    const int row = partition_point(0, count, [&](int probe) { return row_starts[probe + 1] <= at; });
    if (row_starts[row] == at) return {0, 0};
    return {at + row_starts[row] % run_length, row_starts[row + 1]};
  }
};

}  // namespace riffle::detail
