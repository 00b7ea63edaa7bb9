// The drivers of the transpose.
#pragma once

#include <riffle/detail/kernels/transpose.hpp>

#include "primitives/sorting_moves.hpp"
#include "transpose/collect_and_merge.hpp"
#include "transpose/grouped_map.hpp"
#include "transpose/grouping.hpp"
#include "transpose/mirror.hpp"

namespace riffle::detail {

template <class Offset, class Index>
CsrShape transposed_shape(const PatternRef<Offset, Index>& a) {
  return {a.cols, a.rows, a.nnz, a.base};
}

/// Moves the entries of `a` by the quickest method. Duplicates stay, next to each other in stored order.
template <class Device, class Payload, class Offset, class Index>
void move_entries(const Device& device, const PatternRef<Offset, Index>& a,
                  const KeyedEntries<Payload, Offset, Index>& entries,
                  const CsrArrays<Payload, Offset, Index>& out) {
  if constexpr (!has_one_lane<Device>) {
    const Count least = larger(a.rows / 8, Device::Tuning::Transpose::least_mirrored * device.workers());
    if (a.rows == a.cols && a.facts.canonical && a.nnz > least) {
      // Made first, since a failed attempt has already touched the output.
      const RadixGrouping<Device, Payload, Offset, Index> fallback(device, entries, out);
      if (!try_mirroring(device, a, entries, out)) fallback.run(device);
      return;
    }
  }
  group_by_key(device, entries, out);
}

/// A transpose needs no order in the rows, but must know that they hold no column twice.
template <class Device, class Offset, class Index>
bool lacks_duplicates([[maybe_unused]] const Device& device, const PatternRef<Offset, Index>& a) {
  if constexpr (has_one_lane<Device>) return a.facts.canonical || find_sorting_moves(device, a).size() > 0;
  return a.facts.canonical;
}

template <class Device, class Value, class Offset, class Index>
void transpose(const Device& device, const CsrRef<Value, Offset, Index>& a, Op op,
               CsrSink<Value, Offset, Index>& result, TransposeMethod method) {
  WorkspaceCsr<Device, Value, Offset, Index> canonical(device);
  const bool is_ready =
      method == TransposeMethod::automatic ? lacks_duplicates(device, a.pattern()) : a.facts.canonical;
  if (!is_ready) canonicalize(device, a, canonical);
  const CsrRef<Value, Offset, Index> input = is_ready ? a : canonical.ref();

  const auto entries = keyed_by_column(input.pattern(), input.values, conjugates(op));
  const auto out = result.allocate("transpose", transposed_shape(input.pattern()));
  if (method == TransposeMethod::automatic) {
    move_entries(device, input.pattern(), entries, out);
  } else if (method == TransposeMethod::partition || input.nnz == 0) {
    group_by_key(device, entries, out);
  } else {
    collect_and_merge(device, input.pattern(), entries, out);
  }
}

template <class Device, class Value, class Offset, class Index>
void transpose_values(const Device& device, const CsrRef<Value, Offset, Index>& a, Offset* offsets,
                      Value* values) {
  const Buffer<Index> columns(device, has_one_lane<Device> ? a.nnz : 0);
  move_entries(device, a.pattern(), keyed_by_column(a.pattern(), a.values),
               CsrArrays<Value, Offset, Index>{offsets, columns.data(), values});
}

/// `sources` is a.nnz, or zero for the pattern alone.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> transpose_positions(const Device& device, const PatternRef<Offset, Index>& a,
                                            Count sources) {
  check_lines("transpose", a.cols);
  auto map = allocate_map<Offset, Index>(device, transposed_shape(a), sources);
  move_entries(device, a, keyed_by_column<Offset>(a, nullptr), arrays_of(map));
  if (lacks_duplicates(device, a)) return map;
  return join_duplicates(device, map.pattern, map.sources.data());
}

template <class Device, class Offset, class Index>
EntryMap<Offset, Index> transpose_map(const Device& device, const PatternRef<Offset, Index>& a) {
  return transpose_positions(device, a, a.nnz);
}

template <class Device, class Offset, class Index>
EntryMap<Offset, Index> transpose_pattern(const Device& device, const PatternRef<Offset, Index>& a) {
  EntryMap<Offset, Index> map = transpose_positions(device, a, 0);
  map.source_offsets = {};
  return map;
}

template <class Device, class Offset, class Index>
void copy_pattern(const Device& device, const PatternRef<Offset, Index>& a, Offset* offsets, Index* columns) {
  copy(device, a.offsets, a.rows + 1, offsets);
  copy(device, a.columns, a.nnz, columns);
}

}  // namespace riffle::detail
