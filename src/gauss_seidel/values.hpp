// Copies a matrix's values into a plan's layout.
#pragma once

#include <riffle/detail/kernels/gauss_seidel.hpp>

#include "canonical/mapped_value.hpp"
#include "primitives/for_each.hpp"
#include "primitives/for_each_entry.hpp"
#include "primitives/tally.hpp"

namespace riffle::detail {

/// The values of a matrix's canonical form. A position of -1 is an absent entry.
template <class Value, class Offset>
struct CanonicalValues {
  const Value* values;
  const Offset* sources;
  const Offset* source_offsets;

  RIFFLE_INLINE Value operator()(Offset position) const {
    if (position < 0) return Value{};
    return sources == nullptr ? values[position] : mapped_value(values, sources, source_offsets, position);
  }
};

template <class Device, class Value, class Offset, class Index>
void take_sweep_values(const Device& device, const CsrRef<Value, Offset, Index>& a,
                       PlannedSweeps<Value, Offset, Index>& plan) {
  const SweepLayout<Offset, Index>& layout = plan.layout;
  const CanonicalValues<Value, Offset> value_at{a.values, layout.map.sources.data(),
                                                layout.map.source_offsets.data()};
  const Index* rows = layout.rows.data();
  const Offset* diagonal_sources = layout.diagonal_sources.data();
  const Count size = a.rows;
  const Count zero_from_end =
      tally(
          device, "riffle::gauss_seidel::check_diagonal", size,
          RIFFLE_LAMBDA(Count place) {
            return value_at(diagonal_sources[place]) == Value{} ? size - rows[place] : 0;
          })
          .highest;
  if (zero_from_end > 0)
    refuse("gauss_seidel: the diagonal of row ", size - zero_from_end + a.base, " is zero or absent");

  if (plan.diagonal.size() != size) {
    plan.values = {device, layout.pattern.nnz};
    plan.diagonal = {device, size};
  }
  Value* values = plan.values.data();
  Value* diagonal = plan.diagonal.data();
  const Offset* offsets = layout.offsets.data();
  const Offset* row_sources = layout.row_sources.data();
  for_each(
      device, "riffle::gauss_seidel::copy_diagonal", size,
      RIFFLE_LAMBDA(Count place) { diagonal[place] = value_at(diagonal_sources[place]); });
  for_each_entry(
      device, "riffle::gauss_seidel::copy_values", layout.pattern, EveryRow{},
      RIFFLE_LAMBDA(Entry<Offset, Index> entry) {
        const Offset source = row_sources[entry.row] + (entry.position - offsets[entry.row]);
        values[entry.position] = value_at(source < diagonal_sources[entry.row] ? source : source + 1);
      });
}

}  // namespace riffle::detail
