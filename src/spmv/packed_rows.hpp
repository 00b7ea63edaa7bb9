// The plain SpMV for a team of one lane, when rows are short. Walking them would mispredict a branch every
// few entries, so the lane forms a window of terms with no regard to rows, then adds up a pack of rows at
// once.
#pragma once

#include "spmv/product.hpp"
#include "team/pack.hpp"

namespace riffle::detail {

template <class Device, class Product>
struct PackedRows {
  using Tuning = typename Device::Tuning::Spmv;
  using Offset = typename Product::Offset;
  using Scalar = typename Product::Scalar;
  using Team = TeamOf<Device, 1>;
  using Sums = Pack<Scalar>;
  static constexpr bool vectorised = true;
  static constexpr int size = Sums::size;
  static_assert(!is_complex<Scalar>);
  static constexpr int window = group_length;
  struct Scratch {
    alignas(64) Scalar terms[2 * window + run_length];  // Sums read past the last term, and mask.
  };

  Product product;
  RowCuts cuts;
  SharedSums<Scalar> shared;

  RIFFLE_INLINE void stage(const Team& team, Scratch& scratch, Count begin, int count) const {
    constexpr int line = 8;
    const auto* values = product.a.values + begin;
    const auto* columns = product.a.columns + begin;
    const Scalar* x = product.x_from_base;
    Count at = 0;
    for (; at + line <= count; at += line) {
      product.prefetch(team, begin + at + Tuning::prefetch_entries);
      for (Count first = at; first < at + line; first += size) {
        const Sums factors = Sums::generate(
            [&](int i) RIFFLE_INLINED { return as_factor<Scalar>(values[first + i], product.conjugated); });
        (factors * Sums::generate([&](int i) RIFFLE_INLINED {
           return x[columns[first + i]];
         })).store(scratch.terms + first);
      }
    }
    for (; at < count; ++at) scratch.terms[at] = product.times(values[at], x[columns[at]]);
  }

  /// Element i sums terms[i] from `first` up to `end`, leaving out those from `left[i]` on.
  static RIFFLE_INLINE Sums sum_runs(const Scalar* const (&terms)[size], const typename Sums::Limits& left,
                                     int first, int end) {
    Sums sums{};
    for (int at = first; at < end; at += size) {
      Sums square[size] = {};
      for (int i = 0; i < size; ++i) square[i] = Sums::load(terms[i] + at);
      Sums::transpose(square);
      for (int i = 0; i < size; ++i) sums += square[i].kept_below(at + i, left);
    }
    return sums;
  }

  /// Calls take(total) for each run of some entries, which start a run.
  template <class Take>
  RIFFLE_INLINE void for_each_run(const Team& team, Scratch& scratch, Count begin, Count end,
                                  const Take& take) const {
    for (; begin < end; begin += window) {
      const int count = static_cast<int>(smaller<Count>(window, end - begin));
      stage(team, scratch, begin, count);
      for (int first = 0; first < count; first += size * run_length) {
        const Scalar* terms[size];
        for (int i = 0; i < size; ++i) terms[i] = scratch.terms + first + i * run_length;
        const auto left =
            Sums::Limits::generate([&](int i) RIFFLE_INLINED { return count - first - i * run_length; });
        const Sums sums = sum_runs(terms, left, 0, run_length);
        for (int i = 0; i < size && first + i * run_length < count; ++i) take(sums[i]);
      }
    }
  }

  /// The rows from `row` up to `end_row`, or a pack of them, whose terms are staged from `origin` on.
  RIFFLE_INLINE void sum_staged_rows(const Scratch& scratch, Count row, Count end_row, Offset origin) const {
    const Offset* offsets = product.a.offsets;
    const Scalar* terms[size];
    int lengths[size];
    int longest = 0;
    for (int i = 0; i < size; ++i) {
      const Offset begin = offsets[smaller(row + i, end_row)];
      terms[i] = scratch.terms + (begin - origin);
      lengths[i] = static_cast<int>(offsets[smaller(row + i + 1, end_row)] - begin);
      longest = larger(longest, lengths[i]);
    }
    const auto left = Sums::Limits::generate([&](int i) RIFFLE_INLINED { return lengths[i]; });
    Sums sums = sum_runs(terms, left, 0, smaller(longest, run_length));
    for (int first = run_length; first < longest; first += run_length)
      sums += sum_runs(terms, left, first, smaller(longest, first + run_length));
    if (row + size <= end_row) {
      sums = Sums::filled(product.update.alpha) * sums;
      if (product.update.reads_old()) sums += Sums::filled(product.update.beta) * Sums::load(product.y + row);
      return sums.store(product.y + row);
    }
    for (int i = 0; i < size && row + i < end_row; ++i) product.update(product.y + row + i, sums[i]);
  }

  RIFFLE_INLINE void sum_whole_rows(const Team& team, Scratch& scratch, Count row, Count end_row) const {
    const auto& a = product.a;
    RunningSum<Scalar> groups;
    groups.clear();
    while (row < end_row) {
      const Count begin = a.row_begin(row);
      Count last = row;
      while (last < end_row && a.row_begin(smaller(last + size, end_row)) - begin <= window)
        last = smaller(last + size, end_row);
      if (last == row) {
        RunTotals<Scalar> totals(groups);
        for_each_run(team, scratch, begin, a.row_end(row),
                     [&](Scalar total) RIFFLE_INLINED { totals.add(total); });
        product.update(product.y + row++, totals.finish());
        continue;
      }
      stage(team, scratch, begin, static_cast<int>(a.row_begin(last) - begin));
      for (const Offset origin = a.offsets[row]; row < last; row += size)
        sum_staged_rows(scratch, row, last, origin);
      row = last;
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const RowTile<Offset> rows{cuts.find(team, product.a, tile), cuts.find(team, product.a, tile + 1)};
    shared.for_each_part(rows, [&](const RowCut<Offset>& cut, Count begin, Count end) RIFFLE_INLINED {
      Scalar* totals = shared.total_at(cut.row_begin, begin);
      for_each_run(team, scratch, begin, end, [&](Scalar total) RIFFLE_INLINED { *totals++ = total; });
    });
    shared.finish(team, product, rows);
    sum_whole_rows(team, scratch, rows.first_whole_row(), rows.to.row);
  }
};

}  // namespace riffle::detail
