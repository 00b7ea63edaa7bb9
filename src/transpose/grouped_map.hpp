// The map of a plan, from entries whose payloads are their positions.
#pragma once

#include <riffle/detail/kernels/canonical.hpp>

#include "primitives/for_each.hpp"

namespace riffle::detail {

/// Uninitialised arrays for a pattern of this shape, and for `sources` sources.
template <class Offset, class Index, class Device>
EntryMap<Offset, Index> allocate_map(const Device& device, const CsrShape& shape, Count sources) {
  EntryMap<Offset, Index> map{{}, {device, shape.rows + 1}, {device, shape.nnz}, {device, sources}, {}};
  map.pattern = {shape.rows,         shape.cols, shape.nnz,    map.offsets.data(),
                 map.columns.data(), shape.base, shape.facts()};
  return map;
}

template <class Offset, class Index>
CsrArrays<Offset, Offset, Index> arrays_of(const EntryMap<Offset, Index>& map) {
  return {map.offsets.data(), map.columns.data(), map.sources.data()};
}

/// Sorts the rows of a map with one source for each entry, and joins its duplicates.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> join_duplicates(const Device& device, const EntryMap<Offset, Index>& grouped) {
  PatternRef<Offset, Index> pattern = grouped.pattern;
  pattern.facts = {false, pattern.nnz};
  EntryMap<Offset, Index> map = canonical_map(device, pattern);
  if (grouped.sources.size() == 0) map.sources = {};
  Offset* sources = map.sources.data();
  const Offset* origins = grouped.sources.data();
  for_each(
      device, "riffle::compose_maps", map.sources.size(),
      RIFFLE_LAMBDA(Count i) { sources[i] = origins[sources[i]]; });
  return map;
}

}  // namespace riffle::detail
