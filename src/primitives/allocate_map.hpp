// The arrays of a map from a derived pattern back to its sources.
#pragma once

#include <riffle/detail/kernels/canonical.hpp>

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

}  // namespace riffle::detail
