// Checks of the plain SpMV and of a plan in each layout, on every backend.
#pragma once

#include <riffle/spmv_plan.hpp>

#include "reference/spmv.hpp"
#include "support/support.hpp"

namespace riffle::test {

inline constexpr std::array layouts{SpmvLayout::rows, SpmvLayout::slices,
                                    SpmvLayout::slices_with_hot_columns};

template <class Offset = int, class Index = int, class Value, class Scalar>
void check_product(const Csr<Value>& a, const std::vector<Scalar>& x, const std::vector<Scalar>& y,
                   const ProductOptions<Scalar>& options, const std::vector<Scalar>& expected,
                   IndexBase base = IndexBase::zero, Size size = Size::small) {
  for_each_backend(size, [&](const auto& exec) {
    const auto matrix = upload<Offset, Index>(exec, a, base);
    const auto input = upload(exec, x);
    const auto plain = upload(exec, y);
    spmv(exec, matrix, input, plain, options);
    REQUIRE_SAME_BITS(download(exec, plain), expected);
    for (const SpmvLayout layout : layouts) {
      INFO("layout " << static_cast<int>(layout));
      const auto planned = upload(exec, y);
      spmv_plan(exec, matrix, {options.op, layout}).run(exec, input, planned, {options.alpha, options.beta});
      REQUIRE_SAME_BITS(download(exec, planned), expected);
    }
  });
}

template <class Offset = int, class Index = int, class Vectors = void, class Value>
void check_against_reference(Random& random, const Csr<Value>& a, Op op = Op::none, Size size = Size::small) {
  using Scalar = std::conditional_t<std::is_void_v<Vectors>, Value, Vectors>;
  Csr<Value> applied = transposes(op) ? reference::transposed(a) : a;
  if (conjugates(op)) applied = reference::conjugated(applied);
  const auto x = random_values<Scalar>(random, applied.cols);
  const auto y = random_values<Scalar>(random, applied.rows);
  const auto alpha = random_value<Scalar>(random);
  const Scalar beta = below(random, 2) == 0 ? Scalar(0) : random_value<Scalar>(random);
  check_product<Offset, Index>(a, x, y, {alpha, beta, op}, reference::spmv(applied, x, y, alpha, beta),
                               static_cast<IndexBase>(below(random, 2)), size);
}

}  // namespace riffle::test
