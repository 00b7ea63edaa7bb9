// Plain sums over columns on a CPU, which scatters their terms as the transposed SpMV does. Wider totals miss
// the cache so often that transposing is quicker.
#pragma once

#include "everyday/reducers.hpp"
#include "primitives/jobs.hpp"
#include "spmv/scatter_columns.hpp"
#include "tuning/spmv.hpp"

namespace riffle::detail::everyday {

/// A reducer in the form of the product that scatter_columns takes: the matrix's values are the terms, x has
/// no effect, and a place in y is a column's number.
template <class Reducer, class OffsetType, class IndexType>
struct TermsAsProduct {
  using Offset = OffsetType;
  using Index = IndexType;
  using Scalar = decltype(std::declval<Reducer>().term(0, 0, std::declval<Reducer>().load(0)));

  struct Terms {
    Reducer reducer;
    RIFFLE_INLINE Scalar operator[](Count entry) const { return reducer.term(0, entry, reducer.load(entry)); }
  };
  struct Matrix : PatternRef<Offset, Index> {
    Terms values;
  };
  struct NoVector {
    RIFFLE_INLINE Scalar operator[](Count /*row*/) const { return {}; }
  };

  Matrix a;
  NoVector x_from_base{};
  Count y = 0;

  static RIFFLE_INLINE Scalar times(Scalar term, Scalar /*x*/) { return term; }
  RIFFLE_INLINE void update(Count column, Scalar sum) const { a.values.reducer.finish(column, 0, sum); }
};

/// Does nothing and returns false where the columns are better taken as the rows of a transpose.
template <class Device, class Value, class Offset, class Index>
bool scatter_sums([[maybe_unused]] const Device& device, [[maybe_unused]] const PatternRef<Offset, Index>& a,
                  [[maybe_unused]] const Sample<Value>& sample) {
  if constexpr (has_one_lane<Device>) {
    return is_plain_sum(sample.statistic) &&
           with_plain_sum(sample, [&]<class Reducer>(const char* /*label*/, const Reducer& reducer) {
             return scatter_columns(device, TermsAsProduct<Reducer, Offset, Index>{{a, {reducer}}});
           });
  } else {
    return false;
  }
}

}  // namespace riffle::detail::everyday
