#pragma once

#include <riffle/spgemm_plan.hpp>

#include "reference/spgemm.hpp"
#include "support/support.hpp"

namespace riffle::test {

/// By default, with no optional workspace, and by segmented merge: together they reach every accumulator.
inline const std::array<SpgemmOptions, 3> every_path{
    {{}, {.workspace_bytes = 0}, {.method = SpgemmMethod::segmented_merge}}};

template <class Exec, class Plan, class... Inputs>
auto refilled(const Exec& exec, Plan& plan, const Inputs&... inputs) {
  using Value = typename Plan::Matrix::value_type;
  const auto values = upload(exec, std::vector<Value>(plan.nnz(), Value(77)));
  plan.run(exec, inputs..., values);
  return download(exec, CsrMatrix(plan.pattern(), values));
}

/// The one-shot product and a plan, on every path and backend.
template <class Offset = std::int32_t, class Index = std::int32_t, class Value>
void check_product(const Csr<Value>& a, const Csr<Value>& b, const Csr<Value>& expected,
                   Size size = Size::small, IndexBase a_base = IndexBase::zero,
                   IndexBase b_base = IndexBase::zero) {
  for_each_backend(size, [&](const auto& exec) {
    const auto left = upload<Offset, Index>(exec, a, a_base);
    const auto right = upload<Offset, Index>(exec, b, b_base);
    for (const SpgemmOptions& options : every_path) {
      INFO("path " << &options - every_path.data());
      const auto c = spgemm(exec, left, right, options);
      REQUIRE(c.base() == a_base);
      REQUIRE_SAME_BITS(download(exec, c), expected);
      auto plan = spgemm_plan(exec, left, right, options);
      REQUIRE_SAME_BITS(refilled(exec, plan, left, right), expected);
    }
    REQUIRE_SAME_BITS(download(exec, left), a);
  });
}

}  // namespace riffle::test
