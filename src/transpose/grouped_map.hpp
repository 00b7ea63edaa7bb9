// The map of a plan, from entries whose payloads are their positions.
#pragma once

#include <riffle/detail/kernels/canonical.hpp>

#include "primitives/for_each.hpp"

namespace riffle::detail {

/// Uninitialised arrays for a pattern of this shape, and for `sources` sources.
template <class Offset, class Index, class Device>
EntryMap<Offset, Index> allocate_map(const Device& device, const CsrShape& shape, Count sources) {
  check_lines("transpose", shape.rows);
  EntryMap<Offset, Index> map{{}, {device, shape.rows + 1}, {device, shape.nnz}, {device, sources}, {}};
  map.pattern = {shape.rows,         shape.cols, shape.nnz,    map.offsets.data(),
                 map.columns.data(), shape.base, shape.facts()};
  return map;
}

template <class Offset, class Index>
CsrArrays<Offset, Offset, Index> arrays_of(const EntryMap<Offset, Index>& map) {
  return {map.offsets.data(), map.columns.data(), map.sources.data()};
}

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
