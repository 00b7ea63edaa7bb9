// Divides a matrix into tiles of equal work, with no analysis beforehand.
//
// Rows and entries lie on one merge path, which is cut at equal steps. A cut then moves back to the start
// of its row or, in a long row, to the start of a run, so that the order of additions is kept. Rows of
// nearly equal length are simply counted out, which needs no search.
#pragma once

#include <riffle/detail/csr_ref.hpp>

#include "team/fixed_order_sum.hpp"
#include "team/search.hpp"

namespace riffle::detail {

/// The place where one tile ends and the next starts.
template <class Offset>
struct alignas(16) RowCut {
  Offset row;
  Offset row_begin;
  Offset row_end;
  Offset entry;

  [[nodiscard]] RIFFLE_INLINE bool splits_row() const { return entry > row_begin; }
  [[nodiscard]] RIFFLE_INLINE Offset row_length() const { return row_end - row_begin; }
};

/// What lies between two cuts: the head, which continues a split row; whole rows; and the tail, which
/// starts a split row. Any of the three may be empty.
template <class Offset>
struct RowTile {
  RowCut<Offset> from;
  RowCut<Offset> to;

  [[nodiscard]] RIFFLE_INLINE Offset first_whole_row() const {
    return from.row + (from.splits_row() ? 1 : 0);
  }
  [[nodiscard]] RIFFLE_INLINE bool ends_split_row() const { return from.splits_row() && to.row > from.row; }
  [[nodiscard]] RIFFLE_INLINE Offset head_end() const {
    return from.splits_row() ? smaller(from.row_end, to.entry) : from.entry;
  }
  [[nodiscard]] RIFFLE_INLINE Offset tail_begin() const { return larger(to.row_begin, head_end()); }
};

struct RowCuts {
  Count step;                    ///< Rows plus entries between two cuts, before they move back.
  Count whole_row;               ///< A row of up to this many entries is never split.
  Count tile_rows = 0;           ///< If not zero, each tile takes this many rows instead.
  const void* stored = nullptr;  ///< If not null, the RowCut before each tile and after the last.
  int piece_bits = run_bits;     ///< A split row is cut between runs, or between groups.

  template <class Offset, class Index>
  [[nodiscard]] Count tiles(const PatternRef<Offset, Index>& a) const {
    return tile_rows > 0 ? divide_up(a.rows, tile_rows) : divide_up(a.rows + a.nnz, step);
  }

  /// The cut before `tile`, for every lane of the warp.
  template <class Warp, class Offset, class Index>
  RIFFLE_INLINE RowCut<Offset> find(const Warp& warp, const PatternRef<Offset, Index>& a, Count tile) const {
    if (stored != nullptr) return warp.load(static_cast<const RowCut<Offset>*>(stored) + tile);
    if (tile_rows > 0) {
      const auto row = static_cast<Offset>(smaller(tile * tile_rows, a.rows));
      const Offset begin = warp.load(a.offsets + row) - a.base;
      return {row, begin, begin, begin};
    }
    const Count diagonal = tile * step;
    const auto rows = static_cast<Offset>(a.rows);
    const auto nnz = static_cast<Offset>(a.nnz);
    if (diagonal >= a.rows + a.nnz) return {rows, nnz, nnz, nnz};
    const Count last = diagonal + a.base;
    const Offset row = partition_point(warp, Offset{0}, rows, [&](Offset probe) {
      return Count{warp.load(a.offsets + probe + 1)} + probe < last;
    });
    const Offset begin = warp.load(a.offsets + row) - a.base;
    const Offset end = warp.load(a.offsets + row + 1) - a.base;
    if (end - begin <= whole_row) return {row, begin, end, begin};
    const auto inside = static_cast<Offset>(smaller<Count>(diagonal - row, end - 1) - begin);
    return {row, begin, end, static_cast<Offset>(begin + (inside >> piece_bits << piece_bits))};
  }
};

}  // namespace riffle::detail
