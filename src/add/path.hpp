// The merge path of two canonical matrices. Its steps are the entries of both in (row, column) order, and
// the end of each row, so equal lengths of it are equal work whatever the rows' lengths.
#pragma once

#include <riffle/detail/kernels/add.hpp>

#include "team/chained_scan.hpp"
#include "team/search.hpp"

namespace riffle::detail {

template <class Position>
struct PathPoint {
  Position row;
  Position a;
  Position b;

  [[nodiscard]] RIFFLE_INLINE Position steps() const { return row + a + b; }
};

/// The point `steps` along the path, or one further where that would part two entries in the same place.
/// row_start(r) is the point where row r starts, and search(begin, end, before) is a partition_point.
template <class Position, class RowStart, class ColumnA, class ColumnB, class Search>
RIFFLE_INLINE PathPoint<Position> find_on_path(Position steps, Position rows, const RowStart& row_start,
                                               const ColumnA& column_a, const ColumnB& column_b,
                                               const Search& search) {
  const Position row =
      search(Position{0}, rows, [&](Position r) { return row_start(r + 1).steps() <= steps; });
  const PathPoint<Position> start = row_start(row);
  if (row == rows) return start;
  const PathPoint<Position> end = row_start(row + 1);
  const Position sum = steps - row;
  const Position a = search(larger(start.a, sum - end.b), smaller(end.a, sum - start.b),
                            [&](Position i) { return column_a(i) <= column_b(sum - 1 - i); });
  const Position b = sum - a;
  const bool parts_equals = a > start.a && b < end.b && column_a(a - 1) == column_b(b);
  return {row, a, b + (parts_equals ? 1 : 0)};
}

/// What a tile of alpha A + beta B works on.
template <class Value, class Offset, class Index>
struct PairSum {
  ScaledCsr<Value, Offset, Index> a;
  ScaledCsr<Value, Offset, Index> b;
  CsrArrays<Value, Offset, Index> out;
  const PathPoint<Count>* cuts;
  ChainLink* links;

  [[nodiscard]] RIFFLE_INLINE bool only_counts() const { return out.offsets == nullptr; }
};

/// A warp finds where one tile starts, and clears the tile's link.
template <class Device, class Offset, class Index>
struct CutPath {
  using Tuning = typename Device::Tuning::Add;
  using Team = TeamOf<Device, Tuning::search_lanes>;
  using Scratch = NoScratch;
  static constexpr int tile_size = TeamOf<Device, Tuning::lanes>::lanes * Tuning::items;
  static constexpr int cuts_per_team = Team::lanes == 1 ? 128 : Team::warps;

  PatternRef<Offset, Index> a;
  PatternRef<Offset, Index> b;
  Count tiles;
  PathPoint<Count>* cuts;
  ChainLink* links;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count team_index) const {
    const auto warp = team.warp();
    const Count last = smaller(tiles + 1, (team_index + 1) * cuts_per_team);
    for (Count tile = team_index * cuts_per_team + team.warp_index(); tile < last; tile += Team::warps) {
      const auto cut = find_on_path(
          tile * tile_size, a.rows,
          [&](Count row) { return PathPoint<Count>{row, a.row_begin(row), b.row_begin(row)}; },
          [&](Count entry) { return a.column(entry); }, [&](Count entry) { return b.column(entry); },
          [&](Count begin, Count end, const auto& before) {
            return partition_point(warp, begin, end, before);
          });
      if (warp.lane() != 0) continue;
      cuts[tile] = cut;
      links[tile] = 0;
    }
  }
};

}  // namespace riffle::detail
