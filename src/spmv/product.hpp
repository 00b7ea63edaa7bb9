// What the kernels of the plain SpMV share: the operands.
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

}  // namespace riffle::detail
