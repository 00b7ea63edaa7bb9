// What the kernels of the plain SpMV share: the operands, and the finishing of rows that tiles share.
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

/// The tile that completes the run totals of a shared row adds them up.
template <class Scalar>
struct SharedSums : SharedRows<Scalar> {
  Count* arrived;  ///< Resting counters of the entries summed so far, for each shared row.

  /// Follows the team's writing of the totals of both its parts. add_up(runs, total) gives lane 0 their sum.
  template <class Team, class Product, class AddUp>
  RIFFLE_INLINE void finish(const Team& team, const Product& product,
                            const RowTile<typename Product::Offset>& rows, const AddUp& add_up) const {
    this->for_each_part(rows, [&](const auto& cut, Count begin, Count end) RIFFLE_INLINED {
      team.sync();
      Count* counter = arrived + cut.row_begin / this->longer_than;
      bool completes = false;
      if (team.lane() == 0) {
        team.memory_fence();
        completes = team.atomic_add(counter, end - begin) + end - begin == cut.row_length();
        if (completes) team.memory_fence();
      }
      if (!team.sync_any(completes)) return;
      const Scalar* totals = this->total_at(cut.row_begin, cut.row_begin);
      const Scalar sum = add_up(divide_up<Count>(cut.row_length(), run_length),
                                [&](Count run) { return team.load_fresh(totals + run); });
      if (team.lane() != 0) return;
      product.update(product.y + cut.row, sum);
      *counter = 0;
    });
  }

  /// The same for a team of one lane.
  template <class Team, class Product>
  RIFFLE_INLINE void finish(const Team& team, const Product& product,
                            const RowTile<typename Product::Offset>& rows) const {
    finish(team, product, rows,
           [](Count runs, const auto& total) { return fixed_order_sum(0, runs, total); });
  }
};

}  // namespace riffle::detail
