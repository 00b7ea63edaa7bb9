#include <limits>
#include <riffle/add.hpp>
#include <riffle/memory.hpp>

#include "reference/add.hpp"
#include "support/support.hpp"

namespace riffle::test {
namespace {

/// Checks the one-shot sum, the sum in the caller's arrays, and a plan.
template <class Offset = int, class Index = int, class Value>
void check_sum(Random& random, const std::vector<Csr<Value>>& terms, Size size = Size::small) {
  auto factors = random_values<Value>(random, static_cast<Count>(terms.size()));
  factors[below(random, static_cast<Count>(terms.size()))] = Value(1);
  const auto expected = reference::sum(factors, terms);
  const Count bases = below(random, 1 << 20);
  for_each_backend(size, [&]<class Exec>(const Exec& exec) {
    std::vector<CsrMatrix<Value, Offset, Index, typename Exec::memory_space>> matrices;
    for (const auto& term : terms) {
      matrices.push_back(
          upload<Offset, Index>(exec, term, static_cast<IndexBase>(bases >> matrices.size() % 20 & 1)));
    }
    const auto result = sum(exec, factors, matrices);
    CHECK(result.base() == matrices[0].base());
    REQUIRE_SAME_BITS(download(exec, result), expected);

    const Count nnz = sum_nnz(exec, matrices);
    REQUIRE(nnz == expected.nnz());
    const auto garbage = [&] { return upload(exec, std::vector<Value>(nnz, Value(7))); };
    const auto storage = into(upload(exec, std::vector<Offset>(expected.rows + 1, 7)),
                              upload(exec, std::vector<Index>(nnz, 7)), garbage());
    REQUIRE_SAME_BITS(download(exec, sum(exec, factors, matrices, storage)), expected);

    const auto plan = sum_plan(exec, matrices);
    const auto values = garbage();
    plan.run(exec, factors, matrices, values);
    REQUIRE_SAME_BITS(download(exec, CsrMatrix(plan.pattern(), values)), expected);
  });
}

Csr<double> ones(Count rows, Count cols, Count step) {
  Csr<double> a{rows, cols};
  for (Count row = 0; row < rows; ++row) {
    for (Count column = row % step; column < cols; column += step) a.push(column, 1);
    a.end_row();
  }
  return a;
}

}  // namespace

TEST_CASE("add: any two valid matrices equal the reference", "[add]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(1);
    for (int round = 0; round < 6; ++round) {
      const Count rows = 1 + below(random, round % 2 == 0 ? 1500 : 40);
      const Count cols = 1 + below(random, 3000);
      const auto term = [&] { return random_matrix<Value>(random, rows, cols, 1 + 4000 / rows); };
      check_sum<Offset, Index, Value>(random, {term(), term()});
    }
  });
}

TEST_CASE("add: tiles may end inside rows, between equal columns and among empty rows", "[add]") {
  Random random(2);
  check_sum<int, int, double>(random, {ones(2, 9000, 1), ones(2, 9000, 1)});
  check_sum<int, int, double>(random, {ones(3, 14000, 2), ones(3, 14000, 3)});
  check_sum<int, int, double>(random, {ones(20000, 2, 9001), ones(20000, 2, 7000)});
  check_sum<int, int, double>(random, {ones(900, 30, 2), ones(900, 30, 3)});
  check_sum<int, int, double>(random, {tridiagonal(3000), tridiagonal(3000)});
  check_sum<int, int, double>(random, {ones(0, 3, 1), ones(0, 3, 1)});
  check_sum<int, int, double>(random, {ones(3, 0, 1), ones(3, 0, 1)});
  for (int round = 0; round < 4; ++round) {
    const auto term = [&] { return random_matrix<double>(random, 9000, 40 << 3 * round, 9); };
    check_sum<int, int, double>(random, {term(), term()}, Size::large);
  }
}

TEST_CASE("add: a sum too large for the caches", "[add]") {
  Random random(9);
  const auto term = [&] {
    return matrix_from<double>(
        random, 100000, 5000, [](Count row) { return 13 + row % 7; },
        [&](Count) { return below(random, 5000); });
  };
  check_sum<int, int, double>(random, {term(), term()}, Size::large);
}

TEST_CASE("add: any number of terms are added left to right", "[add]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(3);
    for (const Count count : {1, 3, 17, 130}) {
      const Count rows = count == 17 ? 3 : 1 + 2000 / count;
      std::vector<Csr<Value>> terms;
      while (std::ssize(terms) < count)
        terms.push_back(random_matrix<Value>(random, rows, 900, count == 17 ? 300 : 2));
      check_sum<Offset, Index>(random, terms);
    }
  });
  Random random(4);
  check_sum(random, std::vector(64, ones(2, 90, 1)));
  check_sum(random, std::vector(3, ones(9000, 1, 5000)));
  check_sum(random, std::vector(3, ones(0, 0, 1)));
}

