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
  SharedRows<Scalar> shared;

  /// The hardware's own prefetching stops at each page, and keeps too few lines in flight for one core.
  RIFFLE_INLINE void prefetch(const Team& team, Count entry) const {
    team.prefetch(product.a.values + entry + Tuning::prefetch_entries);
    team.prefetch(product.a.columns + entry + Tuning::prefetch_entries);
  }

  RIFFLE_INLINE Scalar sum_short_run(const Team& team, Count begin, Count end) const {
    constexpr int line = 8;
    const auto term = product.terms(team);
    Scalar sum{};
    for (; end - begin >= line; begin += line) {
      prefetch(team, begin);
      for (int i = 0; i < line; ++i) sum += term(begin + i);
    }
    prefetch(team, begin);
    for (int i = 0; i < line - 1; ++i) {
      if (begin + i == end) break;
      sum += term(begin + i);
    }
    return sum;
  }

  [[gnu::noinline]] Scalar sum_long_row(const Team& team, Count begin, Count end) const {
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
    shared.record(team, rows, tile);
    hand_over(team, shared, rows, product.terms(team));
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
