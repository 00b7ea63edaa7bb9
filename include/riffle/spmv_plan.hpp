// Repeated products of one sparse matrix with dense vectors.
#pragma once

#include <riffle/detail/copying_plan.hpp>
#include <riffle/spmv.hpp>

namespace riffle {

/// A compact copy of op(a), whose products have the bits of `spmv`. It owns workspace, so the calls on one
/// plan must not overlap in time, and the plan must outlive the work that they queue on other instances.
/// `update(exec, a)` copies new values, and `accept(exec, a)` takes an equal pattern that was built
/// separately.
template <class Exec, class Matrix>
class SpmvPlan
    : public detail::CopyingPlan<Exec, Matrix,
                                 detail::PlannedSpmv<detail::DeviceOf<Exec>, typename Matrix::Ref,
                                                     detail::KernelType<typename Matrix::value_type>>> {
  using Value = typename Matrix::value_type;

 public:
  /// Programs call `spmv_plan`.
  SpmvPlan(const Exec& exec, const Matrix& a, const SpmvPlanOptions& options)
      : SpmvPlan::CopyingPlan("spmv", a,
                              detail::plan_spmv(detail::device_of(exec), a.template ref<Exec>(), options)),
        shape_(a, options.op) {}

  /// y = alpha op(a) x + beta y, with the values last copied. Never allocates or waits.
  template <detail::ArrayView XView, detail::ArrayView YView>
  void run(const Exec& exec, const XView& x, const YView& y,
           const Scaling<detail::ElementOf<YView>>& scaling = {}) {
    const auto vectors = detail::product_vectors<Exec, Value>("spmv", shape_, x, y);
    const auto update = detail::update_of(scaling);
    if constexpr (std::is_same_v<decltype(update.alpha), detail::KernelType<Value>>) {
      this->planned().run(detail::device_of(exec), vectors.x, update, vectors.y);
    } else {
      this->planned().run_wide(detail::device_of(exec), vectors.x, update, vectors.y);
    }
  }

  /// The same over raw arrays in the memory space of `exec`.
  template <class Scalar>
  void run(const Exec& exec, const Scalar* x, Scalar* y,
           const Scaling<std::type_identity_t<Scalar>>& scaling = {}) {
    run(exec, detail::wrap<Exec>("spmv", "x", x, shape_.cols),
        detail::wrap<Exec>("spmv", "y", y, shape_.rows), scaling);
  }

  /// The layout that the plan chose, and its size.
  [[nodiscard]] SpmvPlanSummary summary() const { return this->planned().summary(); }

 private:
  detail::OperatorShape shape_;
};

/// Analyses `a` and copies it, values included. May wait.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto spmv_plan(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
               const SpmvPlanOptions& options = {}) {
  return SpmvPlan<Exec, CsrMatrix<Value, Offset, Index, Space>>(exec, a, options);
}

}  // namespace riffle
