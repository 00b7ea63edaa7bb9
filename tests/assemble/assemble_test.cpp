#include <limits>
#include <riffle/assemble.hpp>
#include <riffle/memory.hpp>

#include "reference/assemble.hpp"
#include "support/support.hpp"

namespace riffle::test {
namespace {

using reference::Triplets;

/// Negative indices stay negative.
template <class Index, class Exec>
auto upload_indices(const Exec& exec, const std::vector<Count>& indices, IndexBase base = IndexBase::zero) {
  std::vector<Index> items;
  items.reserve(indices.size());
  for (const Count index : indices)
    items.push_back(static_cast<Index>(index < 0 ? index : index + static_cast<int>(base)));
  return upload(exec, items);
}

/// The one-shot call, the sized call into the caller's arrays and the plan must give the reference's result.
template <class Offset = std::int32_t, class Index = std::int32_t, class Value>
void check_assembly(const Triplets<Value>& t, const AssemblyOptions& options = {}, Size size = Size::small) {
  const Csr<Value> expected = reference::assembled(t);
  for_each_backend(size, [&](const auto& exec) {
    const auto i = upload_indices<Index>(exec, t.row_indices, options.base);
    const auto j = upload_indices<Index>(exec, t.column_indices, options.base);
    const auto v = upload(exec, t.values);
    const auto rows_before = download(exec, i);
    const auto a = assemble<Offset>(exec, t.rows, t.cols, i, j, v, options);
    CHECK(a.base() == options.base);
    REQUIRE_SAME_BITS(download(exec, a), expected);

    const Count nnz = assemble_nnz<Offset>(exec, t.rows, t.cols, i, j, options);
    REQUIRE(nnz == expected.nnz());
    const auto storage =
        into(upload(exec, std::vector<Offset>(t.rows + 1, -9)), upload(exec, std::vector<Index>(nnz, -9)),
             upload(exec, std::vector<Value>(nnz, Value(7))));
    REQUIRE_SAME_BITS(download(exec, assemble(exec, t.rows, t.cols, i, j, v, storage, options)), expected);

    const auto plan = assembly_plan<Offset>(exec, t.rows, t.cols, i, j, options);
    const auto values = upload(exec, std::vector<Value>(nnz, Value(7)));
    plan.run(exec, v, values);
    REQUIRE_SAME_BITS(download(exec, CsrMatrix(plan.pattern(), values)), expected);
    plan.add(exec, v, values);
    REQUIRE_SAME_BITS(download(exec, values), reference::added_into(expected, expected).values);

    CHECK(download(exec, i) == rows_before);
    REQUIRE_SAME_BITS(download(exec, v), t.values);
  });
}

/// Square element matrices over `nodes` unknowns each, near each other, written row by row. One unknown in
/// `fixed_one_in` is marked as fixed.
template <class Value>
Triplets<Value> elements(Random& random, Count size, Count count, Count nodes, Count fixed_one_in = 0) {
  Triplets<Value> t{size, size};
  std::vector<Count> unknowns(nodes);
  for (Count element = 0; element < count; ++element) {
    const Count corner = below(random, size);
    for (Count& unknown : unknowns) {
      unknown = (corner + below(random, 2 * nodes)) % size;
      if (fixed_one_in > 0 && below(random, fixed_one_in) == 0) unknown = -1 - unknown;
    }
    for (const Count row : unknowns) {
      for (const Count column : unknowns) t.push(row, column, random_value<Value>(random));
    }
  }
  return t;
}

template <class Value>
Triplets<Value> skewed(Random& random, Count rows, Count cols, Count count) {
  Triplets<Value> t{rows, cols};
  for (Count i = 0; i < count; ++i) {
    const Count row = below(random, 3) == 0 ? rows / 2 : below(random, rows);
    const Count column = below(random, 1 + below(random, cols));
    t.push(row, column, random_value<Value>(random));
  }
  return t;
}

constexpr AssemblyOptions skipping{.negative = NegativeIndices::skip};

}  // namespace

TEST_CASE("assemble: triplets in any order, with duplicates and skipped indices", "[assemble]") {
  const Triplets<double> t{2, 2, {1, 0, 1, 0, 0, -1}, {1, 0, 1, 1, 0, 0}, {1, 2, 4, 8, -2, 99}};
  REQUIRE_SAME_BITS(reference::assembled(t), Csr<double>{2, 2, {0, 2, 3}, {0, 1, 1}, {0, 8, 5}});
  check_assembly(t, skipping);
  for_each_backend([&](const auto& exec) {
    const auto plan = assembly_plan(exec, 2, 2, upload_indices<int>(exec, t.row_indices),
                                    upload_indices<int>(exec, t.column_indices), skipping);
    const auto ones = upload(exec, std::vector<double>(6, 1));
    const auto values = upload(exec, std::vector<double>(3, 9));
    release_memory(exec);
    const std::size_t held = memory_usage(exec).leased;
    plan.run(exec, ones, values);
    CHECK(memory_usage(exec).peak_leased <= held);
    CHECK(download(exec, values) == std::vector{2.0, 1.0, 2.0});
    static_assert(!std::is_copy_constructible_v<decltype(plan)>);
    CHECK_THROWS_WITH(plan.run(exec, values, ones), ContainsSubstring("assemble: the"));
    CHECK_THROWS_WITH(plan.run(exec, ones, Kokkos::subview(ones, std::pair(0, 3))),
                      ContainsSubstring("overlaps"));
  });
}

TEST_CASE("assemble: random triplets of every type", "[assemble]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(1);
    for (const IndexBase base : {IndexBase::zero, IndexBase::one}) {
      check_assembly<Offset, Index>(elements<Value>(random, 900, 120, 8), {base});
      check_assembly<Offset, Index>(elements<Value>(random, 300, 4, 40, 6), {base, NegativeIndices::skip});
      check_assembly<Offset, Index>(skewed<Value>(random, 1 + below(random, 2000), 700, 9000), {base});
    }
  });
}

