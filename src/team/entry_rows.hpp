// The row of each entry in a tile of consecutive entries, whatever the row lengths.
#pragma once

#include "team/scan.hpp"
#include "team/search.hpp"

namespace riffle::detail {

template <class Offset>
struct RowOffsets {
  const Offset* offsets;
  Count rows;
  int base;

  [[nodiscard]] RIFFLE_INLINE Offset begin(Count row) const { return offsets[row] - base; }

  /// The row that holds `entry`, which must be between `first` and `last`, both included.
  [[nodiscard]] RIFFLE_INLINE Count row_of(Count entry, Count first, Count last) const {
    return partition_point(first, last, [&](Count row) { return begin(row + 1) <= entry; });
  }
  /// Gives the last row for an entry past the end.
  [[nodiscard]] RIFFLE_INLINE Count row_of(Count entry) const { return row_of(entry, 0, rows - 1); }
};

struct RowBracket {
  Count first;
  Count last;
};

/// Rows around those of two entries, near enough for `find_entry_rows`. All lanes probe at once, so that this
/// takes one or two round trips to memory. A barrier must pass before `scan` is used again.
template <class Team, class Offset>
RIFFLE_INLINE RowBracket bracket_rows(const Team& team, ScanScratch<Team, int>& scan,
                                      const RowOffsets<Offset>& matrix, Count first_entry, Count last_entry) {
  for (RowBracket rows{0, matrix.rows - 1};; team.sync()) {
    const Count step = (rows.last - rows.first) / Team::lanes + 1;
    const Count row = rows.first + team.lane() * step;
    const Count begin = row <= rows.last ? matrix.begin(row) : largest<Count>;
    const int passed =
        team_prefix(team, scan, (begin <= first_entry ? 1 : 0) + (begin <= last_entry ? 1 << 16 : 0)).total;
    rows = {rows.first + (passed % (1 << 16) - 1) * step,
            smaller(rows.last, rows.first + (passed >> 16) * step - 1)};
    if (step <= Team::lanes || rows.last - rows.first > step * Team::lanes / 4) return rows;
  }
}

/// The slot of a lane's item when each warp takes consecutive slots, one for each lane at each step.
template <int Items, class Team>
RIFFLE_INLINE int warp_striped_slot(const Team& team, int step) {
  return (team.warp_index() * Items + step) * Team::Warp::lanes + team.warp().lane();
}

/// Gives each warp-striped slot the row of entry begin + slot, counted from zero. The tile's entries lie
/// in rows `first` to `last`; slots past them get one of those. `marks` is scratch with one word a slot.
template <int Items, class Team, class Offset, class Index>
RIFFLE_INLINE void find_entry_rows(const Team& team, Index* marks, const RowOffsets<Offset>& matrix,
                                   Count begin, Index first, Index last, Index (&rows)[Items]) {
  constexpr int tile_size = Items * Team::lanes;
  constexpr int warp_size = Items * Team::Warp::lanes;
  if (last - first > 8 * tile_size) {  // Mostly empty rows: visiting each would cost more than searching.
    RIFFLE_UNROLL
    for (int step = 0; step < Items; ++step) {
      rows[step] =
          static_cast<Index>(matrix.row_of(begin + warp_striped_slot<Items>(team, step), first, last));
    }
    return;
  }

  // Each row marks its first slot in every warp's share.
  RIFFLE_UNROLL
  for (int step = 0; step < Items; ++step) marks[step * Team::lanes + team.lane()] = -1;
  team.sync();
  const auto slot_of = [&](Index row) {
    const Offset slot = matrix.begin(row) - static_cast<Offset>(begin);
    return static_cast<int>(smaller<Offset>(larger<Offset>(slot, 0), tile_size));
  };
  for (int nth = team.lane(); nth <= last - first; nth += Team::lanes) {
    const Index row = first + nth;
    const int end = row == last ? tile_size : slot_of(row + 1);
    for (int slot = slot_of(row); slot < end; slot += warp_size - slot % warp_size) marks[slot] = row;
  }
  team.sync();

  // Each slot takes the nearest mark at or before it.
  const auto warp = team.warp();
  Index carried = 0;
  RIFFLE_UNROLL
  for (int step = 0; step < Items; ++step) {
    Index mark = marks[warp_striped_slot<Items>(team, step)];
    if (warp.lane() == 0 && mark < 0) mark = carried;
    rows[step] = warp.shuffle(mark, highest_bit(warp.ballot(mark >= 0) & (2 * warp.lanes_below() + 1)));
    carried = warp.shuffle(rows[step], Team::Warp::lanes - 1);
  }
}

/// The one-lane form: writes the rows of `size` entries from `begin` on, plus the base, and returns the
/// last one's row. `row` holds the entry `begin` or an earlier one. Writes up to `rows_overrun` too many.
inline constexpr int rows_overrun = 8;
template <class Offset, class Index>
RIFFLE_INLINE Count write_entry_rows(const RowOffsets<Offset>& matrix, Count row, Count begin, Count size,
                                     Index* rows) {
  for (Count slot = 0;; ++row) {
    const Count end = smaller<Count>(matrix.begin(row + 1) - begin, size);
    // A fixed number of stores, so that short rows of uneven length cost no mispredicted branch.
    do {
      for (int i = 0; i < rows_overrun; ++i) rows[slot + i] = static_cast<Index>(row + matrix.base);
      slot += rows_overrun;
    } while (slot < end);
    if (end == size) return row;
    slot = larger<Count>(end, 0);
  }
}

}  // namespace riffle::detail
