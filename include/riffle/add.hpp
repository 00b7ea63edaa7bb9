// Sums of sparse matrices.
//
// The result has every entry that any term stores, even where the values cancel, and the first term's
// index base. Each term is made canonical and scaled, and then the terms are added left to right from +0.
#pragma once

#include <array>
#include <riffle/detail/add_arguments.hpp>
#include <riffle/detail/mapped_pattern.hpp>

namespace riffle {

/// alpha a + beta b. Allocates from the pool and waits. Given `into(...)` as a last argument, fills the
/// caller's arrays, which need `add_nnz` entries.
template <Executor Exec, class Value, class Offset, class Index, class Space, class... Storage>
auto add(const Exec& exec, std::type_identity_t<Value> alpha, const CsrMatrix<Value, Offset, Index, Space>& a,
         std::type_identity_t<Value> beta, const CsrMatrix<Value, Offset, Index, Space>& b,
         const Storage&... storage) {
  const std::array terms{detail::scaled_csr<Exec>(alpha, a), detail::scaled_csr<Exec>(beta, b)};
  (detail::check_storage_apart("add", storage, a), ...);
  (detail::check_storage_apart("add", storage, b), ...);
  return detail::add_terms<Value, Offset, Index>(exec, "add", terms, storage...);
}

/// a + b, in the same two forms.
template <Executor Exec, class Value, class Offset, class Index, class Space, class... Storage>
auto add(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
         const CsrMatrix<Value, Offset, Index, Space>& b, const Storage&... storage) {
  return add(exec, Value(1), a, Value(1), b, storage...);
}

/// factors[0] terms[0] + factors[1] terms[1] + ..., in the same two forms.
template <Executor Exec, class Value, class Offset, class Index, class Space, class... Storage>
auto sum(const Exec& exec, const std::vector<std::type_identity_t<Value>>& factors,
         const std::vector<CsrMatrix<Value, Offset, Index, Space>>& terms, const Storage&... storage) {
  detail::check_factors(factors.size(), terms.size());
  std::vector<decltype(detail::scaled_csr<Exec>(factors[0], terms[0]))> scaled;
  for (std::size_t term = 0; term < terms.size(); ++term) {
    (detail::check_storage_apart("sum", storage, terms[term]), ...);
    scaled.push_back(detail::scaled_csr<Exec>(factors[term], terms[term]));
  }
  return detail::add_terms<Value, Offset, Index>(exec, "sum", scaled, storage...);
}

/// terms[0] + terms[1] + ..., in the same two forms.
template <Executor Exec, class Value, class Offset, class Index, class Space, class... Storage>
auto sum(const Exec& exec, const std::vector<CsrMatrix<Value, Offset, Index, Space>>& terms,
         const Storage&... storage) {
  return sum(exec, std::vector<Value>(terms.size(), Value(1)), terms, storage...);
}

/// The number of entries in a + b. Waits.
template <Executor Exec, class Offset, class Index, class Space>
Count add_nnz(const Exec& exec, const CsrPattern<Offset, Index, Space>& a,
              const CsrPattern<Offset, Index, Space>& b) {
  const std::array terms{a.template ref<Exec>(), b.template ref<Exec>()};
  return detail::add_nnz(detail::device_of(exec), "add", detail::const_span(terms));
}

/// The number of entries in the sum of matrices or patterns. Waits.
template <Executor Exec, class Term>
Count sum_nnz(const Exec& exec, const std::vector<Term>& terms) {
  return detail::add_nnz(detail::device_of(exec), "sum",
                         detail::const_span(detail::pattern_refs<Exec>(terms)));
}

/// Refills the values of a sum whose terms keep their patterns. One plan serves every value type.
template <class Offset, class Index, class MemorySpace>
class AddPlan {
 public:
  using Pattern = CsrPattern<Offset, Index, MemorySpace>;

  /// For Riffle's own use; programs call `add_plan` or `sum_plan`.
  template <Executor Exec, class Term>
  AddPlan(const Exec& exec, const char* operation, const std::vector<Term>& terms)
      : operation_(operation), terms_(terms.begin(), terms.end()) {
    detail::PatternSink<Exec, Offset, Index> result(exec);
    layouts_ = detail::plan_add(detail::device_of(exec), operation,
                                detail::const_span(detail::pattern_refs<Exec>(terms)), result);
    pattern_ = result.pattern();
  }
  /// Takes over the other plan, which must not run again.
  AddPlan(AddPlan&&) noexcept = default;
  /// The same, by assignment.
  AddPlan& operator=(AddPlan&&) noexcept = default;
  ~AddPlan() = default;

