#include <riffle/memory.hpp>
#include <riffle/transpose.hpp>

#include "support/support.hpp"

namespace riffle::test {
namespace {

constexpr std::array methods{TransposeMethod::automatic, TransposeMethod::partition,
                             TransposeMethod::collect_and_merge};

/// Every method, the plan and the pattern's own transpose must give the reference's result.
template <class Offset = std::int32_t, class Index = std::int32_t, class Value>
void check_transpose(const Csr<Value>& a, IndexBase base = IndexBase::zero, Size size = Size::small) {
  const Csr<Value> expected = reference::transposed(a);
  for_each_backend(size, [&](const auto& exec) {
    const auto matrix = upload<Offset, Index>(exec, a, base);
    for (const TransposeMethod method : methods) {
      INFO("method " << static_cast<int>(method));
      const auto result = transpose(exec, matrix, {.method = method});
      CHECK(result.base() == base);
      CHECK(result.is_canonical());
      REQUIRE_SAME_BITS(download(exec, result), expected);
    }
    const auto plan = transpose_plan(exec, matrix);
    const auto values = upload(exec, std::vector<Value>(plan.nnz(), Value(7)));
    plan.run(exec, matrix, values);
    REQUIRE_SAME_BITS(download(exec, CsrMatrix(plan.pattern(), values)), expected);
    CHECK(equal_patterns(exec, transpose(exec, matrix.pattern()), plan.pattern()));
    if constexpr (!std::is_arithmetic_v<Value>) {
      const Csr<Value> conjugated = reference::conjugated(expected);
      for (const TransposeMethod method : methods) {
        REQUIRE_SAME_BITS(download(exec, conjugate_transpose(exec, matrix, {.method = method})), conjugated);
      }
      plan.run(exec, matrix, values, Op::conjugate_transpose);
      REQUIRE_SAME_BITS(download(exec, values), conjugated.values);
    }
    REQUIRE_SAME_BITS(download(exec, matrix), a);
  });
}

/// The pattern of a + a^T, with unsymmetric values.
template <class Value>
Csr<Value> symmetrised(Random& random, const Csr<Value>& a) {
  const Csr<Value> mirrored = reference::transposed(a);
  Csr<Value> both{a.rows, a.cols};
  for (Count row = 0; row < a.rows; ++row) {
    for (const Csr<Value>* part : {&a, &mirrored}) {
      for (Count entry = part->offsets[row]; entry < part->offsets[row + 1]; ++entry) {
        both.push(part->columns[entry], random_value<Value>(random));
      }
    }
    both.end_row();
  }
  return reference::canonical(both);
}

Csr<double> scattered(Random& random, Count rows, Count cols, Count length) {
  return reference::canonical(matrix_from<double>(
      random, rows, cols, [&](Count) { return length; }, [&](Count) { return below(random, cols); }));
}

/// Enough entries for a GPU, or the emulator with its three multiprocessors, to try the mirror search.
Count mirrored_entries() { return on_gpu() ? 1500000 : 26000; }

}  // namespace

TEST_CASE("transpose: random matrices of every type", "[transpose]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(1);
    for (int round = 0; round < 8; ++round) {
      INFO("round " << round);
      const Count rows = 1 + below(random, 2000);
      const Count cols = round % 4 < 2 ? rows : 1 + below(random, 3000);
      auto a = random_matrix<Value>(random, rows, cols, 1 + round % 3);
      if (round % 4 == 0) a = symmetrised(random, a);
      check_transpose<Offset, Index>(a, static_cast<IndexBase>(round / 3 % 2));
    }
    const Count size = mirrored_entries() / 8;
    const auto a = matrix_from<Value>(
        random, size, size, [](Count) { return 5; }, [&](Count) { return below(random, size); });
    check_transpose<Offset, Index>(symmetrised(random, a), IndexBase::one);
  });
}

TEST_CASE("transpose: zero dimensions and empty rows", "[transpose]") {
  for (const IndexBase base : {IndexBase::zero, IndexBase::one}) {
    check_transpose(Csr<double>{0, 0}, base);
    check_transpose(Csr<double>{0, 3}, base);
    check_transpose(Csr<double>{3, 0, {0, 0, 0, 0}}, base);
    check_transpose(Csr<double>{2, 2, {0, 0, 0}}, base);
    check_transpose(Csr<double>{1, 1, {0, 1}, {0}, {-0.0}}, base);
    check_transpose(Csr<double>{6, 3, {0, 1, 2, 2, 2, 2, 2}, {0, 1}, {1, 1}}, base);
  }
}

