#pragma once

#include <riffle/detail/csr_ref.hpp>
#include <riffle/detail/dense_ref.hpp>

namespace riffle::detail {

/// For each entry (i, j): value = alpha (row i of g) . (row j of x) + beta value.
template <class ValueType, class OffsetType, class IndexType>
struct SampledProduct {
  using Value = ValueType;
  using Offset = OffsetType;
  using Index = IndexType;

  PatternRef<Offset, Index> pattern;
  DenseRef<const Value> g;
  DenseRef<const Value> x;
  bool conjugates_x;
  Update<Value> update;
  Value* values;
};

/// Does not allocate or wait.
template <class Device, class Value, class Offset, class Index>
void sddmm(const Device& device, const SampledProduct<Value, Offset, Index>& product);

}  // namespace riffle::detail
