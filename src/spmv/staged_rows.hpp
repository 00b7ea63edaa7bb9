// The plain SpMV for a team of many lanes. The lanes load a tile's entries side by side and leave the
// products in scratch, where one lane can then add up each run in order.
#pragma once

#include "spmv/product.hpp"

namespace riffle::detail {

template <class Device, class Product>
struct StagedRows {
  using Tuning = typename Device::Tuning::Spmv;
  using Offset = typename Product::Offset;
  using Scalar = typename Product::Scalar;
  using Team = TeamOf<Device, Tuning::lanes>;
  static constexpr int items = Tuning::items;
  static constexpr int window = Team::lanes * items;
  static constexpr int resident_teams = sizeof(Scalar) + sizeof(Offset) <= 12 ? Tuning::resident_teams : 0;
  struct Scratch {
    SumScratch<Scalar, window> sum;
    std::uint16_t row_starts[window + 1];  // Of the whole rows, counted from the window's start.
    RowTile<Offset> rows;
  };

  Product product;
  RowCuts cuts;
  SharedRows<Scalar> shared;

  RIFFLE_INLINE void find_cuts(const Team& team, Scratch& scratch, Count tile) const {
    if (team.warp_index() >= 2) return;
    const RowCut<Offset> cut = cuts.find(team.warp(), product.a, tile + team.warp_index());
    if (team.warp().lane() == 0) (team.warp_index() == 0 ? scratch.rows.from : scratch.rows.to) = cut;
  }

  RIFFLE_INLINE void stage_row_starts(const Team& team, Scratch& scratch, Offset first_row, int row_count,
                                      Offset begin) const {
    constexpr int batch = Tuning::row_batch;
    const Offset* offsets = product.a.offsets + first_row;
    RIFFLE_NO_UNROLL
    for (int first = team.lane(); first <= row_count; first += batch * Team::lanes) {
      Offset starts[batch];
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i)
        starts[i] = team.load(offsets + smaller(first + i * Team::lanes, row_count));
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) {
        const int row = first + i * Team::lanes;
        if (row <= row_count)
          scratch.row_starts[row] = static_cast<std::uint16_t>(starts[i] - product.a.base - begin);
      }
    }
  }

  /// The row starts are read while the entries are on their way.
  RIFFLE_INLINE void stage(const Team& team, Scratch& scratch, Offset first_row, int row_count, Offset begin,
                           int size) const {
    const auto* columns = product.a.columns + begin + team.lane();
    const auto* values = product.a.values + begin + team.lane();
    const int left = size - team.lane();
    typename Product::Index column[items] = {};
    typename Product::Value value[items] = {};
    Scalar x[items] = {};
    RIFFLE_UNROLL
    for (int i = 0; i < items; ++i) {
      if (i * Team::lanes < left) column[i] = team.load_once(columns + i * Team::lanes);
    }
    RIFFLE_UNROLL
    for (int i = 0; i < items; ++i) {
      if (i * Team::lanes < left) value[i] = team.load_once(values + i * Team::lanes);
    }
    stage_row_starts(team, scratch, first_row, row_count, begin);
    RIFFLE_UNROLL
    for (int i = 0; i < items; ++i) {
      if (i * Team::lanes < left) x[i] = team.load(product.x_from_base + column[i]);
    }
    RIFFLE_UNROLL
    for (int i = 0; i < items; ++i)
      scratch.sum.terms.set(i * Team::lanes + team.lane(), product.times(value[i], x[i]));
  }

  /// Sums every run but the first of each row. Two such runs start at least 32 apart, so each stretch of
  /// 32 terms holds at most one start, and gets one lane. The last lanes are the least likely to have rows.
  RIFFLE_INLINE void sum_later_runs(const Team& team, Scratch& scratch, int row_count) const {
    const int stretch = Team::lanes - 1 - team.lane();
    const int at = stretch * run_length;
    if (at <= scratch.row_starts[0] || at >= scratch.row_starts[row_count]) return;
    const int row =
        partition_point(0, row_count, [&](int probe) { return scratch.row_starts[probe + 1] <= at; });
    const int row_begin = scratch.row_starts[row];
    const int begin = at + row_begin % run_length;
    const int end = smaller<int>(scratch.row_starts[row + 1], begin + run_length);
    if (row_begin < at) scratch.sum.run_totals.set(stretch, sum_run(begin, end, scratch.sum.terms));
  }

  RIFFLE_INLINE Scalar sum_first_run(const Scratch& scratch, int row) const {
    const int begin = scratch.row_starts[row];
    return sum_run(begin, smaller<int>(scratch.row_starts[row + 1], begin + run_length), scratch.sum.terms);
  }

  RIFFLE_INLINE Scalar add_later_runs(const Scratch& scratch, int row, Scalar first_run) const {
    const int begin = scratch.row_starts[row];
    const int length = scratch.row_starts[row + 1] - begin;
    if (length <= run_length) return first_run;
    return sum_group(0, divide_up(length, run_length), [&](int run) {
      return run == 0 ? first_run : scratch.sum.run_totals(begin / run_length + run);
    });
  }

  RIFFLE_INLINE void sum_whole_rows(const Team& team, Scratch& scratch, Offset first_row,
                                    int row_count) const {
    int row = team.lane();
    Scalar first_run = row < row_count ? sum_first_run(scratch, row) : Scalar{};
    if (product.a.facts.longest_row > run_length) {
      sum_later_runs(team, scratch, row_count);
      team.sync();
    }
    while (row < row_count) {
      product.update(product.y + first_row + row, add_later_runs(scratch, row, first_run));
      row += Team::lanes;
      if (row < row_count) first_run = sum_first_run(scratch, row);
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    find_cuts(team, scratch, tile);
    team.sync();
    const RowTile<Offset>& rows = scratch.rows;
    const Offset begin = shared.shares(rows.from) ? rows.from.entry : rows.head_end();
    const Offset end = shared.shares(rows.to) ? rows.to.entry : rows.tail_begin();
    const Offset first_row = rows.first_whole_row();
    const int row_count = static_cast<int>(rows.to.row - first_row);
    stage(team, scratch, first_row, row_count, begin, static_cast<int>(end - begin));
    team.sync();
    if (row_count > 0) sum_whole_rows(team, scratch, first_row, row_count);
    shared.hand_over(team, rows, tile,
                     [&](Count entry) { return scratch.sum.terms(static_cast<int>(entry - begin)); });

    if (rows.ends_split_row() && !shared.shares(rows.from)) {
      team.sync();
      const Scalar sum =
          fixed_order_sum(team, scratch.sum, rows.from.row_begin, rows.from.row_end, product.terms(team));
      if (team.lane() == 0) product.update(product.y + rows.from.row, sum);
    }
  }
};

}  // namespace riffle::detail