TEST_CASE("transpose: unsorted rows and duplicates are summed in stored order", "[transpose]") {
  const Csr<double> a{2, 3, {0, 5, 6}, {2, 0, 2, 2, 2, 1}, {0x1p53, 5, 1, -0x1p53, 1, 0}};
  REQUIRE_SAME_BITS(reference::transposed(a), Csr<double>{3, 2, {0, 1, 2, 3}, {0, 1, 0}, {5, 0, 1}});
  check_transpose(a);
}

TEST_CASE("transpose: long columns come out sorted", "[transpose]") {
  Csr<double> a{100000, 3};
  for (Count row = 0; row < a.rows; ++row) {
    a.push(row % 3, static_cast<double>(row + 1));
    a.end_row();
  }
  REQUIRE(reference::transposed(a).offsets == std::vector<Count>{0, 33334, 66667, 100000});
  check_transpose(a);
}

TEST_CASE("transpose: widths around each number of radix passes", "[transpose]") {
  Random random(2);
  for (const Count cols : {1, 2, 511, 512, 513, 1 << 18, (1 << 18) + 1}) {
    INFO("cols " << cols);
    Csr<double> a = scattered(random, 2048, cols, 4);
    a.push(cols - 1, 1);
    a.end_row();
    ++a.rows;
    check_transpose(a, static_cast<IndexBase>(cols % 2));
  }
}

TEST_CASE("transpose: long stretches of empty rows", "[transpose]") {
  Random random(3);
  const Count size = 100000;
  const auto length = [](Count row) { return row % 45000 == 7 ? 9000 : 0; };
  const auto column = [&](Count) { return below(random, 20000); };
  const auto a = reference::canonical(matrix_from<double>(random, size, size, length, column));
  check_transpose(a);
  check_transpose(symmetrised(random, a), IndexBase::one);
}

TEST_CASE("transpose: one entry breaks a symmetric pattern", "[transpose]") {
  Random random(4);
  Csr<double> a = tridiagonal(mirrored_entries() / 3);
  a.values = random_values<double>(random, a.nnz());
  check_transpose(a);
  for (const Count row : {Count{2}, a.rows / 2, a.rows - 1}) {
    Csr<double> broken = a;
    broken.columns[a.offsets[row]] = 0;
    check_transpose(broken);
  }
}

TEST_CASE("transpose: large banded, scattered and hot columns", "[transpose]") {
  Random random(5);
  const Count size = 60000;
  const auto length = [&](Count row) { return row == 9 ? size : below(random, 9); };
  const std::vector<std::function<Count(Count)>> kinds{
      [&](Count row) { return row + below(random, 40) - 20; }, [&](Count) { return below(random, size); },
      [&](Count) { return below(random, 2) == 0 ? below(random, 50) : below(random, size); },
      [&](Count) { return below(random, 100); }};
  for (const auto& column : kinds) {
    const auto a = matrix_from<double>(random, size, size, length, column);
    check_transpose(a, IndexBase::one, Size::large);
    check_transpose(symmetrised(random, a), IndexBase::zero, Size::large);
  }
  check_transpose(tridiagonal(size), IndexBase::zero, Size::large);
}

TEST_CASE("transpose: a symmetric pattern too scattered to search", "[transpose]") {
  Random random(6);
  const auto a = symmetrised(random, scattered(random, 400000, 400000, 4));
  const auto expected = reference::transposed(a);
  for_each_backend(Size::large, [&](const auto& exec) {
    REQUIRE_SAME_BITS(download(exec, transpose(exec, upload(exec, a))), expected);
  });
}

TEST_CASE("transpose: workspace follows the entries, not the dimensions", "[transpose]") {
  Random random(7);
  const auto wide = scattered(random, 10, 1 << 22, 5000);
  const auto tall = reference::transposed(wide);
  for_each_backend(Size::large, [&](const auto& exec) {
    release_memory(exec);
    const auto offsets = upload(exec, std::vector<int>(wide.cols + 1));
    const auto storage = into(offsets, upload(exec, std::vector<int>(wide.nnz())), upload(exec, wide.values));
    REQUIRE_SAME_BITS(download(exec, transpose(exec, upload(exec, wide), storage)), tall);
    REQUIRE_SAME_BITS(download(exec, transpose(exec, upload(exec, tall), storage)), wide);
    CHECK(memory_usage(exec).peak_leased < 64 * wide.columns.size());
  });
}