TEST_CASE("add: the pattern never depends on values", "[add]") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for_each_backend([](const auto& exec) {
    Csr<double> zeros = tridiagonal(5);
    const auto a = upload(exec, zeros);
    std::ranges::fill(zeros.values, 0.0);
    REQUIRE_SAME_BITS(download(exec, add(exec, 1.0, a, -1.0, a)), zeros);

    // An absent entry is not a zero to be multiplied, and a lone -0 is added to +0.
    const auto left = upload(exec, Csr<double>{1, 2, {0, 1}, {0}, {2}});
    const auto right = upload(exec, Csr<double>{1, 2, {0, 1}, {1}, {-0.0}});
    REQUIRE_SAME_BITS(download(exec, add(exec, infinity, left, 1.0, right)),
                      Csr<double>{1, 2, {0, 2}, {0, 1}, {infinity, 0.0}});
  });
}

TEST_CASE("add: duplicates are summed, over whatever the output held", "[add]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, Csr<double>{1, 4, {0, 3}, {1, 1, 3}, {1, 2, 4}});
    const auto b = upload(exec, Csr<double>{1, 4, {0, 3}, {0, 1, 1}, {8, 16, 32}});
    const auto offsets = upload(exec, std::vector<int>(2, -5));
    const auto columns = upload(exec, std::vector<int>(3, -5));
    CHECK(add_nnz(exec, a, b) == 3);
    CHECK_THROWS_WITH(add(exec, a, b, into(offsets, columns, upload(exec, std::vector<double>(2)))),
                      "add: the result needs 3 values but its storage has 2");
    CHECK(download(exec, columns) == std::vector<int>(3, -5));
    const auto c = add(exec, a, b, into(offsets, columns, upload(exec, std::vector<double>(3, 99))));
    REQUIRE_SAME_BITS(download(exec, c), Csr<double>{1, 4, {0, 3}, {0, 1, 3}, {8, 51, 4}});
  });
}

TEST_CASE("add: a plan's run allocates nothing", "[add]") {
  Random random(5);
  const auto term = [&] { return random_matrix<double>(random, 300, 200, 6); };
  const std::vector<Csr<double>> terms{term(), reference::canonical(term()), term()};
  for_each_backend([&](const auto& exec) {
    std::vector matrices{upload(exec, terms[0])};
    for (int i = 1; i < 70; ++i) matrices.push_back(upload(exec, terms[i % 3]));
    const auto pair = add_plan(exec, matrices[0], matrices[1]);
    const auto many = sum_plan(exec, matrices);
    const auto pair_values = upload(exec, std::vector<double>(pair.nnz()));
    const auto many_values = upload(exec, std::vector<double>(many.nnz()));

    release_memory(exec);
    const std::size_t held = memory_usage(exec).leased;
    pair.run(exec, 2, matrices[0], 3, matrices[1], pair_values);
    many.run(exec, std::vector<double>(matrices.size(), 2), matrices, many_values);
    CHECK(memory_usage(exec).peak_leased <= held);
    CHECK(memory_usage(exec).idle == 0);
  });
}

TEST_CASE("add: bad shapes, strangers and overlaps are refused", "[add]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, tridiagonal(3));
    CHECK_THROWS_WITH(add(exec, a, upload(exec, ones(3, 4, 1))), "add: a is 3 by 3 but b is 3 by 4");
    CHECK_THROWS_WITH(sum(exec, std::vector{a, a, upload(exec, ones(2, 3, 1))}),
                      "sum: term 0 is 3 by 3 but term 2 is 2 by 3");
    CHECK_THROWS_WITH(sum(exec, {1.0}, std::vector{a, a}), "sum: there are 2 terms but 1 factors");
    CHECK_THROWS_WITH(sum(exec, std::vector(0, a)), "sum: needs at least one term but has 0");

    auto plan = add_plan(exec, a, a);
    static_assert(!std::is_copy_constructible_v<decltype(plan)> && std::is_move_assignable_v<decltype(plan)>);
    const auto values = upload(exec, std::vector<double>(7));
    const auto twin = upload(exec, tridiagonal(3));
    CHECK_THROWS_WITH(plan.run(exec, 1, a, 1, twin, values),
                      ContainsSubstring("b does not have the pattern"));
    CHECK_THROWS_WITH(plan.run(exec, 1, a, 1, a.with_values(values), values), ContainsSubstring("overlaps"));
    CHECK_THROWS_WITH(plan.run(exec, 1, a, 1, a, upload(exec, std::vector<double>(6))),
                      "add: the result has 7 entries but values has 6");
    CHECK_THROWS_WITH(plan.accept(exec, twin, upload(exec, ones(3, 3, 1))),
                      ContainsSubstring("pattern of b differs"));
    plan.accept(exec, a, twin);
    for (int run = 0; run < 2; ++run) plan.run(exec, 2, a, 1, twin, values);
    CHECK(download(exec, values) == std::vector<double>{6, -3, -3, 6, -3, -3, 6});
  });
}

}  // namespace riffle::test
