// The other forms of the product: transposes, scaling, masks, plans, sizes and the Galerkin product.
#include <riffle/galerkin.hpp>

#include "spgemm/check_product.hpp"

namespace riffle::test {

TEST_CASE("spgemm: transposes, conjugates and alpha", "[spgemm]") {
  Random random(11);
  for_each_type([&]<class Value, class Offset, class Index>() {
    constexpr std::array ops{Op::none, Op::transpose, Op::conjugate, Op::conjugate_transpose};
    for (int round = 0; round < 4; ++round) {
      SpgemmOptions options = every_path[round % 3];
      options.op_a = ops[round];
      options.op_b = ops[(round + 1 + below(random, 2)) % 4];
      const auto a = transposes(options.op_a) ? random_matrix<Value>(random, 50, 30, 6)
                                              : random_matrix<Value>(random, 30, 50, 9);
      const auto b = transposes(options.op_b) ? random_matrix<Value>(random, 70, 50, 6)
                                              : random_matrix<Value>(random, 50, 70, 9);
      const auto alpha = random_value<Value>(random);
      const auto expected =
          reference::product(reference::applied(options.op_a, a), reference::applied(options.op_b, b), alpha);
      for_each_backend([&](const auto& exec) {
        const auto left = upload<Offset, Index>(exec, a, IndexBase::one);
        const auto right = upload<Offset, Index>(exec, b);
        REQUIRE_SAME_BITS(download(exec, spgemm(exec, alpha, left, right, options)), expected);
        auto plan = spgemm_plan(exec, left, right, options);
        REQUIRE_SAME_BITS(refilled(exec, plan, alpha, left, right), expected);
      });
    }
  });
}

TEST_CASE("spgemm: beta's term comes last", "[spgemm]") {
  const Csr<double> a{1, 2, {0, 2}, {0, 1}, {1, 1}};
  const Csr<double> b{2, 3, {0, 2, 3}, {0, 1, 0}, {0x1p53, 5, -0x1p53}};
  const Csr<double> d{1, 3, {0, 2}, {2, 0}, {7, 1}};
  const Csr<double> expected{1, 3, {0, 3}, {0, 1, 2}, {0.5, 10, 3.5}};
  for_each_backend([&](const auto& exec) {
    const auto left = upload(exec, a);
    const auto right = upload(exec, b);
    const auto addend = upload(exec, d);
    REQUIRE_SAME_BITS(download(exec, spgemm(exec, 2, left, right, 0.5, addend)), expected);
    auto plan = spgemm_plan(exec, left, right, addend);
    const auto twin = upload(exec, d);
    CHECK_THROWS_WITH(refilled(exec, plan, 2, left, right, 0.5, twin),
                      ContainsSubstring("d does not have the pattern"));
    plan.accept(exec, left, right, twin);
    REQUIRE_SAME_BITS(refilled(exec, plan, 2, left, right, 0.5, twin), expected);
    CHECK_THROWS_WITH(spgemm(exec, 2, left, right, 0.5, left),
                      "spgemm: the product is 1 by 3 but d is 1 by 2");
  });
}

TEST_CASE("spgemm: a mask selects entries and keeps their bits", "[spgemm]") {
  Random random(12);
  for_each_type([&]<class Value, class Offset, class Index>() {
    for (int round = 0; round < 6; ++round) {
      const Count cols = std::array<Count, 3>{80, 2500, 3000000}[round % 3];
      const auto a = random_matrix<Value>(random, 40, 60, 8);
      const auto b = random_matrix<Value>(random, 60, cols, round < 3 ? 4 : 70);
      const auto full = reference::product(a, b);
      const auto mask = matrix_from<Value>(
          random, 40, cols, [&](Count row) { return row == 7 ? 1500 : below(random, 12); },
          [&](Count row) {
            const Count length = full.offsets[row + 1] - full.offsets[row];
            return length == 0 || below(random, 2) == 0
                       ? below(random, cols)
                       : full.columns[full.offsets[row] + below(random, length)];
          });
      const auto expected = reference::under_mask(full, mask);
      for_each_backend([&](const auto& exec) {
        const auto left = upload<Offset, Index>(exec, a, static_cast<IndexBase>(round % 2));
        const auto right = upload<Offset, Index>(exec, b, static_cast<IndexBase>(round / 3));
        const auto where = upload<Offset, Index>(exec, mask, IndexBase::one);
        REQUIRE_SAME_BITS(download(exec, masked_spgemm(exec, left, right, where)), expected);
        auto plan = masked_spgemm_plan(exec, left, right, where, {.workspace_bytes = 0});
        REQUIRE_SAME_BITS(refilled(exec, plan, left, right), expected);
      });
    }
  });
}

TEST_CASE("spgemm: the pattern, its size and the caller's storage", "[spgemm]") {
  Random random(13);
  const auto a = random_matrix<double>(random, 120, 120, 9);
  const auto expected = reference::product(a, a);
  for_each_backend([&](const auto& exec) {
    const auto matrix = upload(exec, a);
    const auto values = upload(exec, std::vector<double>(expected.nnz(), 9));
    for (const SpgemmOptions& options : every_path) {
      REQUIRE(spgemm_nnz(exec, matrix, matrix, options) == expected.nnz());
      const auto pattern = download(exec, CsrMatrix(spgemm_pattern(exec, matrix, matrix, options), values));
      REQUIRE_SAME_BITS(pattern.offsets, expected.offsets);
      REQUIRE_SAME_BITS(pattern.columns, expected.columns);
    }
    const std::vector<int> untouched(a.rows + 1, -5);
    const auto offsets = upload(exec, untouched);
    const auto too_few = upload(exec, std::vector<int>(expected.nnz() - 1));
    CHECK_THROWS_WITH(spgemm(exec, matrix, matrix, into(offsets, too_few, values)),
                      ContainsSubstring("but its storage has"));
    CHECK(download(exec, offsets) == untouched);
    const auto c = spgemm(exec, matrix, matrix,
                          into(offsets, upload(exec, std::vector<int>(expected.nnz() + 3, -1)), values));
    CHECK(c.values().data() == values.data());
    REQUIRE_SAME_BITS(download(exec, c), expected);
    CHECK_THROWS_WITH(spgemm(exec, c, c, into(offsets, too_few, values)),
                      "spgemm: an output array overlaps an input");
  });
}

TEST_CASE("spgemm: the estimate counts products exactly and entries closely", "[spgemm]") {
  Random random(14);
  const auto a = reference::canonical(random_matrix<double>(random, 1500, 1500, 12));
  Count products = 0;
  for (const Count inner : a.columns) products += a.offsets[inner + 1] - a.offsets[inner];
  const Count nnz = reference::product(a, a).nnz();
  std::optional<Count> first;
  for_each_backend([&](const auto& exec) {
    const auto matrix = upload(exec, a);
    const SpgemmEstimate estimate = spgemm_estimate(exec, matrix, matrix);
    CHECK(estimate.products == products);
    CHECK(std::abs(estimate.nnz - nnz) < nnz / 20);
    CHECK(estimate.nnz == first.value_or(estimate.nnz));
    first = estimate.nnz;
    const auto line = upload(exec, tridiagonal(4));
    CHECK(spgemm_estimate(exec, line, line).nnz == 14);
  });
}

TEST_CASE("spgemm: bad shapes and strangers are refused", "[spgemm]") {
  for_each_backend([](const auto& exec) {
    const Csr<double> identity{2, 2, {0, 1, 2}, {0, 1}, {1, 1}};
    const auto a = upload(exec, identity);
    const auto swap = upload(exec, Csr<double>{2, 2, {0, 1, 2}, {1, 0}, {1, 1}});
    const auto three = upload(exec, tridiagonal(3));
    CHECK_THROWS_WITH(spgemm(exec, a, three), "spgemm: a has 2 columns but b has 3 rows");
    CHECK_THROWS_WITH(masked_spgemm(exec, a, a, three),
                      "masked_spgemm: the product is 2 by 2 but mask is 3 by 3");
    CHECK_THROWS_WITH(spgemm(exec, a, a, {.workspace_bytes = -1}), "spgemm: workspace_bytes cannot be -1");
    CHECK_THROWS_WITH(galerkin(exec, a, three), "galerkin: a has 2 columns but p has 3 rows");
    auto plan = spgemm_plan(exec, a, a);
    CHECK_THROWS_WITH(refilled(exec, plan, swap, a), ContainsSubstring("a does not have the pattern"));
    CHECK_THROWS_WITH(plan.accept(exec, swap, a), ContainsSubstring("the pattern of a differs"));
    CHECK_THROWS_WITH(plan.run(exec, a, a, upload(exec, std::vector<double>(3))),
                      "spgemm: the result has 2 entries but values has 3");
    const auto twin = upload(exec, identity);
    plan.accept(exec, twin, a);
    auto moved = std::move(plan);
    REQUIRE_SAME_BITS(refilled(exec, moved, twin, a), identity);
  });
}

TEST_CASE("galerkin: a refill replaces the old values, and trailing empty rows stay", "[spgemm]") {
  const Csr<double> pairs{6, 3, {0, 1, 2, 3, 4, 5, 6}, {0, 0, 1, 1, 2, 2}, std::vector(6, 1.0)};
  const Csr<double> corner{6, 3, {0, 1, 2, 2, 2, 2, 2}, {0, 1}, {1, 1}};
  const auto shifted_line = [](Count size, double shift) {
    Csr<double> line = tridiagonal(size);
    for (double& value : line.values) value += value == 2 ? shift : 0;
    return line;
  };
  for_each_backend([&](const auto& exec) {
    const auto a = upload(exec, tridiagonal(6));
    const auto p = upload(exec, pairs);
    REQUIRE_SAME_BITS(download(exec, galerkin(exec, a, upload(exec, corner))),
                      {3, 3, {0, 2, 4, 4}, {0, 1, 0, 1}, {2, -1, -1, 2}});
    auto plan = galerkin_plan(exec, a, p);
    REQUIRE_SAME_BITS(refilled(exec, plan, a, p), tridiagonal(3));
    REQUIRE_SAME_BITS(refilled(exec, plan, a.with_values(upload(exec, shifted_line(6, 1).values)), p),
                      shifted_line(3, 2));
    CHECK_THROWS_WITH(refilled(exec, plan, p, a, p), "galerkin: the plan was made for a and p alone");
  });
}

TEST_CASE("galerkin: R A P has the bits of R (A P)", "[spgemm]") {
  Random random(15);
  const auto r = random_matrix<double>(random, 20, 90, 12);
  const auto a = random_matrix<double>(random, 90, 90, 10);
  const auto p = random_matrix<double>(random, 90, 25, 3);
  const auto ap = reference::product(a, p);
  for_each_backend([&](const auto& exec) {
    const auto restriction = upload(exec, r);
    const auto fine = upload(exec, a);
    const auto prolongation = upload(exec, p);
    REQUIRE_SAME_BITS(download(exec, galerkin(exec, restriction, fine, prolongation)),
                      reference::product(r, ap));
    REQUIRE_SAME_BITS(download(exec, galerkin(exec, fine, prolongation)),
                      reference::product(reference::transposed(p), ap));
    auto plan = galerkin_plan(exec, restriction, fine, prolongation);
    const auto twin = upload(exec, a);
    plan.accept(exec, restriction, twin, prolongation);
    REQUIRE_SAME_BITS(refilled(exec, plan, restriction, twin, prolongation), reference::product(r, ap));
  });
}

}  // namespace riffle::test
