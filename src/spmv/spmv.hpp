// The one-shot SpMV, and the plan that chooses among the layouts.
#pragma once

#include <optional>
#include <riffle/detail/kernels/spmv.hpp>

#include "spmv/multiply_rows.hpp"
#include "spmv/sliced_matrix.hpp"
#include "spmv/stored_matrix.hpp"
#include "transpose/sum_columns.hpp"

namespace riffle::detail {

template <class Value, class Scalar>
struct ScaledByRow {
  const Value* factors;
  bool conjugated;
  const Scalar* x;

  RIFFLE_INLINE auto operator()(Count row) const {
    return [this, factor = x[row]](Count entry) {
      return as_factor<Scalar>(factors[entry], conjugated) * factor;
    };
  }
  [[nodiscard]] RIFFLE_INLINE const Value* values() const { return factors; }
  template <class Team>
  RIFFLE_INLINE void prefetch_row(const Team& team, Count row) const {
    team.prefetch(x + row);
  }
};

template <class Scalar>
struct UpdateElement {
  Update<Scalar> update;
  Scalar* y;

  RIFFLE_INLINE void operator()(Count element, Scalar sum) const { update(y + element, sum); }
};

template <class Device, class Value, class Offset, class Index, class Scalar>
void spmv(const Device& device, const CsrRef<Value, Offset, Index>& a, Op op, const Scalar* x,
          Update<Scalar> update, Scalar* y) {
  if (transposes(op)) {
    if (sum_columns(device, a.pattern(), ScaledByRow<Value, Scalar>{a.values, conjugates(op), x},
                    UpdateElement<Scalar>{update, y}))
      return;
    WorkspaceCsr<Device, Value, Offset, Index> transposed(device);
    transpose(device, a, op, transposed);
    return spmv(device, transposed.ref(), Op::none, x, update, y);
  }
  multiply_rows(device, divide_rows<Scalar>(device, a, Tenure::one_call),
                vector_product(a, op, x, update, y));
}

template <class Device, class Value, class Offset, class Index>
class ChosenSpmv final : public PlannedSpmv<Device, CsrRef<Value, Offset, Index>, Value> {
  using Matrix = CsrRef<Value, Offset, Index>;

 public:
  ChosenSpmv(const Device& device, const Matrix& a, const SpmvPlanOptions& options) {
    const bool automatic = options.layout == SpmvLayout::automatic;
    if (transposes(options.op)) csr_.emplace(device, a, options.op);
    const Matrix applied = csr_ ? csr_->ref() : a;
    if (automatic ? rows_are_quicker(applied) : options.layout == SpmvLayout::rows) {
      if (!csr_) csr_.emplace(device, a, options.op);
      rows_ = divide_rows<Wide<Value>>(device, applied, Tenure::plan);
    } else {
      slices_.emplace(device, applied, SpmvPlanOptions{csr_ ? Op::none : options.op, options.layout});
    }
    take_values(device, a);
  }

  void take_values(const Device& device, const Matrix& a) override {
    if (csr_) csr_->take_values(device, a.values);
    if (slices_) slices_->take_values(device, csr_ ? csr_->ref() : a);
  }

  void run(const Device& device, const Value* x, Update<Value> update, Value* y) override {
    multiply(device, x, update, y);
  }
  void run_wide(const Device& device, const Wide<Value>* x, Update<Wide<Value>> update,
                Wide<Value>* y) override {
    multiply(device, x, update, y);
  }

  [[nodiscard]] SpmvPlanSummary summary() const override {
    if (slices_) return slices_->summary();
    const Matrix a = csr_->ref();
    return {SpmvLayout::rows,
            (a.rows + 1) * Count{sizeof(Offset)} + a.nnz * Count{sizeof(Index) + sizeof(Value)}, 0};
  }

 private:
  static bool rows_are_quicker(const Matrix& a) {
    using Tuning = typename Device::Tuning::Spmv;
    if constexpr (has_one_lane<Device>) {
      return columns_are_scattered(a, Tuning::widest_sliced(a.rows, a.nnz));
    } else {
      return !Tuning::slices_pay(a.rows, a.nnz, a.facts.longest_row);
    }
  }

  template <class Scalar>
  void multiply(const Device& device, const Scalar* x, Update<Scalar> update, Scalar* y) {
    if (slices_) return slices_->multiply(device, x, update, y);
    multiply_rows(device, *rows_, vector_product(csr_->ref(), Op::none, x, update, y));
  }

  /// What `rows_` multiplies, or the transpose through which new values reach `slices_`.
  std::optional<StoredMatrix<Value, Offset, Index>> csr_;
  std::optional<VectorDivision> rows_;
  std::optional<SlicedMatrix<Device, Value, Offset, Index>> slices_;
};

template <class Device, class Value, class Offset, class Index>
std::unique_ptr<PlannedSpmv<Device, CsrRef<Value, Offset, Index>, Value>> plan_spmv(
    const Device& device, const CsrRef<Value, Offset, Index>& a, const SpmvPlanOptions& options) {
  return std::make_unique<ChosenSpmv<Device, Value, Offset, Index>>(device, a, options);
}

}  // namespace riffle::detail
