#pragma once

#include <riffle/detail/buffer.hpp>
#include <riffle/detail/csr_ref.hpp>

namespace riffle::detail {

/// Sorts the rows and sums duplicates. An entry stored once keeps its bits; duplicates are summed from
/// +0 in stored order. Waits.
template <class Device, class Value, class Offset, class Index>
void canonicalize(const Device& device, const CsrRef<Value, Offset, Index>& a,
                  CsrSink<Value, Offset, Index>& result);

/// A canonical pattern derived from another, and where each of its entries comes from.
template <class Offset, class Index>
struct EntryMap {
  PatternRef<Offset, Index> pattern{};  ///< Points into the next two.
  Buffer<Offset> offsets;
  Buffer<Index> columns;
  Buffer<Offset> sources;  ///< Positions in the other pattern, counted from zero.
  /// Entry i sums the sources from source_offsets[i] up to the next. Empty when each entry has one.
  Buffer<Offset> source_offsets;
};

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

/// The map from `a` to its canonical form, which keeps its index base. Waits.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> canonical_map(const Device& device, const PatternRef<Offset, Index>& a);

/// Fills the values of the map's pattern, conjugated after summing if `conjugation` conjugates. Does not
/// allocate or wait.
template <class Device, class Value, class Offset, class Index>
void apply_map(const Device& device, const EntryMap<Offset, Index>& map, const Value* from, Value* to,
               Op conjugation);

}  // namespace riffle::detail
