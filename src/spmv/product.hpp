// What the kernels of the plain SpMV share: the operands, and the launch that finishes very long rows.
#pragma once

#include <riffle/detail/dense_ref.hpp>

#include "spmv/row_division.hpp"

namespace riffle::detail {

template <class ValueType, class OffsetType, class IndexType, class ScalarType>
struct VectorProduct {
  using Value = ValueType;
  using Offset = OffsetType;
  using Index = IndexType;
  using Scalar = ScalarType;

  CsrRef<Value, Offset, Index> a;
  bool conjugated;
  const Scalar* x_from_base;  ///< x minus the index base, so that stored columns index it.
  Update<Scalar> update;
  Scalar* y;

  [[nodiscard]] RIFFLE_INLINE Scalar times(Value value, Scalar x) const {
    return as_factor<Scalar>(value, conjugated) * x;
  }

  /// A CPU's own prefetching stops at each page, and keeps too few lines in flight for one core.
  template <class Team>
  RIFFLE_INLINE void prefetch(const Team& team, Count entry) const {
    team.prefetch(a.values + entry);
    team.prefetch(a.columns + entry);
  }

  /// A function from an entry to its term.
  template <class Team>
  RIFFLE_INLINE auto terms(const Team& team) const {
    return [this, &team](Count entry) {
      return times(team.load_once(a.values + entry),
                   team.load(x_from_base + team.load_once(a.columns + entry)));
    };
  }
};

template <class Device, class Product>
struct FinishSharedRows {
  using Tuning = typename Device::Tuning::Spmv;
  using Scalar = typename Product::Scalar;
  using Team = TeamOf<Device, Tuning::finish_lanes>;
  struct Scratch {
    SumScratch<Scalar, Tuning::finish_window_bytes / sizeof(Scalar)> sum;
  };

  Product product;
  SharedRows<Scalar> shared;
  Count teams;

  RIFFLE_INLINE void finish(const Team& team, Scratch& scratch, Count row) const {
    const Count row_begin = product.a.row_begin(row);
    const Scalar* totals = shared.run_totals + shared.run_number(row_begin, row_begin);
    const Count runs = divide_up<Count>(product.a.row_length(row), run_length);
    const Scalar sum =
        fixed_order_sum(team, scratch.sum, 0, runs, [&](Count run) { return team.load(totals + run); });
    if (team.lane() == 0) product.update(product.y + row, sum);
    team.sync();
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count first_tile) const {
    shared.for_each_row(team, first_tile, teams, [&](Count row) { finish(team, scratch, row); });
  }
};

}  // namespace riffle::detail
