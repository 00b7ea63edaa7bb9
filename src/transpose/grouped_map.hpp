// The map of a plan, from entries whose payloads are their positions.
#pragma once

#include <riffle/detail/kernels/canonical.hpp>

#include "primitives/for_each.hpp"

namespace riffle::detail {

/// The canonical map of `grouped`, with sources that point to where its entries came from. Null `origins`
/// drops the sources.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> join_duplicates(const Device& device, PatternRef<Offset, Index> grouped,
                                        const Offset* origins) {
  grouped.facts = {false, grouped.nnz};
  EntryMap<Offset, Index> map = canonical_map(device, grouped);
  if (origins == nullptr) map.sources = {};
  Offset* sources = map.sources.data();
  for_each(
      device, "riffle::compose_maps", map.sources.size(),
      RIFFLE_LAMBDA(Count i) { sources[i] = origins[sources[i]]; });
  return map;
}

}  // namespace riffle::detail
