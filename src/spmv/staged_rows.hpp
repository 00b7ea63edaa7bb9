// The plain SpMV for a team of many lanes. The lanes load a tile's entries side by side and leave the
// products in scratch, where one lane can then add up each run in order.
#pragma once

#include "spmv/posted_sums.hpp"
#include "spmv/product.hpp"
#include "spmv/staged_tile.hpp"

namespace riffle::detail {

template <class Device, class Product>
struct StagedRows {
  using Tuning = typename Device::Tuning::Spmv;
  using Offset = typename Product::Offset;
  using Scalar = typename Product::Scalar;
  using Team = TeamOf<Device, Tuning::lanes>;
  static constexpr bool ordered_tiles = true;
  static constexpr int window = Tuning::window;
  static constexpr int items = window / Team::lanes;
  static constexpr int resident_teams = sizeof(Scalar) + sizeof(Offset) <= 12 ? Tuning::resident_teams : 0;
  struct Scratch {
    SumScratch<Scalar, window> sum;
    StagedTile<Offset, window> tile;
  };

  Product product;
  RowCuts cuts;
  PostedSums<Scalar> shared;

  /// The row starts are read while the entries are on their way. Lanes past the end repeat the last entry,
  /// which costs less than a test before each load.
  RIFFLE_INLINE void stage(const Team& team, Scratch& scratch, Offset begin, int size) const {
    if (size == 0) return scratch.tile.template stage_row_starts<1>(team, product.a, begin);
    typename Product::Index column[items];
    typename Product::Value value[items];
    Scalar x[items];
    RIFFLE_UNROLL
    for (int i = 0; i < items; ++i) {
      const Offset entry = begin + smaller(i * Team::lanes + team.lane(), size - 1);
      column[i] = team.load_once(product.a.columns + entry);
      value[i] = team.load_once(product.a.values + entry);
    }
    team.warp()
        .sync();  // Keeps the compiler from putting the loads of values off until the columns have come.
    scratch.tile.template stage_row_starts<Tuning::row_batch>(team, product.a, begin);
    RIFFLE_UNROLL
    for (int i = 0; i < items; ++i) x[i] = team.load(product.x_from_base + column[i]);
    RIFFLE_UNROLL
    for (int i = 0; i < items; ++i)
      scratch.sum.terms.set(i * Team::lanes + team.lane(), product.times(value[i], x[i]));
  }

  /// The last lanes are the least likely to have rows of their own.
  RIFFLE_INLINE void sum_later_runs(const Team& team, Scratch& scratch) const {
    const int stretch = Team::lanes - 1 - team.lane();
    const Stretch run = scratch.tile.later_run(stretch);
    if (run.begin >= run.limit) return;
    scratch.sum.run_totals.set(
        stretch, sum_run(run.begin, smaller(run.limit, run.begin + run_length), scratch.sum.terms));
  }

  RIFFLE_INLINE Scalar sum_first_run(const Scratch& scratch, int row) const {
    const int begin = scratch.tile.row_starts[row];
    return sum_run(begin, smaller<int>(scratch.tile.row_starts[row + 1], begin + run_length),
                   scratch.sum.terms);
  }

  RIFFLE_INLINE Scalar add_later_runs(const Scratch& scratch, int row, Scalar first_run) const {
    const int begin = scratch.tile.row_starts[row];
    const int length = scratch.tile.row_starts[row + 1] - begin;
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
      sum_later_runs(team, scratch);
      team.sync();
    }
    while (row < row_count) {
      product.update(product.y + first_row + row, add_later_runs(scratch, row, first_run));
      row += Team::lanes;
      if (row < row_count) first_run = sum_first_run(scratch, row);
    }
  }

  RIFFLE_INLINE void post_parts(const Team& team, const Scratch& scratch, Offset begin) const {
    shared.for_each_part(scratch.tile.rows, [&](const RowCut<Offset>& cut, Count first, Count last) {
      const int run = static_cast<int>(first - begin) + team.lane() * run_length;
      const int limit = static_cast<int>(last - begin);
      if (run < limit) {
        shared.post(team, shared.total_at(cut.row_begin, first) + team.lane(),
                    sum_run(run, smaller(limit, run + run_length), scratch.sum.terms));
      }
    });
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    scratch.tile.find(team, cuts, product.a, tile);
    const RowTile<Offset>& rows = scratch.tile.rows;
    const Offset begin = shared.shares(rows.from) ? rows.from.entry : rows.head_end();
    const Offset end = shared.shares(rows.to) ? rows.to.entry : rows.tail_begin();
    stage(team, scratch, begin, static_cast<int>(end - begin));
    team.sync();
    const bool splits_rows = product.a.facts.longest_row > cuts.whole_row;
    if (splits_rows) post_parts(team, scratch, begin);
    if (scratch.tile.row_count() > 0)
      sum_whole_rows(team, scratch, rows.first_whole_row(), scratch.tile.row_count());
    if (!splits_rows || !rows.ends_split_row()) return;

    team.sync();
    const Scalar sum = shared.shares(rows.from) ? shared.collect(team, scratch.sum, rows.from)
                                                : fixed_order_sum(team, scratch.sum, rows.from.row_begin,
                                                                  rows.from.row_end, product.terms(team));
    if (team.lane() == 0) product.update(product.y + rows.from.row, sum);
  }
};

}  // namespace riffle::detail
