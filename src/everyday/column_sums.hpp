// Plain sums over columns, which take the way of the transposed SpMV. Wider totals miss the cache so often
// that transposing is quicker.
#pragma once

#include "everyday/reducers.hpp"
#include "transpose/sum_columns.hpp"

namespace riffle::detail::everyday {

template <class Reducer>
struct PlainTerms {
  Reducer reducer;

  RIFFLE_INLINE auto operator()(Count /*row*/) const {
    return [this](Count entry) { return reducer.term(0, entry, reducer.load(entry)); };
  }
  [[nodiscard]] RIFFLE_INLINE const auto* values() const { return reducer.values; }
  template <class Team>
  RIFFLE_INLINE void prefetch_row(const Team& /*team*/, Count /*row*/) const {}
};

template <class Reducer>
struct FinishPlainSum {
  Reducer reducer;

  template <class Total>
  RIFFLE_INLINE void operator()(Count column, Total sum) const {
    reducer.finish(column, 0, sum);
  }
};

/// Does nothing and returns false where the columns are better taken as the rows of a transpose.
template <class Device, class Value, class Offset, class Index>
bool summarize_columns(const Device& device, const PatternRef<Offset, Index>& a,
                       const Sample<Value>& sample) {
  return is_plain_sum(sample.statistic) &&
         with_plain_sum(sample, [&]<class Reducer>(const char* /*label*/, const Reducer& reducer) {
           return sum_columns(device, a, PlainTerms<Reducer>{reducer}, FinishPlainSum<Reducer>{reducer});
         });
}

}  // namespace riffle::detail::everyday