TEST_CASE("assemble: zero dimensions, no triplets and lone signed zeros", "[assemble]") {
  check_assembly(Triplets<double>{0, 0});
  check_assembly(Triplets<double>{3, 0}, {IndexBase::one});
  check_assembly(Triplets<double>{0, 3, {-1, -1}, {0, 7}, {1, 2}}, skipping);
  check_assembly(Triplets<double>{1, 1, {0}, {0}, {-0.0}});
  check_assembly(Triplets<double>{5, 2, {2, 1, 2}, {0, 1, 0}, {-0.0, -0.0, -0.0}});
}

TEST_CASE("assemble: one entry with more triplets than a tile", "[assemble]") {
  Random random(2);
  check_assembly(skewed<double>(random, 2, 1, 10000));
}

TEST_CASE("assemble: very wide and very tall", "[assemble]") {
  Random random(3);
  check_assembly(skewed<double>(random, 3, std::numeric_limits<int>::max(), 3000), {IndexBase::one});
  check_assembly(skewed<double>(random, 300000, 2, 3000));
}

TEST_CASE("assemble: large inputs", "[assemble]") {
  Random random(4);
  check_assembly(elements<double>(random, 50000, 9000, 8, 20), skipping, Size::large);
  check_assembly(skewed<double>(random, 70000, 5000, 300000), {IndexBase::one}, Size::large);
}

TEST_CASE("assemble: bad triplets are refused by name, and the output is left alone", "[assemble]") {
  Random random(5);
  const auto good = skewed<double>(random, 600, 40, 9000);
  const std::vector<std::pair<Count, Count>> faults{{600, 0},
                                                    {0, 40},
                                                    {-1, 3},
                                                    {3, -1},
                                                    {std::numeric_limits<int>::min(), 0},
                                                    {std::numeric_limits<int>::max(), 1}};
  for_each_backend([&](const auto& exec) {
    const auto v = upload(exec, good.values);
    const auto offsets = upload(exec, std::vector<int>(601, -9));
    const auto storage = into(offsets, upload(exec, std::vector<int>(9000)), upload(exec, good.values));
    for (const auto& [row, column] : faults) {
      auto t = good;
      t.row_indices[5000] = t.row_indices[8000] = row;
      t.column_indices[5000] = t.column_indices[8000] = column;
      const auto i = upload_indices<int>(exec, t.row_indices);
      const auto j = upload_indices<int>(exec, t.column_indices);
      const std::string text = detail::message("assemble: triplet 5000 is (", row, ", ", column,
                                               ") but the matrix is 600 by 40, counted from 0");
      CHECK_THROWS_WITH(assemble(exec, 600, 40, i, j, v), text);
      CHECK_THROWS_WITH(assemble(exec, 600, 40, i, j, v, storage), text);
      CHECK_THROWS_WITH(assembly_plan(exec, 600, 40, i, j), text);
      if (row >= 0 && column >= 0) CHECK_THROWS_WITH(assemble(exec, 600, 40, i, j, v, skipping), text);
    }

    const auto i = upload_indices<int>(exec, good.row_indices);
    const auto j = upload_indices<int>(exec, good.column_indices);
    const auto few = upload(exec, std::vector<double>(2));
    CHECK_THROWS_WITH(assemble(exec, 600, 40, i, j, v, {IndexBase::one, NegativeIndices::skip}),
                      ContainsSubstring("counted from 1"));
    CHECK_THROWS_WITH(assemble(exec, 0, 0, i, j, v), ContainsSubstring("triplet 0 is"));
    CHECK_THROWS_WITH(assemble(exec, -1, 40, i, j, v), "assemble: a matrix cannot be -1 by 40");
    CHECK_THROWS_AS(assemble(exec, 600, Count{1} << 31, i, j, v), std::overflow_error);
    CHECK_THROWS_WITH(assemble(exec, 600, 40, i, offsets, v),
                      "assemble: there are 9000 row indices but 601 column indices");
    CHECK_THROWS_WITH(assemble(exec, 600, 40, i, j, few),
                      "assemble: there are 9000 triplets but 2 values for them");
    CHECK_THROWS_WITH(assemble(exec, 600, 40, i, j, v, into(offsets, j, storage.values)),
                      ContainsSubstring("overlaps"));
    CHECK_THROWS_WITH(assemble(exec, 600, 40, i, j, v, into(offsets, storage.columns, few)),
                      Catch::Matchers::StartsWith("assemble: the result needs"));
    CHECK(download(exec, offsets) == std::vector<int>(601, -9));
  });
}

