// The plain SpMV for a team of one lane, which walks its rows in order.
#pragma once

#include "spmv/packed_rows.hpp"
#include "team/arrival.hpp"

namespace riffle::detail {

/// The tile that completes the run totals of a shared row adds them up, so no thread waits for another.
template <class Scalar>
struct SharedSums : SharedRows<Scalar> {
  Count* arrived;  ///< Resting counters of the entries summed so far, for each shared row.

  /// Follows the writing of the totals of both the tile's parts.
  template <class Team, class Product>
  RIFFLE_INLINE void finish(const Team& team, const Product& product,
                            const RowTile<typename Product::Offset>& rows) const {
    this->for_each_part(rows, [&](const auto& cut, Count begin, Count end) RIFFLE_INLINED {
      Count* counter = arrived + cut.row_begin / this->longer_than;
      if (!arrives_last(team, counter, end - begin, cut.row_length())) return;
      const Scalar* totals = this->total_at(cut.row_begin, cut.row_begin);
      product.update(product.y + cut.row,
                     fixed_order_sum(0, divide_up<Count>(cut.row_length(), run_length),
                                     [&](Count run) { return team.load_fresh(totals + run); }));
    });
  }
};

template <class Device, class Product, int Lead, bool Gathers = false>
struct StreamedRows {
  using Tuning = typename Device::Tuning::Spmv;
  using Offset = typename Product::Offset;
  using Scalar = typename Product::Scalar;
  using Team = TeamOf<Device, 1>;
  using Scratch = NoScratch;
  using Packed = PackedSums<Tuning, Product, Lead, Gathers>;
  static constexpr bool wide = Gathers;
  static constexpr bool vectorised = Packed::applies;

  Product product;
  RowCuts cuts;
  SharedSums<Scalar> shared;

  RIFFLE_INLINE Scalar sum_short_run(const Team& team, Count begin, Count end) const {
    constexpr int line = 8;
    const auto term = [&](Count entry) RIFFLE_INLINED {
      if constexpr (Lead > 0)
        team.prefetch(product.x_from_base + product.a.columns[smaller(entry + Lead, product.a.nnz - 1)]);
      return product.terms(team)(entry);
    };
    Scalar sum{};
    for (; end - begin >= line; begin += line) {
      product.prefetch(team, begin + Tuning::prefetch_entries);
      for (int i = 0; i < line; ++i) sum += term(begin + i);
    }
    product.prefetch(team, begin + Tuning::prefetch_entries);
    for (int i = 0; i < line - 1; ++i) {
      if (begin + i == end) break;
      sum += term(begin + i);
    }
    return sum;
  }

  /// Calls take(total) for each run of some entries, which start a run.
  template <class Take>
  RIFFLE_INLINE void for_each_run(const Team& team, Count begin, Count end, const Take& take) const {
    if constexpr (Packed::applies) begin = Packed::take_runs(team, product, begin, end, take);
    for (; begin < end; begin += run_length)
      take(sum_short_run(team, begin, smaller(end, begin + run_length)));
  }

  RIFFLE_INLINE void finish_row(const Team& team, RunningSum<Scalar>& groups, Count row) const {
    const Count begin = product.a.row_begin(row);
    const Count end = product.a.row_end(row);
    if (end - begin <= run_length) return product.update(product.y + row, sum_short_run(team, begin, end));
    RunTotals<Scalar> totals(groups);
    for_each_run(team, begin, end, [&](Scalar total) RIFFLE_INLINED { totals.add(total); });
    product.update(product.y + row, totals.finish());
  }

  /// Does nothing and returns false unless nearly all rows have `Length` entries, and none has more.
  template <int Length>
  RIFFLE_INLINE bool finish_even_rows(const Team& team, const RowTile<Offset>& rows) const {
    const auto& a = product.a;
    if (a.facts.longest_row != Length || a.rows * Length - a.nnz > a.rows / 16) return false;
    const auto term = product.terms(team);
    for (Count row = rows.from.row, begin = rows.from.entry; row < rows.to.row; ++row) {
      const Count end = a.row_end(row);
      product.prefetch(team, begin + Tuning::prefetch_entries);
      const Scalar sum = end - begin == Length
                             ? sum_run(0, Length, [&](int at) RIFFLE_INLINED { return term(begin + at); })
                             : sum_run(begin, end, term);
      product.update(product.y + row, sum);
      begin = end;
    }
    return true;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const RowTile<Offset> rows{cuts.find(team, product.a, tile), cuts.find(team, product.a, tile + 1)};
    // The stencils of a plane would waste most of their last pack.
    if (Lead == 0 && (finish_even_rows<5>(team, rows) || finish_even_rows<9>(team, rows))) return;
    shared.for_each_part(rows, [&](const RowCut<Offset>& cut, Count begin, Count end) RIFFLE_INLINED {
      Scalar* totals = shared.total_at(cut.row_begin, begin);
      for_each_run(team, begin, end, [&](Scalar total) RIFFLE_INLINED { *totals++ = total; });
    });
    shared.finish(team, product, rows);
    RunningSum<Scalar> groups;
    groups.clear();
    for (Count row = rows.first_whole_row(); row < rows.to.row; row += Packed::size) {
      const Count end = smaller<Count>(row + Packed::size, rows.to.row);
      if constexpr (Packed::applies) {
        if (end - row == Packed::size && Packed::finish_rows(team, product, row)) continue;
      }
      RIFFLE_COLD_LOOP
      for (Count alone = row; alone < end; ++alone) finish_row(team, groups, alone);
    }
  }
};

}  // namespace riffle::detail
