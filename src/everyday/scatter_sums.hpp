// Plain sums over columns on a CPU, which scatters their terms as the transposed SpMV does. Wider totals miss
// the cache so often that transposing is quicker.
#pragma once

#include "everyday/reducers.hpp"
#include "primitives/scatter_columns.hpp"

namespace riffle::detail::everyday {

/// Does nothing and returns false where the columns are better taken as the rows of a transpose.
template <class Device, class Value, class Offset, class Index>
bool scatter_sums([[maybe_unused]] const Device& device, [[maybe_unused]] const PatternRef<Offset, Index>& a,
                  [[maybe_unused]] const Sample<Value>& sample) {
  if constexpr (has_one_lane<Device>) {
    return is_plain_sum(sample.statistic) &&
           with_plain_sum(sample, [&]<class Reducer>(const char* /*label*/, const Reducer& reducer) {
             const auto term = [reducer](Count entry) { return reducer.term(0, entry, reducer.load(entry)); };
             return scatter_columns(
                 device, a, [term](Count /*row*/) { return term; },
                 [reducer](Count column, auto sum) { reducer.finish(column, 0, sum); });
           });
  } else {
    return false;
  }
}

}  // namespace riffle::detail::everyday
