// From a product's inputs, which may be unsorted, transposed or conjugated, to canonical factors.
#pragma once

#include <riffle/detail/kernels/transpose.hpp>

#include "primitives/for_each.hpp"
#include "spgemm/budget.hpp"

namespace riffle::detail {

template <class Offset, class Index>
void check_shapes(const Product<Offset, Index>& product) {
  const bool flips_a = transposes(product.options.op_a);
  const bool flips_b = transposes(product.options.op_b);
  const Count inner_a = flips_a ? product.a.rows : product.a.cols;
  const Count inner_b = flips_b ? product.b.cols : product.b.rows;
  if (inner_a != inner_b) {
    refuse(product.operation, flips_a ? ": a transposed has " : ": a has ", inner_a, " columns but ",
           flips_b ? "b transposed has " : "b has ", inner_b, " rows");
  }
  const Count rows = flips_a ? product.a.cols : product.a.rows;
  const Count cols = flips_b ? product.b.rows : product.b.cols;
  if (product.mask != nullptr && (product.mask->rows != rows || product.mask->cols != cols)) {
    refuse(product.operation, ": the product is ", rows, " by ", cols, " but mask is ", product.mask->rows,
           " by ", product.mask->cols);
  }
}

template <class Device, class Offset, class Index>
FactorMap<Offset, Index> map_factor(const Device& device, const PatternRef<Offset, Index>& input, Op op) {
  if (transposes(op)) return {op, transpose_map(device, input)};
  if (!input.facts.canonical) return {op, canonical_map(device, input)};
  return {op, {}};
}

/// Checks the shapes, and fills the maps of the two inputs.
template <class Device, class Offset, class Index>
Factors<Offset, Index> map_factors(const Device& device, const Product<Offset, Index>& product,
                                   Budget& budget, FactorMap<Offset, Index>& a, FactorMap<Offset, Index>& b) {
  check_shapes(product);
  a = map_factor(device, product.a, product.options.op_a);
  b = map_factor(device, product.b, product.options.op_b);
  for (const EntryMap<Offset, Index>* map : {&a.map, &b.map}) {
    budget.charge(map->columns.size() * Count{sizeof(Index)} +
                  (map->offsets.size() + map->sources.size() + map->source_offsets.size()) *
                      Count{sizeof(Offset)});
  }
  return {a.pattern(product.a), b.pattern(product.b)};
}

/// Room for a factor's values, if the input's do not serve as they are.
template <class Value, class Device, class Offset, class Index>
Buffer<Value> value_copy(const Device& device, const FactorMap<Offset, Index>& factor, Count nnz,
                         Budget& budget) {
  if (!factor.reorders() && !(is_complex<Value> && conjugates(factor.op))) return {};
  budget.charge(nnz * Count{sizeof(Value)});
  return {device, nnz};
}

template <class Device, class Value, class Offset, class Index>
const Value* factor_values(const Device& device, const FactorMap<Offset, Index>& factor, const Value* input,
                           const Buffer<Value>& room) {
  Value* values = room.data();
  if (values == nullptr) return input;
  if (factor.reorders()) {
    apply_map(device, factor.map, input, values, factor.op);
  } else {
    for_each(
        device, "riffle::spgemm::conjugate", room.size(),
        RIFFLE_LAMBDA(Count i) { values[i] = conjugate(input[i]); });
  }
  return values;
}

}  // namespace riffle::detail
