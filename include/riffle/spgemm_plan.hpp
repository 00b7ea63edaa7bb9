// Plans that refill the values of a product whose factors keep their patterns.
#pragma once

#include <riffle/detail/mapped_pattern.hpp>
#include <riffle/detail/planned_pattern.hpp>
#include <riffle/spgemm.hpp>

namespace riffle {

/// Holds the result's pattern, the analysis and the workspace of op(a) op(b). A run has the bits of the
/// one-shot call, never allocates or waits, and must be ordered after the plan's previous run.
template <class Value, class Offset, class Index, class MemorySpace>
class SpgemmPlan {
 public:
  using Pattern = CsrPattern<Offset, Index, MemorySpace>;
  using Matrix = CsrMatrix<Value, Offset, Index, MemorySpace>;

  /// For Riffle's own use; programs call `spgemm_plan` or `masked_spgemm_plan`.
  template <Executor Exec>
  SpgemmPlan(const Exec& exec, const char* operation, const Pattern& a, const Pattern& b,
             const SpgemmOptions& options, const Pattern* mask = nullptr)
      : operation_(operation), a_(a), b_(b) {
    detail::PatternSink<Exec, Offset, Index> result(exec);
    state_ = detail::plan_spgemm<detail::KernelType<Value>>(
        detail::device_of(exec), detail::product_of<Exec>(operation, a, b, options, mask), result);
    pattern_ = result.pattern();
  }

  /// The product's pattern. `CsrMatrix(plan.pattern(), values)` is the product.
  [[nodiscard]] const Pattern& pattern() const { return pattern_; }
  /// The number of entries in pattern().
  [[nodiscard]] Count nnz() const { return pattern_.nnz(); }

  /// Overwrites `values`, which has nnz() elements, with those of alpha op(a) op(b).
  template <Executor Exec, detail::ArrayView ValueView>
  void run(const Exec& exec, Value alpha, const Matrix& a, const Matrix& b, const ValueView& values) {
    a_.check(operation_, "a", a);
    b_.check(operation_, "b", b);
    auto* sums = detail::values_to_fill<Exec, Value>(operation_, pattern_, values);
    detail::check_apart(operation_, values, a);
    detail::check_apart(operation_, values, b);
    const auto left = a.template ref<Exec>();
    const auto right = b.template ref<Exec>();
    detail::refill_spgemm(detail::device_of(exec), state_, left.pattern(), right.pattern(),
                          pattern_.template ref<Exec>(),
                          {left.values, right.values, detail::kernel_value(alpha), sums});
  }

  /// The same with an alpha of one.
  template <Executor Exec, detail::ArrayView ValueView>
  void run(const Exec& exec, const Matrix& a, const Matrix& b, const ValueView& values) {
    run(exec, Value(1), a, b, values);
  }

  /// From now on takes these patterns, which must equal the planned ones, in their place. Waits.
  template <Executor Exec>
  void accept(const Exec& exec, const Pattern& a, const Pattern& b) {
    a_.check_equal(exec, operation_, "a", a);
    b_.check_equal(exec, operation_, "b", b);
    a_.replace(a);
    b_.replace(b);
  }

 private:
  const char* operation_;
  detail::PlannedPattern<Offset, Index, MemorySpace> a_;
  detail::PlannedPattern<Offset, Index, MemorySpace> b_;
  detail::ProductState<detail::KernelType<Value>, detail::KernelType<Offset>, detail::KernelType<Index>>
      state_;
  Pattern pattern_;
};

/// As SpgemmPlan, for alpha op(a) op(b) + beta d. It also holds the product's values.
template <class Value, class Offset, class Index, class MemorySpace>
class SpgemmAddPlan {
 public:
  using Pattern = CsrPattern<Offset, Index, MemorySpace>;
  using Matrix = CsrMatrix<Value, Offset, Index, MemorySpace>;

  /// For Riffle's own use; programs call `spgemm_plan`.
  template <Executor Exec>
  SpgemmAddPlan(const Exec& exec, const Pattern& a, const Pattern& b, const Pattern& d,
                const SpgemmOptions& options)
      : d_(d),
        product_(exec, "spgemm", a, b, options),
        product_values_(detail::pooled_view<Value>(exec, product_.nnz())),
        sum_(exec, "spgemm", std::vector{product_.pattern(), d}) {}

  /// The result's pattern. `CsrMatrix(plan.pattern(), values)` is the result.
  [[nodiscard]] const Pattern& pattern() const { return sum_.pattern(); }
  /// The number of entries in pattern().
  [[nodiscard]] Count nnz() const { return sum_.nnz(); }

  /// Overwrites `values`, which has nnz() elements, with those of alpha op(a) op(b) + beta d.
  template <Executor Exec, detail::ArrayView ValueView>
  void run(const Exec& exec, Value alpha, const Matrix& a, const Matrix& b, Value beta, const Matrix& d,
           const ValueView& values) {
    d_.check("spgemm", "d", d);
    detail::check_apart("spgemm", values, a);
    detail::check_apart("spgemm", values, b);
    product_.run(exec, a, b, product_values_);
    sum_.run(exec, alpha, Matrix(product_.pattern(), product_values_), beta, d, values);
  }

  /// From now on takes these patterns, which must equal the planned ones, in their place. Waits.
  template <Executor Exec>
  void accept(const Exec& exec, const Pattern& a, const Pattern& b, const Pattern& d) {
    d_.check_equal(exec, "spgemm", "d", d);
    product_.accept(exec, a, b);
    sum_.accept(exec, product_.pattern(), d);
    d_.replace(d);
  }

 private:
  detail::PlannedPattern<Offset, Index, MemorySpace> d_;
  SpgemmPlan<Value, Offset, Index, MemorySpace> product_;
  Kokkos::View<Value*, MemorySpace> product_values_;
  AddPlan<Offset, Index, MemorySpace> sum_;
};

/// A plan for alpha op(a) op(b). Reads only the patterns. Allocates and waits.
template <Executor Exec, class Value, class Offset, class Index, class Space>
SpgemmPlan<Value, Offset, Index, Space> spgemm_plan(const Exec& exec,
                                                    const CsrMatrix<Value, Offset, Index, Space>& a,
                                                    const CsrMatrix<Value, Offset, Index, Space>& b,
                                                    const SpgemmOptions& options = {}) {
  return {exec, "spgemm", a, b, options};
}

/// A plan for alpha op(a) op(b) + beta d.
template <Executor Exec, class Value, class Offset, class Index, class Space>
SpgemmAddPlan<Value, Offset, Index, Space> spgemm_plan(const Exec& exec,
                                                       const CsrMatrix<Value, Offset, Index, Space>& a,
                                                       const CsrMatrix<Value, Offset, Index, Space>& b,
                                                       const CsrMatrix<Value, Offset, Index, Space>& d,
                                                       const SpgemmOptions& options = {}) {
  detail::check_addend(a, b, d, options);
  return {exec, a, b, d, options};
}

/// A plan for the entries of alpha op(a) op(b) that `mask` stores.
template <Executor Exec, class Value, class Offset, class Index, class Space>
SpgemmPlan<Value, Offset, Index, Space> masked_spgemm_plan(const Exec& exec,
                                                           const CsrMatrix<Value, Offset, Index, Space>& a,
                                                           const CsrMatrix<Value, Offset, Index, Space>& b,
                                                           const CsrPattern<Offset, Index, Space>& mask,
                                                           const SpgemmOptions& options = {}) {
  return {exec, "masked_spgemm", a, b, options, &mask};
}

}  // namespace riffle
