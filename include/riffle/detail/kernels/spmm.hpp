#pragma once

#include <memory>
#include <riffle/detail/csr_ref.hpp>
#include <riffle/detail/dense_ref.hpp>

namespace riffle::detail {

/// y = alpha op(a) x + beta y, for dense matrices of the right shapes that do not overlap.
template <class Device, class Value, class Offset, class Index>
void spmm(const Device& device, const CsrRef<Value, Offset, Index>& a, Op op, const DenseRef<const Value>& x,
          Update<Value> update, const DenseRef<Value>& y);

/// A copy of op(a) with its workspace. No call allocates or waits.
template <class Device, class Matrix, class Value>
class PlannedSpmm {
 public:
  PlannedSpmm() = default;
  PlannedSpmm(const PlannedSpmm&) = delete;
  PlannedSpmm& operator=(const PlannedSpmm&) = delete;
  virtual ~PlannedSpmm() = default;

  virtual void take_values(const Device& device, const Matrix& a) = 0;
  virtual void run(const Device& device, const DenseRef<const Value>& x, Update<Value> update,
                   const DenseRef<Value>& y) = 0;
};

/// May wait.
template <class Device, class Value, class Offset, class Index>
std::unique_ptr<PlannedSpmm<Device, CsrRef<Value, Offset, Index>, Value>> plan_spmm(
    const Device& device, const CsrRef<Value, Offset, Index>& a, Op op);

}  // namespace riffle::detail