TEST_CASE("transpose: fills the caller's arrays, however aligned, or leaves them alone", "[transpose]") {
  Random random(8);
  const auto a = scattered(random, 700, 900, 8);
  const auto expected = reference::transposed(a);
  for_each_backend([&](const auto& exec) {
    const auto shifted_by_one = [&]<class T>(std::vector<T> items) {
      items.insert(items.begin(), T(-5));
      return Kokkos::subview(upload(exec, items), std::pair<std::size_t, std::size_t>(1, items.size()));
    };
    const auto matrix = csr_matrix(exec, a.rows, a.cols, shifted_by_one(shifted<int>(a.offsets, 0)),
                                   shifted_by_one(shifted<int>(a.columns, 0)), shifted_by_one(a.values));
    const auto offsets = shifted_by_one(std::vector<int>(a.cols + 1, -9));
    const auto columns = shifted_by_one(std::vector<int>(a.nnz(), -9));
    CHECK_THROWS_WITH(transpose(exec, matrix, into(offsets, columns, upload(exec, std::vector<double>(3)))),
                      ContainsSubstring("values but its storage has 3"));
    CHECK(download(exec, offsets) == std::vector<int>(a.cols + 1, -9));
    const auto values = shifted_by_one(std::vector<double>(a.nnz(), -9));
    CHECK_THROWS_WITH(transpose(exec, matrix.with_values(values), into(offsets, columns, values)),
                      "transpose: an output array overlaps an input");
    for (const TransposeMethod method : methods) {
      const auto result = transpose(exec, matrix, into(offsets, columns, values), {.method = method});
      CHECK(result.values().data() == values.data());
      REQUIRE_SAME_BITS(download(exec, result), expected);
    }
  });
}

TEST_CASE("transpose: CSR to CSC and back", "[transpose]") {
  const Csr<double> a{2, 3, {0, 2, 3}, {0, 2, 1}, {1, 2, 3}};
  for_each_backend([&](const auto& exec) {
    const auto by_columns = to_csc(exec, upload(exec, a));
    CHECK(by_columns.rows() == 2);
    CHECK(by_columns.cols() == 3);
    CHECK(download(exec, by_columns.column_offsets()) == std::vector{0, 1, 2, 3});
    CHECK(download(exec, by_columns.row_indices()) == std::vector{0, 1, 0});
    CHECK(download(exec, by_columns.values()) == std::vector{1.0, 3.0, 2.0});
    REQUIRE_SAME_BITS(download(exec, to_csr(exec, by_columns)), a);
  });
}

TEST_CASE("transpose: a plan takes new values, refuses strangers and does not allocate", "[transpose]") {
  const Csr<double> a{2, 2, {0, 2, 3}, {0, 1, 0}, {1, 2, 3}};
  for_each_backend([&](const auto& exec) {
    const auto matrix = upload(exec, a);
    const auto twin = upload(exec, a);
    auto first = transpose_plan(exec, matrix);
    static_assert(!std::is_copy_constructible_v<decltype(first)>);
    auto plan = std::move(first);
    const auto values = upload(exec, std::vector<double>(3));

    release_memory(exec);
    const std::size_t held = memory_usage(exec).leased;
    plan.run(exec, matrix.with_values(upload(exec, std::vector{4.0, 5.0, 6.0})), values);
    CHECK(memory_usage(exec).peak_leased <= held);

    CHECK_THROWS_WITH(plan.run(exec, twin, values), ContainsSubstring("a does not have the pattern"));
    CHECK_THROWS_WITH(plan.run(exec, matrix, upload(exec, std::vector<double>(2))),
                      "transpose: the result has 3 entries but values has 2");
    CHECK_THROWS_WITH(plan.run(exec, matrix.with_values(values), values), ContainsSubstring("overlaps"));
    CHECK_THROWS_WITH(plan.run(exec, matrix, values, Op::none), ContainsSubstring("op must be"));
    CHECK_THROWS_WITH(plan.accept(exec, upload(exec, tridiagonal(2))), ContainsSubstring("differs"));
    CHECK(download(exec, values) == std::vector{4.0, 6.0, 5.0});

    plan.accept(exec, twin);
    plan.run(exec, twin, values);
    CHECK(download(exec, values) == std::vector{1.0, 3.0, 2.0});
  });
}

}  // namespace riffle::test