  /// The sum's pattern. `CsrMatrix(plan.pattern(), values)` is the sum.
  [[nodiscard]] const Pattern& pattern() const { return pattern_; }
  /// The number of entries in pattern().
  [[nodiscard]] Count nnz() const { return pattern_.nnz(); }

  /// Overwrites `values`, which has nnz() elements, with those of alpha a + beta b. Does not allocate or
  /// wait.
  template <Executor Exec, class Value, detail::ArrayView ValueView>
  void run(const Exec& exec, std::type_identity_t<Value> alpha,
           const CsrMatrix<Value, Offset, Index, MemorySpace>& a, std::type_identity_t<Value> beta,
           const CsrMatrix<Value, Offset, Index, MemorySpace>& b, const ValueView& values) const {
    refill(exec, std::array{alpha, beta}, std::array{a, b}, values);
  }

  /// The same for factors[0] terms[0] + factors[1] terms[1] + ...
  template <Executor Exec, class Value, detail::ArrayView ValueView>
  void run(const Exec& exec, const std::vector<std::type_identity_t<Value>>& factors,
           const std::vector<CsrMatrix<Value, Offset, Index, MemorySpace>>& terms,
           const ValueView& values) const {
    detail::check_factors(factors.size(), terms.size());
    refill(exec, factors, terms, values);
  }

  /// From now on takes these patterns, which must equal the planned ones, in their place. Waits.
  template <Executor Exec, class Term>
  void accept(const Exec& exec, const std::vector<Term>& terms) {
    check_count(terms.size());
    for (std::size_t term = 0; term < terms.size(); ++term) {
      terms_[term].check_equal(exec, operation_, name_of(term), terms[term]);
    }
    for (std::size_t term = 0; term < terms.size(); ++term) terms_[term].replace(terms[term]);
  }
  /// The same for a plan of two terms.
  template <Executor Exec>
  void accept(const Exec& exec, const Pattern& a, const Pattern& b) {
    accept(exec, std::vector{a, b});
  }

 private:
  [[nodiscard]] const char* name_of(std::size_t term) const {
    return terms_.size() != 2 ? "a term" : term == 0 ? "a" : "b";
  }

  void check_count(std::size_t count) const {
    if (count != terms_.size() || count == 0) {
      detail::refuse(operation_, ": the plan was made for ", terms_.size(), " terms but was given ", count);
    }
  }

  template <class Exec, class Factors, class Terms, class ValueView>
  void refill(const Exec& exec, const Factors& factors, const Terms& terms, const ValueView& values) const {
    using Value = typename Factors::value_type;
    check_count(terms.size());
    auto* sums = detail::values_to_fill<Exec, Value>(operation_, pattern_, values);
    for (std::size_t term = 0; term < terms.size(); ++term) {
      terms_[term].check(operation_, name_of(term), terms[term]);
      detail::check_apart(operation_, values, terms[term]);
    }

    detail::TermBatch<detail::KernelType<Value>, detail::KernelType<Offset>> batch{};
    for (std::size_t term = 0; term < terms.size(); ++term) {
      const auto& layout = layouts_[term];
      batch.terms[batch.count++] = {detail::kernel_value(factors[term]),
                                    terms[term].template ref<Exec>().values, layout.presence.data(),
                                    layout.map.sources.data(), layout.map.source_offsets.data()};
      if (batch.count == batch.capacity || term + 1 == terms.size()) {
        detail::refill_sum(detail::device_of(exec), batch, nnz(), sums);
        batch.count = 0;
        batch.continues = true;
      }
    }
  }

  const char* operation_;
  std::vector<detail::PlannedPattern<Offset, Index, MemorySpace>> terms_;
  std::vector<detail::TermLayout<detail::KernelType<Offset>, detail::KernelType<Index>>> layouts_;
  Pattern pattern_;
};

/// A plan for alpha a + beta b. Allocates and waits.
template <Executor Exec, class Offset, class Index, class Space>
AddPlan<Offset, Index, Space> add_plan(const Exec& exec, const CsrPattern<Offset, Index, Space>& a,
                                       const CsrPattern<Offset, Index, Space>& b) {
  return {exec, "add", std::vector{a, b}};
}

/// A plan for the sum of matrices or patterns. Allocates and waits.
template <Executor Exec, class Term>
AddPlan<typename Term::offset_type, typename Term::index_type, typename Term::memory_space> sum_plan(
    const Exec& exec, const std::vector<Term>& terms) {
  return {exec, "sum", terms};
}

}  // namespace riffle
