// The plain SpMV for a team of one lane, which walks its rows in order.
#pragma once

#include "spmv/product.hpp"

namespace riffle::detail {

template <class Device, class Product>
struct StreamedRows {
  using Tuning = typename Device::Tuning::Spmv;
  using Offset = typename Product::Offset;
  using Scalar = typename Product::Scalar;
  using Team = TeamOf<Device, 1>;
  using Scratch = NoScratch;

  Product product;
  RowCuts cuts;
  SharedSums<Scalar> shared;

  RIFFLE_INLINE Scalar sum_short_run(const Team& team, Count begin, Count end) const {
    constexpr int line = 8;
    const auto term = product.terms(team);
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

  /// Out of line, so that the loop over short rows keeps its registers.
  [[nodiscard, gnu::noinline]] Scalar sum_long_row(const Team& team, Count begin, Count end) const {
    RunningSum<Scalar> groups;
    groups.clear();
    while (begin < end) {
      const Count group_end = smaller(end, begin + group_length);
      Scalar group{};
      for (; group_end - begin > run_length; begin += run_length)
        group += sum_short_run(team, begin, begin + run_length);
      groups.add(group + sum_short_run(team, begin, group_end));
      begin = group_end;
    }
    return groups.total();
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const RowTile<Offset> rows{cuts.find(team, product.a, tile), cuts.find(team, product.a, tile + 1)};
    shared.for_each_part(rows, [&](const RowCut<Offset>& cut, Count begin, Count end) {
      for (Scalar* totals = shared.total_at(cut.row_begin, begin); begin < end; begin += run_length)
        *totals++ = sum_short_run(team, begin, smaller(end, begin + run_length));
    });
    shared.finish(team, product, rows);
    // A copy whose address is never taken stays in registers.
    const StreamedRows local = *this;
    Count begin = rows.head_end();
    for (Count row = rows.first_whole_row(); row < rows.to.row; ++row) {
      const Count end = local.product.a.row_end(row);
      const Scalar sum =
          end - begin <= run_length ? local.sum_short_run(team, begin, end) : sum_long_row(team, begin, end);
      local.product.update(local.product.y + row, sum);
      begin = end;
    }
  }
};

}  // namespace riffle::detail
