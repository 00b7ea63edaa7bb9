// Chooses how a backend sums over each column of a matrix without a transpose.
#pragma once

#include "transpose/pull_columns.hpp"
#include "transpose/route_by_one_lane.hpp"
#include "transpose/route_by_teams.hpp"
#include "transpose/scatter_columns.hpp"

namespace riffle::detail {

/// Calls finish(column, sum) with the sum of terms_of(row)(entry) over each column, in the order of the
/// transpose's rows. `terms_of.values()` is the array that the terms read, for prefetching. Finishes none and
/// returns false where transposing is quicker. May wait.
template <class Device, class Offset, class Index, class TermsOf, class Finish>
bool sum_columns(const Device& device, const PatternRef<Offset, Index>& a, const TermsOf& terms_of,
                 const Finish& finish) {
  if (!a.facts.canonical || a.nnz == 0) return false;
  if constexpr (has_one_lane<Device>) {
    using Router = ColumnRouter<Device, decltype(terms_of(0)(0)), Offset, Index>;
    const ColumnSample<Index> sample(a, Router::bands_for(device, a));
    if (!scatter_columns(device, a, sample, terms_of, finish))
      Router(device, a, sample).run(device, terms_of, finish);
    return true;
  } else {
    // Mirroring transposes a symmetric pattern in less time than its terms take to deal.
    const Pulled pulled = pull_columns(device, a, terms_of, finish);
    return pulled == Pulled::all || (pulled == Pulled::no && route_by_teams(device, a, terms_of, finish));
  }
}

}  // namespace riffle::detail
