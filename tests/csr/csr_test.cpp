#include "support/support.hpp"

namespace riffle::test {

TEST_CASE("csr: malformed arrays are refused, naming the place", "[csr]") {
  for_each_backend([](const auto& exec) {
    const auto build = [&](const std::vector<int>& offsets, const std::vector<int>& columns,
                           IndexBase base = {}) {
      return csr_pattern(exec, 2, 3, upload(exec, offsets), upload(exec, columns), {.base = base});
    };
    CHECK_THROWS_WITH(build({0, 1, 2}, {0, 3}),
                      "csr: columns[1] is 3 but the matrix has 3 columns, counted from 0");
    CHECK_THROWS_WITH(build({0, 1, 2}, {0, -1}), ContainsSubstring("columns[1] is -1"));
    CHECK_THROWS_WITH(build({1, 2, 3}, {0, 1}, IndexBase::one), ContainsSubstring("columns[0] is 0"));
    CHECK_THROWS_WITH(build({0, 2, 1}, {0, 1}), "csr: row_offsets[2] is 1 but the offset before it is 2");
    CHECK_THROWS_WITH(build({0, 1, 3}, {0, 1}), "csr: row_offsets[2] is 3 but the 2 entries end at 2");
    CHECK_THROWS_WITH(build({0, 1, 1}, {0, 1}), "csr: row_offsets[2] is 1 but the 2 entries end at 2");
    CHECK_THROWS_WITH(build({5, 0, 0}, {}), "csr: row_offsets[0] is 5 but must be the index base, 0");
    CHECK_THROWS_WITH(build({0, -9, 2}, {0, 1}), ContainsSubstring("row_offsets[1] is -9"));
    CHECK_THROWS_WITH(build({0, 2}, {0, 1}), ContainsSubstring("row_offsets has 2"));
    CHECK_THROWS_WITH(CsrMatrix(build({0, 1, 2}, {0, 1}), upload(exec, std::vector<double>(3))),
                      "csr: the pattern has 2 entries but values has 3");
    const auto offsets = upload(exec, std::vector<int>{0, 0});
    const auto none = upload(exec, std::vector<int>{});
    CHECK_THROWS_AS(csr_pattern(exec, 1, Count{1} << 31, offsets, none), std::overflow_error);
    CHECK_THROWS_WITH(csr_pattern(exec, 1, -1, offsets, none), "csr: a matrix cannot be 1 by -1");
    CHECK_THROWS_WITH(csr_pattern(exec, 1, 1, 1, offsets.data(), static_cast<const int*>(nullptr)),
                      ContainsSubstring("columns is null"));
  });
}

TEST_CASE("csr: the first fault of many is the one named", "[csr]") {
  Csr<double> a = tridiagonal(30000);
  a.columns[40001] = a.columns[40002] = a.columns[80000] = 30000;
  for_each_backend(
      [&](const auto& exec) { CHECK_THROWS_WITH(upload(exec, a), ContainsSubstring("columns[40001]")); });
}

TEST_CASE("csr: validation learns whether rows are canonical, and the longest", "[csr]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(1);
    for (int round = 0; round < 12; ++round) {
      const auto a =
          random_matrix<Value>(random, below(random, 3000), 1 + below(random, 3000), 1 + round % 4);
      const bool canonical = reference::canonical(a).columns == a.columns;
      Count longest = 0;
      for (Count row = 0; row < a.rows; ++row)
        longest = std::max(longest, a.offsets[row + 1] - a.offsets[row]);
      for_each_backend([&]<class Exec>(const Exec& exec) {
        const auto matrix = upload<Offset, Index>(exec, a, static_cast<IndexBase>(round % 2));
        CHECK(matrix.is_canonical() == canonical);
        CHECK(matrix.template ref<Exec>().facts.longest_row == longest);
        REQUIRE_SAME_BITS(download(exec, matrix), a);
      });
    }
  });
}

TEST_CASE("csr: raw pointers are wrapped with no copy, and may be null when empty", "[csr]") {
  for_each_backend([](const auto& exec) {
    const auto owner = upload(exec, tridiagonal(4));
    const auto a =
        csr_matrix(exec, 4, 4, 10, owner.row_offsets().data(), owner.columns().data(), owner.values().data());
    CHECK(a.values().data() == owner.values().data());
    CHECK(a.columns().data() == owner.columns().data());
    const int* no_indices = nullptr;
    const double* no_values = nullptr;
    const auto empty = csr_matrix(exec, 0, 3, 0, no_indices, no_indices, no_values, {.base = IndexBase::one});
    CHECK(download(exec, empty.row_offsets()) == std::vector<int>{1});
  });
}

TEST_CASE("csr: identity follows the pattern, equality follows its contents", "[csr]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, tridiagonal(3));
    const auto twin = upload(exec, tridiagonal(3));
    const auto other =
        upload(exec, Csr<double>{3, 3, {0, 2, 5, 7}, {0, 2, 0, 1, 2, 1, 2}, std::vector<double>(7)});
    CHECK(a.with_values(twin.values()).identity() == a.identity());
    CHECK(a.with_values(twin.values().data()).identity() == a.identity());
    CHECK(twin.identity() != a.identity());
    CHECK(equal_patterns(exec, a, twin));
    CHECK_FALSE(equal_patterns(exec, a, other));
  });
}

TEST_CASE("csr: skipping validation assumes only what its name says", "[csr]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, tridiagonal(3));
    const auto build = [&](Validation validation) {
      return csr_pattern(exec, 3, 3, a.row_offsets(), a.columns(), {.validation = validation});
    };
    CHECK_FALSE(build(Validation::skip).is_canonical());
    CHECK(build(Validation::skip_and_assume_canonical).is_canonical());
  });
}

}  // namespace riffle::test
