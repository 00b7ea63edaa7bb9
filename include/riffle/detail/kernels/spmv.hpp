#pragma once

#include <memory>
#include <riffle/detail/csr_ref.hpp>
#include <riffle/detail/dense_ref.hpp>
#include <riffle/spmv_layout.hpp>

namespace riffle::detail {

/// y = alpha op(a) x + beta y, for vectors of the right sizes that do not overlap.
template <class Device, class Value, class Offset, class Index, class Scalar>
void spmv(const Device& device, const CsrRef<Value, Offset, Index>& a, Op op, const Scalar* x,
          Update<Scalar> update, Scalar* y);

/// A copy of a matrix in one of the layouts. No call allocates or waits.
template <class Device, class Matrix, class Value>
class PlannedSpmv {
 public:
  PlannedSpmv() = default;
  PlannedSpmv(const PlannedSpmv&) = delete;
  PlannedSpmv& operator=(const PlannedSpmv&) = delete;
  virtual ~PlannedSpmv() = default;

  /// `a` has the planned pattern.
  virtual void take_values(const Device& device, const Matrix& a) = 0;
  virtual void run(const Device& device, const Value* x, Update<Value> update, Value* y) = 0;
  virtual void run_wide(const Device& device, const Wide<Value>* x, Update<Wide<Value>> update,
                        Wide<Value>* y) = 0;
  [[nodiscard]] virtual SpmvPlanSummary summary() const = 0;
};

/// May wait.
template <class Device, class Value, class Offset, class Index>
std::unique_ptr<PlannedSpmv<Device, CsrRef<Value, Offset, Index>, Value>> plan_spmv(
    const Device& device, const CsrRef<Value, Offset, Index>& a, const SpmvPlanOptions& options);

}  // namespace riffle::detail
