// The Galerkin product of multigrid: R A P, or P^T A P. Both have the bits of R (A P).
#pragma once

#include <optional>
#include <riffle/spgemm_plan.hpp>

namespace riffle {

/// Options of `galerkin` and `galerkin_plan`.
struct GalerkinOptions {
  /// As in SpgemmOptions, for each of the two products.
  std::optional<Count> workspace_bytes{};
};

namespace detail {

template <class Pattern>
void check_galerkin(const Pattern& r, Op op_r, const Pattern& a, const Pattern& p) {
  if (a.cols() != p.rows()) refuse("galerkin: a has ", a.cols(), " columns but p has ", p.rows(), " rows");
  if (op_r == Op::transpose && a.rows() != a.cols())
    refuse("galerkin: a must be square but is ", a.rows(), " by ", a.cols());
  if (op_r == Op::none && r.cols() != a.rows())
    refuse("galerkin: r has ", r.cols(), " columns but a has ", a.rows(), " rows");
}

template <class Exec, class Matrix>
Matrix galerkin(const Exec& exec, const Matrix& r, Op op_r, const Matrix& a, const Matrix& p,
                const GalerkinOptions& options) {
  check_galerkin(r, op_r, a, p);
  const Matrix ap = riffle::spgemm(exec, a, p, {.workspace_bytes = options.workspace_bytes});
  return riffle::spgemm(exec, r, ap, {.op_a = op_r, .workspace_bytes = options.workspace_bytes});
}

}  // namespace detail

/// r a p. Allocates and waits.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto galerkin(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& r,
              const CsrMatrix<Value, Offset, Index, Space>& a,
              const CsrMatrix<Value, Offset, Index, Space>& p, const GalerkinOptions& options = {}) {
  return detail::galerkin(exec, r, Op::none, a, p, options);
}

/// p^T a p, with no conjugation. Allocates and waits.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto galerkin(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
              const CsrMatrix<Value, Offset, Index, Space>& p, const GalerkinOptions& options = {}) {
  return detail::galerkin(exec, p, Op::transpose, a, p, options);
}

/// Refills a Galerkin product whose factors keep their patterns; all their values may change. It holds
/// a p. A run never allocates or waits, and must be ordered after the plan's previous run.
template <class Value, class Offset, class Index, class MemorySpace>
class GalerkinPlan {
 public:
  using Pattern = CsrPattern<Offset, Index, MemorySpace>;
  using Matrix = CsrMatrix<Value, Offset, Index, MemorySpace>;

  /// For Riffle's own use; programs call `galerkin_plan`.
  template <Executor Exec>
  GalerkinPlan(const Exec& exec, const Pattern& r, Op op_r, const Pattern& a, const Pattern& p,
               const GalerkinOptions& options)
      : op_r_(op_r),
        r_(r),
        a_(a),
        p_(p),
        ap_(exec, "galerkin", a, p, {.workspace_bytes = options.workspace_bytes}),
        ap_values_(detail::pooled_view<Value>(exec, ap_.nnz())),
        rap_(exec, "galerkin", r, ap_.pattern(), {.op_a = op_r, .workspace_bytes = options.workspace_bytes}) {
  }

  /// The coarse matrix's pattern. `CsrMatrix(plan.pattern(), values)` is that matrix.
  [[nodiscard]] const Pattern& pattern() const { return rap_.pattern(); }
  /// The number of entries in pattern().
  [[nodiscard]] Count nnz() const { return rap_.nnz(); }

  /// Overwrites `values`, which has nnz() elements, with those of r a p.
  template <Executor Exec, detail::ArrayView ValueView>
  void run(const Exec& exec, const Matrix& r, const Matrix& a, const Matrix& p, const ValueView& values) {
    check_form(Op::none);
    refill(exec, r, a, p, values);
  }

  /// The same for a plan of p^T a p.
  template <Executor Exec, detail::ArrayView ValueView>
  void run(const Exec& exec, const Matrix& a, const Matrix& p, const ValueView& values) {
    check_form(Op::transpose);
    refill(exec, p, a, p, values);
  }

  /// From now on takes these patterns, which must equal the planned ones, in their place. Waits.
  template <Executor Exec>
  void accept(const Exec& exec, const Pattern& r, const Pattern& a, const Pattern& p) {
    check_form(Op::none);
    replace(exec, r, a, p);
  }
  /// The same for a plan of p^T a p.
  template <Executor Exec>
  void accept(const Exec& exec, const Pattern& a, const Pattern& p) {
    check_form(Op::transpose);
    replace(exec, p, a, p);
  }

 private:
  void check_form(Op op_r) const {
    if (op_r != op_r_)
      detail::refuse("galerkin: the plan was made for ", op_r_ == Op::none ? "r, a and p" : "a and p alone");
  }

  template <class Exec, class ValueView>
  void refill(const Exec& exec, const Matrix& r, const Matrix& a, const Matrix& p, const ValueView& values) {
    a_.check("galerkin", "a", a);
    p_.check("galerkin", "p", p);
    r_.check("galerkin", "r", r);
    detail::check_apart("galerkin", values, a);
    detail::check_apart("galerkin", values, p);
    ap_.run(exec, a, p, ap_values_);
    rap_.run(exec, r, Matrix(ap_.pattern(), ap_values_), values);
  }

  template <class Exec>
  void replace(const Exec& exec, const Pattern& r, const Pattern& a, const Pattern& p) {
    a_.check_equal(exec, "galerkin", "a", a);
    p_.check_equal(exec, "galerkin", "p", p);
    r_.check_equal(exec, "galerkin", "r", r);
    ap_.accept(exec, a, p);
    rap_.accept(exec, r, ap_.pattern());
    r_.replace(r);
    a_.replace(a);
    p_.replace(p);
  }

  Op op_r_;
  detail::PlannedPattern<Offset, Index, MemorySpace> r_;
  detail::PlannedPattern<Offset, Index, MemorySpace> a_;
  detail::PlannedPattern<Offset, Index, MemorySpace> p_;
  SpgemmPlan<Value, Offset, Index, MemorySpace> ap_;
  Kokkos::View<Value*, MemorySpace> ap_values_;
  SpgemmPlan<Value, Offset, Index, MemorySpace> rap_;
};

/// A plan for r a p. Reads only the patterns. Allocates and waits.
template <Executor Exec, class Value, class Offset, class Index, class Space>
GalerkinPlan<Value, Offset, Index, Space> galerkin_plan(const Exec& exec,
                                                        const CsrMatrix<Value, Offset, Index, Space>& r,
                                                        const CsrMatrix<Value, Offset, Index, Space>& a,
                                                        const CsrMatrix<Value, Offset, Index, Space>& p,
                                                        const GalerkinOptions& options = {}) {
  detail::check_galerkin(r, Op::none, a, p);
  return {exec, r, Op::none, a, p, options};
}

/// A plan for p^T a p.
template <Executor Exec, class Value, class Offset, class Index, class Space>
GalerkinPlan<Value, Offset, Index, Space> galerkin_plan(const Exec& exec,
                                                        const CsrMatrix<Value, Offset, Index, Space>& a,
                                                        const CsrMatrix<Value, Offset, Index, Space>& p,
                                                        const GalerkinOptions& options = {}) {
  detail::check_galerkin(p, Op::transpose, a, p);
  return {exec, p, Op::transpose, a, p, options};
}

}  // namespace riffle
