// A plan's own copy of op(a), in CSR.
#pragma once

#include <riffle/detail/dense_ref.hpp>
#include <riffle/detail/kernels/transpose.hpp>

#include "primitives/for_each.hpp"

namespace riffle::detail {

template <class Value, class Offset, class Index>
class StoredMatrix {
 public:
  /// Copies the pattern, and leaves the values to `take_values`. Waits if `op` transposes.
  template <class Device>
  StoredMatrix(const Device& device, const PatternRef<Offset, Index>& a, Op op) : op_(op) {
    if (transposes(op)) {
      map_ = transpose_map(device, a);
    } else {
      map_.offsets = Buffer<Offset>(device, a.rows + 1);
      map_.columns = Buffer<Index>(device, a.nnz);
      copy_pattern(device, a, map_.offsets.data(), map_.columns.data());
      map_.pattern = a;
      map_.pattern.offsets = map_.offsets.data();
      map_.pattern.columns = map_.columns.data();
    }
    values_ = Buffer<Value>(device, map_.pattern.nnz);
  }

  /// Does not allocate or wait.
  template <class Device>
  void take_values(const Device& device, const Value* from) {
    Value* to = values_.data();
    if (transposes(op_)) return apply_map(device, map_, from, to, op_);
    const bool conjugated = conjugates(op_);
    for_each(
        device, "riffle::copy_values", values_.size(),
        RIFFLE_LAMBDA(Count entry) { to[entry] = as_factor<Value>(from[entry], conjugated); });
  }

  [[nodiscard]] CsrRef<Value, Offset, Index> ref() const { return {map_.pattern, values_.data()}; }

 private:
  Op op_;
  EntryMap<Offset, Index> map_;
  Buffer<Value> values_;
};

}  // namespace riffle::detail
