// The seed matrix, and the recovery of entries. No two columns of one color share a row, so each element
// of the compressed Jacobian holds at most one entry, and recovery only copies.
#pragma once

#include <riffle/detail/kernels/canonical.hpp>
#include <riffle/detail/kernels/jacobian.hpp>

#include "primitives/for_each.hpp"
#include "primitives/for_each_entry.hpp"
#include "primitives/workspace.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
void fill_seed(const Device& device, const Index* colors, Count first_color, const DenseRef<Value>& seed) {
  const bool by_rows = seed.column_stride < seed.row_stride;
  for_each(
      device, "riffle::jacobian::seed", seed.rows * seed.cols, RIFFLE_LAMBDA(Count element) {
        const Count vertex = by_rows ? element / seed.cols : element % seed.rows;
        const Count column = by_rows ? element % seed.cols : element / seed.rows;
        *seed.at(vertex, column) = colors[vertex] == first_color + column ? one<Value>() : Value{};
      });
}

template <class Device, class Value, class Offset, class Index>
void recover_jacobian(const Device& device, const PatternRef<Offset, Index>& pattern, ColorKind kind,
                      const Index* colors, const DenseRef<const Value>& compressed, Value* values) {
  EntryMap<Offset, Index> map;
  map.pattern = pattern;
  if (!pattern.facts.canonical) map = canonical_map(device, pattern);
  const Offset* sources = map.sources.data();
  const Offset* source_offsets = map.source_offsets.data();
  if (source_offsets != nullptr) zero(device, values, pattern.nnz);
  const int base = pattern.base;
  for_each_entry(
      device, "riffle::jacobian::recover", map.pattern, EveryRow{},
      RIFFLE_LAMBDA(Entry<Offset, Index> entry) {
        const Offset first_source =
            source_offsets == nullptr ? entry.position : source_offsets[entry.position];
        values[sources == nullptr ? first_source : sources[first_source]] =
            kind == ColorKind::columns ? *compressed.at(entry.row, colors[entry.column] - base)
                                       : *compressed.at(entry.column, colors[entry.row] - base);
      });
}

}  // namespace riffle::detail
