// Repeated products of one sparse matrix with dense vectors.
#pragma once

#include <riffle/detail/planned_pattern.hpp>
#include <riffle/spmv.hpp>

namespace riffle {

/// A compact copy of op(a), whose products have the bits of `spmv`. It owns workspace, so the calls on one
/// plan must not overlap in time, and the plan must outlive the work that they queue on other instances.
template <class Exec, class Matrix>
class SpmvPlan {
  using Value = typename Matrix::value_type;

 public:
  /// Programs call `spmv_plan`.
  SpmvPlan(const Exec& exec, const Matrix& a, const SpmvPlanOptions& options)
      : pattern_(a.pattern()),
        shape_(a, options.op),
        planned_(detail::plan_spmv(detail::device_of(exec), a.template ref<Exec>(), options)) {}

  /// y = alpha op(a) x + beta y, with the values last copied. Never allocates or waits.
  template <detail::ArrayView XView, detail::ArrayView YView>
  void run(const Exec& exec, const XView& x, const YView& y,
           const Scaling<detail::ElementOf<YView>>& scaling = {}) {
    const auto vectors = detail::product_vectors<Exec, Value>("spmv", shape_, x, y);
    const auto update = detail::update_of(scaling);
    if constexpr (std::is_same_v<decltype(update.alpha), detail::KernelType<Value>>) {
      planned().run(detail::device_of(exec), vectors.x, update, vectors.y);
    } else {
      planned().run_wide(detail::device_of(exec), vectors.x, update, vectors.y);
    }
  }

  /// The same over raw arrays in the memory space of `exec`.
  template <class Scalar>
  void run(const Exec& exec, const Scalar* x, Scalar* y,
           const Scaling<std::type_identity_t<Scalar>>& scaling = {}) {
    run(exec, detail::wrap<Exec>("spmv", "x", x, shape_.cols),
        detail::wrap<Exec>("spmv", "y", y, shape_.rows), scaling);
  }

  /// Copies the values of `a`, which must have the planned pattern. Never allocates or waits.
  void update(const Exec& exec, const Matrix& a) {
    auto& plan = planned();
    pattern_.check("spmv", "a", a);
    plan.take_values(detail::device_of(exec), a.template ref<Exec>());
  }

  /// Makes the pattern of `a`, which must equal the planned one, the one that `update` takes. Waits.
  void accept(const Exec& exec, const typename Matrix::Pattern& a) {
    pattern_.check_equal(exec, "spmv", "a", a);
    pattern_.replace(a);
  }

  [[nodiscard]] SpmvPlanSummary summary() const { return planned().summary(); }

 private:
  [[nodiscard]] auto& planned() const {
    if (!planned_) detail::refuse("spmv: the plan has been moved from");
    return *planned_;
  }

  detail::PlannedPattern<typename Matrix::offset_type, typename Matrix::index_type,
                         typename Matrix::memory_space>
      pattern_;
  detail::OperatorShape shape_;
  decltype(detail::plan_spmv(detail::device_of(std::declval<Exec>()), typename Matrix::Ref{}, {})) planned_;
};

/// Analyses `a` and copies it, values included. May wait.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto spmv_plan(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
               const SpmvPlanOptions& options = {}) {
  return SpmvPlan<Exec, CsrMatrix<Value, Offset, Index, Space>>(exec, a, options);
}

}  // namespace riffle
