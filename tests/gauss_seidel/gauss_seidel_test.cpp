#include "reference/gauss_seidel.hpp"

#include <riffle/gauss_seidel.hpp>

#include "color/sample_graphs.hpp"

namespace riffle::test {
namespace {

/// Adds a diagonal, as each row's last entry, that is heavy enough to keep sweeps finite.
template <class Value>
Csr<Value> with_heavy_diagonal(Random& random, const Csr<Value>& a) {
  Csr<Value> result{a.rows, a.cols};
  for (std::int64_t row = 0; row < a.rows; ++row) {
    decltype(std::abs(Value{})) weight = 1;
    for (std::int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      result.push(a.columns[entry], a.values[entry]);
      weight += std::abs(a.values[entry]);
    }
    const auto direction = random_value<Value>(random);
    result.push(row, direction / std::abs(direction) * (weight + weight));
    result.end_row();
  }
  return result;
}

template <class Value>
Csr<double> pattern_of(const Csr<Value>& a) {
  return {a.rows, a.cols, a.offsets, a.columns, std::vector<double>(a.nnz())};
}

}  // namespace

TEST_CASE("gauss_seidel: classes are swept in order", "[gauss_seidel]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, tridiagonal(4));
    const auto b = upload(exec, std::vector<double>(4, 1));
    const auto swept = [&](auto&& plan, const SweepOptions& options) {
      const auto x = upload(exec, std::vector<double>(4));
      plan.sweep(exec, b.data(), x.data(), options);
      return download(exec, x);
    };
    auto plan = gauss_seidel_plan(exec, a);
    CHECK(plan.color_count() == 2);
    CHECK(swept(plan, {}) == std::vector{0.5, 1.0, 0.5, 0.75});
    CHECK(swept(plan, {.direction = Sweep::symmetric}) == std::vector{1.0, 1.0, 1.375, 0.75});
    CHECK(swept(plan, {.direction = Sweep::backward}) == std::vector{0.75, 0.5, 1.0, 0.5});
    CHECK(swept(plan, {.relaxation = 0.5}) == std::vector{0.25, 0.375, 0.25, 0.3125});
    CHECK(swept(plan, {.sweeps = 0}) == std::vector<double>(4));
    CHECK(swept(gauss_seidel_plan(exec, a, upload(exec, std::vector{3, 0, 3, 0})), {}) ==
          std::vector{0.75, 0.5, 1.0, 0.5});
  });
}

TEST_CASE("gauss_seidel: bad input is refused, and changes nothing", "[gauss_seidel]") {
  for_each_backend([](const auto& exec) {
    const Csr<double> stored{2, 2, {0, 2, 4}, {0, 1, 0, 1}, {2, 1, 1, 0}};
    const Csr<double> absent{2, 2, {0, 2, 3}, {0, 1, 0}, {2, 1, 1}};
    const Csr<double> cancelled{2, 2, {0, 1, 3}, {0, 1, 1}, {2, 1, -1}};
    for (const Csr<double>& a : {stored, absent, cancelled}) {
      CHECK_THROWS_WITH(gauss_seidel_plan(exec, upload(exec, a)),
                        "gauss_seidel: the diagonal of row 1 is zero or absent");
    }
    CHECK_THROWS_WITH(gauss_seidel_plan(exec, upload(exec, from_rows(1, {{0}, {0}}))),
                      ContainsSubstring("2 rows but only 1 columns"));
    const auto a = upload(exec, tridiagonal(2));
    CHECK_THROWS_WITH(gauss_seidel_plan(exec, a, upload(exec, std::vector{1, 1})),
                      ContainsSubstring("not a valid coloring"));
    CHECK_THROWS_WITH(gauss_seidel_plan(exec, a, upload(exec, std::vector{0, 7})),
                      ContainsSubstring("a color is 7"));

    auto plan = gauss_seidel_plan(exec, a);
    const auto b = upload(exec, std::vector{1.0, 1.0});
    const auto x = upload(exec, std::vector{0.0, 0.0});
    CHECK_THROWS_WITH(plan.update(exec, a.with_values(upload(exec, stored.values))),
                      ContainsSubstring("row 1"));
    const auto stranger = upload(exec, tridiagonal(2));
    CHECK_THROWS_WITH(plan.update(exec, stranger), ContainsSubstring("does not have the pattern"));
    CHECK_THROWS_WITH(plan.sweep(exec, b, b), "gauss_seidel: b and x overlap");
    CHECK_THROWS_WITH(plan.sweep(exec, b, upload(exec, stored.values)), ContainsSubstring("x has 4"));
    CHECK_THROWS_WITH(plan.sweep(exec, b, x, {.sweeps = -1}), ContainsSubstring("sweeps is -1"));
    plan.sweep(exec, b, x);
    CHECK(download(exec, x) == std::vector{0.5, 0.75});
    plan.accept(exec, stranger);
    CHECK_NOTHROW(plan.update(exec, stranger));
  });
}

TEST_CASE("gauss_seidel: sweeps equal the reference, before and after an update", "[gauss_seidel]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(sizeof(Value) + sizeof(Offset));
    for (int trial = 0; trial < 7; ++trial) {
      const std::int64_t rows = std::array{0, 1, 50, 300, 900, 3000, 20000}[trial];
      const std::int64_t cols = rows + below(random, 2) * 30;
      const auto length = [&](std::int64_t row) {
        return row % 701 == 2 ? rows : below(random, trial == 3 ? 90 : 7);
      };
      Csr<Value> a = with_heavy_diagonal(
          random, matrix_from<Value>(random, rows, cols, length, [&](auto) { return below(random, cols); }));
      if (trial % 2 == 0) a = reference::canonical(a);
      Csr<Value> doubled = a;
      for (Value& value : doubled.values) value += value;
      const auto b = random_values<Value>(random, rows);
      const auto start = random_values<Value>(random, cols);
      const ColorOptions coloring{.seed = random()};
      const Numbers colors =
          reference::color(reference::conflict_graph(pattern_of(a), ColorKind::distance1), coloring);
      const SweepOptions first{.direction = static_cast<Sweep>(trial % 3), .sweeps = 2};
      const SweepOptions second{.direction = static_cast<Sweep>((trial + 1) % 3), .relaxation = 1.3};
      const auto expected = reference::gauss_seidel(
          doubled, colors, b, reference::gauss_seidel(a, colors, b, start, first), second);
      const auto base = static_cast<IndexBase>(below(random, 2));
      for_each_backend(rows > 3000 ? Size::large : Size::small, [&](const auto& exec) {
        const auto matrix = upload<Offset, Index>(exec, a, base);
        const auto x = upload(exec, start);
        const auto right_side = upload(exec, b);
        const auto new_values = upload(exec, doubled.values);
        auto plan = gauss_seidel_plan(exec, matrix, coloring);
        plan.sweep(exec, right_side, x, first);
        plan.update(exec, matrix.with_values(new_values));
        plan.sweep(exec, right_side, x, second);
        REQUIRE_SAME_BITS(download(exec, x), expected);
      });
    }
  });
}

}  // namespace riffle::test
