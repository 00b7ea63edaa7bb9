// What the SpMM kernels share. A launch multiplies one panel of the dense columns: few enough that a row
// of sums stays in registers, and that the rows of x in use stay in cache.
#pragma once

#include <riffle/detail/dense_ref.hpp>

#include "spmv/row_division.hpp"

namespace riffle::detail {

template <class Value>
inline constexpr int panel_columns = 256 / sizeof(Value);

/// For each tile, the split row that ends in it. A second launch adds up the run totals of those rows.
struct RowEnds {
  static constexpr Count none = -1;

  Count tiles;  ///< Zero if no row is split.
  Count* row_ending_in;

  template <class Team, class Offset>
  RIFFLE_INLINE void record(const Team& team, const RowTile<Offset>& rows, Count tile) const {
    if (tiles > 0 && team.lane() == 0) row_ending_in[tile] = rows.ends_split_row() ? rows.from.row : none;
  }

  /// Has the whole team call body(row) for the rows that end in every `stride`-th tile.
  template <class Team, class Body>
  RIFFLE_INLINE void for_each_row(const Team& team, Count first_tile, Count stride, const Body& body) const {
    // Every warp reads the same records, most of which name no row.
    const auto warp = team.warp();
    for (; first_tile < tiles; first_tile += stride * Team::Warp::lanes) {
      const Count tile = first_tile + stride * warp.lane();
      const Count row = tile < tiles ? team.load(row_ending_in + tile) : none;
      for (std::uint32_t found = warp.ballot(row != none); found != 0; found &= found - 1)
        body(warp.shuffle(row, lowest_bit(found)));
    }
  }
};

template <class ValueType, class OffsetType, class IndexType>
struct PanelProduct {
  using Value = ValueType;
  using Offset = OffsetType;
  using Index = IndexType;

  CsrRef<Value, Offset, Index> a;
  bool conjugated;
  DenseRef<const Value> x;
  Update<Value> update;
  DenseRef<Value> y;
  RowCuts cuts;
  SharedRows<Value> shared;  ///< Every split row is shared, with a panel's totals for each run.
  RowEnds ends;

  /// Goes to the same columns of a later panel, which has totals of its own.
  RIFFLE_INLINE void move_on(Count panels) {
    const Count columns = panels * panel_columns<Value>;
    if (x.rows > 0) x.data += columns * x.column_stride;
    y.data += columns * y.column_stride;
    if (ends.tiles > 0) shared.run_totals += columns * (shared.run_number(a.nnz, a.nnz) + 1);
  }

  /// The totals of the run that starts at `entry`, in the row that starts at `row_begin`.
  [[nodiscard]] RIFFLE_INLINE Value* run_totals(Count row_begin, Count entry) const {
    return shared.run_totals + shared.run_number(row_begin, entry) * panel_columns<Value>;
  }
};

/// Adds up the run totals of the split rows. Each lane sums one run of them in one column.
template <class Device, class Product>
struct FinishPanelRows {
  using Value = typename Product::Value;
  using Team = TeamOf<Device, 256>;
  static constexpr int resident_teams = 3;  // Leaves a lane the registers to load a whole run at once.
  static constexpr int columns = panel_columns<Value>;
  static constexpr int parts = divide_up(Team::lanes, columns);
  struct Scratch {
    Value groups[parts][columns];
    RunningSum<Value> sums[columns];
  };

  Product product;
  Count teams;

  RIFFLE_INLINE void finish(const Team& team, Scratch& scratch, Count row) const {
    const int width = static_cast<int>(product.y.cols);
    const Count row_begin = product.a.row_begin(row);
    const Value* totals = product.run_totals(row_begin, row_begin);
    for (int column = team.lane(); column < width; column += Team::lanes) scratch.sums[column].clear();
    for (Count runs = divide_up<Count>(product.a.row_length(row), run_length); runs > 0;
         runs -= parts * run_length) {
      for (int item = team.lane(); item < parts * columns; item += Team::lanes) {
        const int part = item / columns;
        const int column = item % columns;
        const int count = static_cast<int>(smaller<Count>(runs - part * run_length, run_length));
        if (column >= width || count <= 0) continue;
        Value sum{};
        RIFFLE_UNROLL
        for (int run = 0; run < run_length; ++run) {
          const Value total =
              team.load(totals + (part * run_length + smaller(run, count - 1)) * columns + column);
          sum += run < count ? total : Value{};
        }
        scratch.groups[part][column] = sum;
      }
      team.sync();
      for (int column = team.lane(); column < width; column += Team::lanes) {
        for (int part = 0; part < parts && part * run_length < runs; ++part)
          scratch.sums[column].add(scratch.groups[part][column]);
      }
      team.sync();
      totals += smaller<Count>(runs, parts * run_length) * columns;
    }
    for (int column = team.lane(); column < width; column += Team::lanes)
      product.update(product.y.at(row, column), scratch.sums[column].total());
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count first_tile) const {
    product.ends.for_each_row(team, first_tile, teams, [&](Count row) { finish(team, scratch, row); });
  }
};

}  // namespace riffle::detail