TEST_CASE("assemble: adding into a given pattern, sorted or not", "[assemble]") {
  Random random(6);
  for (int round = 0; round < 4; ++round) {
    const auto base = static_cast<IndexBase>(round / 2);
    auto a = matrix_from<double>(
        random, 500, 60, [&](Count) { return below(random, 12); }, [&](Count) { return below(random, 60); });
    if (round % 2 == 0) a = reference::canonical(a);
    Triplets<double> t{a.rows, a.cols, {-1}, {0}, {99}};
    while (t.values.size() < 3000) {
      const Count row = below(random, a.rows);
      const Count length = a.offsets[row + 1] - a.offsets[row];
      if (length == 0) continue;
      const Count column = a.columns[a.offsets[row] + below(random, length)];
      t.push(row, column, random_value<double>(random));
    }
    const auto sums = reference::assembled(t);
    auto zeros = a;
    zeros.values.assign(a.nnz(), 0);

    for_each_backend([&](const auto& exec) {
      const auto pattern = upload(exec, a, base).pattern();
      const auto i = upload_indices<int>(exec, t.row_indices, base);
      const auto j = upload_indices<int>(exec, t.column_indices, base);
      const auto v = upload(exec, t.values);
      const auto values = upload(exec, a.values);
      add_triplets(exec, pattern, i, j, v, values, NegativeIndices::skip);
      REQUIRE_SAME_BITS(download(exec, values), reference::added_into(a, sums).values);

      auto plan = assembly_plan(exec, pattern, i, j, NegativeIndices::skip);
      CHECK(plan.pattern().identity() == pattern.identity());
      plan.run(exec, v, values);
      REQUIRE_SAME_BITS(download(exec, values), reference::added_into(zeros, sums).values);
      const auto twin = upload(exec, a, base);
      plan.accept(exec, twin);
      CHECK(plan.pattern().identity() == twin.identity());
      CHECK_THROWS_WITH(plan.accept(exec, upload(exec, sums, base)), ContainsSubstring("differs"));
    });
  }
}

TEST_CASE("assemble: a triplet outside the given pattern is refused", "[assemble]") {
  const auto a = tridiagonal(4);
  for_each_backend([&](const auto& exec) {
    const auto values = upload(exec, a.values);
    CHECK_THROWS_WITH(
        add_triplets(exec, upload(exec, a), upload(exec, std::vector{1, 3, 0, 3}),
                     upload(exec, std::vector{1, 0, 2, 0}), upload(exec, std::vector<double>(4, 1)), values),
        "assemble: triplet 1 is (3, 0) but the pattern has no such entry");
    CHECK(download(exec, values) == a.values);
  });
}

TEST_CASE("assemble: a matrix's triplets assemble to its canonical form", "[assemble]") {
  Random random(7);
  for (int round = 0; round < 6; ++round) {
    const auto base = static_cast<IndexBase>(round % 2);
    const auto a = random_matrix<double>(random, round == 0 ? 0 : 4000, 300, 3);
    std::vector<Count> rows;
    for (Count row = 0; row < a.rows; ++row) rows.resize(a.offsets[row + 1], row + round % 2);
    for_each_backend([&](const auto& exec) {
      const auto [i, j, v] = to_triplets(exec, upload(exec, a, base));
      CHECK(shifted<Count>(download(exec, i), 0) == rows);
      REQUIRE_SAME_BITS(download(exec, assemble(exec, a.rows, a.cols, i, j, v, {base})),
                        reference::canonical(a));
    });
  }
}

}  // namespace riffle::test
