#include <numeric>
#include <riffle/boundary.hpp>
#include <riffle/convert.hpp>
#include <riffle/reorganize.hpp>
#include <riffle/statistics.hpp>

#include "everyday/samples.hpp"

namespace riffle::test {
namespace {

using List = std::vector<Count>;

/// Ascending, shuffled, and with repeats.
std::vector<List> random_lists(Random& random, Count bound) {
  std::vector<List> lists(3);
  for (Count i = 0; i < bound; ++i) {
    if (below(random, 3) != 0) lists[0].push_back(i);
    lists[1].push_back(i);
    lists[2].push_back(below(random, bound));
  }
  std::ranges::shuffle(lists[1], random);
  return lists;
}

template <class Value>
Table<Value> rows_of(const Table<Value>& x, const List& rows) {
  return {std::ssize(rows), x.cols, [&](Count i, Count j) { return x(rows[i], j); }};
}

template <class Value>
Table<Value> on_top(const Table<Value>& x, const Table<Value>& y) {
  return {x.rows + y.rows, x.cols, [&](Count i, Count j) { return i < x.rows ? x(i, j) : y(i - x.rows, j); }};
}

template <class Value>
Table<Value> band_of(const Table<Value>& x, Count lowest, Count highest) {
  return x.map([&](Count i, Count j, Value v) {
    return j - i >= lowest && j - i <= highest ? std::optional(v) : std::nullopt;
  });
}

/// The table with +0 in the absent cells of every block that has a stored one.
template <class Value>
Table<Value> filled_blocks(const Table<Value>& x, BlockSize size) {
  return {x.rows, x.cols, [&](Count i, Count j) -> std::optional<Value> {
            for (int cell = 0; cell < size.rows * size.cols; ++cell) {
              if (x(i - i % size.rows + cell / size.cols, j - j % size.cols + cell % size.cols))
                return x.dense(i, j);
            }
            return {};
          }};
}

}  // namespace

TEST_CASE("everyday: joining, reshaping and selecting equal the dense ones", "[everyday]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(7);
    for (const auto& sample : everyday_samples<Value>(random)) {
      const Table<Value> x(sample);
      const Table<Value> y(overlapping(random, x));
      const auto stacked = on_top(on_top(x, y), x);
      const auto joined = on_top(on_top(y.transposed(), x.transposed()), x.transposed()).transposed();
      const auto row_lists = random_lists(random, x.rows);
      const auto column_lists = random_lists(random, x.cols);
      std::vector<float> keys(x.rows);
      for (float& key : keys) key = static_cast<float>(below(random, 9) - 4);
      List order(x.rows);
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, std::greater{}, [&](Count row) { return keys[row]; });
      for_each_backend([&](const auto& exec) {
        const IndexBase base = random_base(random);
        const auto given = upload<Offset, Index>(exec, sample, base);
        const auto a = canonicalize(exec, given);
        const auto b = upload<Offset, Index>(exec, y.csr(), random_base(random));
        const auto no_rows = upload<Offset, Index>(exec, Csr<Value>{0, x.cols});
        const auto listed = [&](const List& list) {
          return upload(exec, shifted<Index>(list, static_cast<int>(base)));
        };
        require_table(exec, "vstack", vstack(exec, std::vector{given, no_rows, b, a, no_rows}), stacked);
        require_table(exec, "hstack", hstack(exec, std::vector{b, a, a}), joined);
        require_table(exec, "wider", reshape(exec, a, x.rows / 3, x.cols * 3),
                      x.reshaped(x.rows / 3, x.cols * 3));
        require_table(exec, "swapped", reshape(exec, a, x.cols, x.rows), x.reshaped(x.cols, x.rows));
        require_table(exec, "upper", upper_triangle(exec, a, 1), band_of(x, 1, x.cols));
        require_table(exec, "lower", lower_triangle(exec, a), band_of(x, -x.rows, 0));
        require_table(exec, "sort_rows", sort_rows(exec, a, upload(exec, keys), SortOrder::descending),
                      rows_of(x, order));
        require_table(exec, "rows", select_rows(exec, a, listed(row_lists[2])), rows_of(x, row_lists[2]));
        for (const List& list : column_lists) {
          require_table(exec, "columns", select_columns(exec, a, listed(list)),
                        rows_of(x.transposed(), list).transposed());
        }
        REQUIRE(select_rows(exec, a, listed(row_lists[0]), size_only) ==
                rows_of(x, row_lists[0]).csr().nnz());
        for (const Count offset : {-4, 0, 7}) {
          std::vector<Value> expected;
          for (Count i = std::max<Count>(0, -offset); i < x.rows && i + offset < x.cols; ++i)
            expected.push_back(x.dense(i, i + offset));
          REQUIRE_SAME_BITS(download(exec, diagonal(exec, a, offset)), expected);
        }
      });
    }
  });
}

TEST_CASE("everyday: reshaping keeps positions on both sides of 2^31", "[everyday]") {
  constexpr Count most = (Count{1} << 31) - 2;
  const Csr<double> a{3, most, {0, 2, 5, 6}, {0, most - 1, 0, 1, 2, most - 1}, {1, 2, 3, 4, 5, 6}};
  for (const Count rows : {6, 7, 9, 151, 331}) {
    const Count cols = 3 * most / rows;
    Csr<double> expected{rows, cols};
    for (Count row = 0, entry = 0; row < rows; ++row, expected.end_row()) {
      for (; entry < a.nnz(); ++entry) {
        const Count old_row = std::ranges::upper_bound(a.offsets, entry) - a.offsets.begin() - 1;
        const Count position = old_row * most + a.columns[entry];
        if (position / cols > row) break;
        expected.push(position % cols, a.values[entry]);
      }
    }
    for_each_backend([&](const auto& exec) {
      REQUIRE_SAME_BITS(download(exec, reshape(exec, upload(exec, a), rows, cols)), expected);
    });
  }
}

TEST_CASE("everyday: conversions equal the dense ones", "[everyday]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(8);
    for (const auto& sample : everyday_samples<Value>(random)) {
      const Table<Value> x(sample);
      const BlockSize size{2, 3};
      const auto filled = filled_blocks(x, size);
      for_each_backend([&](const auto& exec) {
        const auto a = upload<Offset, Index>(exec, sample, random_base(random));
        for (const Storage storage : {Storage::by_rows, Storage::by_columns, Storage::spread}) {
          auto dense = random_dense<Value>(random, x.rows, x.cols, storage);
          const auto elements = upload(exec, dense.elements);
          to_dense(exec, a, dense.over(elements));
          for (Count at = 0; at < x.rows * x.cols; ++at)
            dense.elements[dense.place(at / x.cols, at % x.cols)] = x.cells[at].value_or(0);
          REQUIRE_SAME_BITS(download(exec, elements), dense.elements);
          require_table(exec, "from_dense", from_dense<Offset, Index>(exec, dense.over(elements)), x);
        }
        const auto blocks = to_blocks(exec, a, size);
        require_table(exec, "blocks", from_blocks(exec, blocks), filled);
        REQUIRE(blocks.blocks.nnz() * 6 == filled.csr().nnz());
        require_table(exec, "convert", convert<Value, Offset, Index>(exec, a), x);
      });
    }
  });
}

TEST_CASE("everyday: blocks are row-major, and may be unsorted and repeated", "[everyday][kernels]") {
  for_each_backend([](const auto& exec) {
    const auto pattern =
        csr_pattern(exec, 2, 3, upload(exec, std::vector{0, 3, 3}), upload(exec, std::vector{2, 0, 2}));
    const auto values = upload(exec, std::vector<double>{1, 2, 3, 4, 5, 0, 7, 8, 10, 20, 30, 40});
    const auto a = from_blocks(exec, BlockCsrMatrix{pattern, BlockSize{2, 2}, values});
    REQUIRE_SAME_BITS(
        download(exec, a),
        Csr<double>{4, 6, {0, 4, 8, 8, 8}, {0, 1, 4, 5, 0, 1, 4, 5}, {5, 0, 11, 22, 7, 8, 33, 44}});
    REQUIRE(to_blocks(exec, a, {2, 2}, size_only) == 2);
    const auto storage = into(upload(exec, std::vector(3, 9)), upload(exec, std::vector(2, 9)),
                              upload(exec, std::vector(8, 9.0)));
    to_blocks(exec, a, {2, 2}, storage);
    REQUIRE(download(exec, storage.row_offsets) == std::vector{0, 2, 2});
    REQUIRE(download(exec, storage.columns) == std::vector{0, 2});
    REQUIRE(download(exec, storage.values) == std::vector<double>{5, 0, 7, 8, 11, 22, 33, 44});
    REQUIRE_THROWS_WITH(to_blocks(exec, a, {3, 2}), ContainsSubstring("blocks of 3 by 2 do not divide"));
    REQUIRE_THROWS_WITH(to_blocks(exec, a, {0, 2}), "to_blocks: a block cannot be 0 by 2");
    REQUIRE_THROWS_WITH(from_blocks(exec, BlockCsrMatrix{pattern, BlockSize{2, 1}, values}),
                        "from_blocks: the blocks have 6 elements but values has 12");
  });
}

TEST_CASE("everyday: storage that is too small is refused in the name of the call", "[everyday]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, tridiagonal(3));
    const auto list = [&](const std::vector<int>& items) { return upload(exec, items); };
    const auto storage = into(list({9, 9, 9, 9}), list({9}), upload(exec, std::vector(1, 9.0)));
    REQUIRE_THROWS_WITH(select_columns(exec, a, list({2, 0}), storage),
                        "select_columns: the result needs 4 columns but its storage has 1");
    REQUIRE_THROWS_WITH(select_columns(exec, a, list({0, 0}), storage),
                        "select_columns: the result needs 4 columns but its storage has 1");
    REQUIRE_THROWS_WITH(summarize_groups(exec, a, Statistic::sum, list({0, 0, 0}), 1, storage),
                        "summarize_groups: the result needs 3 columns but its storage has 1");
    REQUIRE(download(exec, storage.row_offsets) == std::vector(4, 9));
  });
}

TEST_CASE("everyday: one-hot coding", "[everyday][kernels]") {
  for_each_backend([](const auto& exec) {
    const auto cells = upload(exec, std::vector{1, 0, 1, 999999, 5, 0});
    const auto table = strided(cells, 0, 3, 1, 2, 3);
    REQUIRE_SAME_BITS(download(exec, one_hot<double>(exec, table, {2, 1000000})),
                      Csr<double>{3, 1000002, {0, 2, 4, 6}, {1, 1000001, 0, 7, 1, 2}, {1, 1, 1, 1, 1, 1}});
    REQUIRE_THROWS_WITH(one_hot<double>(exec, table, {2, 5}),
                        "one_hot: row 0 has category 999999 in column 1, which has 5 categories");
    REQUIRE_THROWS_WITH(one_hot<double>(exec, table, {2}),
                        ContainsSubstring("2 columns but there are 1 counts"));
    REQUIRE_THROWS_AS(one_hot<double>(exec, table, {1 << 30, 1 << 30}), std::overflow_error);
  });
}

TEST_CASE("everyday: a change of type rounds, and refuses overflow", "[everyday]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    using Real = decltype(std::abs(Value{}));
    const double inf = std::numeric_limits<double>::infinity();
    const double largest = 0x1.fffffefffffffp127;
    const Csr<double> sample{1, 5, {0, 3}, {0, 2, 4}, {0.1, -inf, largest}};
    const Csr<Value> expected{1, 5, {0, 3}, {0, 2, 4}, {Real(0.1), Real(-inf), Real(largest)}};
    for_each_backend([&](const auto& exec) {
      const auto a = upload(exec, sample, IndexBase::one);
      const auto converted = convert<Value, Offset, Index>(exec, a);
      REQUIRE_SAME_BITS(download(exec, converted), expected);
      REQUIRE(convert_values<Value>(exec, converted).identity() == converted.identity());
      REQUIRE_SAME_BITS(download(exec, convert<Value, Offset, Index>(exec, converted)), expected);
      if constexpr (sizeof(Real) == 4) {
        const auto too_large = a.with_values(upload(exec, std::vector{1.0, -0x1.ffffffp127, 1e300}));
        REQUIRE_THROWS_WITH((convert<Value, Offset, Index>(exec, too_large)),
                            "convert: the value of entry 1 does not fit a float");
      }
      if constexpr (std::is_same_v<Value, double> && sizeof(Index) == 8) {
        const auto wide = upload<Offset, Index>(exec, Csr<double>{1, Count{1} << 31, {0, 0}});
        REQUIRE_THROWS_AS((convert<double, int, int>(exec, wide)), std::overflow_error);
      }
    });
  });
}

TEST_CASE("everyday: boundary conditions keep the pattern", "[everyday][kernels]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(9);
    const Table<Value> x(90, 90, [&](Count i, Count j) {
      return i == j || below(random, 3) == 0 ? std::optional(random_value<Value>(random)) : std::nullopt;
    });
    const List list{89, 0, 32, 31, 0};
    const auto zeroed = [&](bool rows, bool columns) {
      return x.map([&](Count i, Count j, Value v) {
        const bool hit =
            (rows && std::ranges::count(list, i) > 0) || (columns && std::ranges::count(list, j) > 0);
        return !hit ? v : Value(i == j ? 7 : 0);
      });
    };
    for_each_backend([&](const auto& exec) {
      const IndexBase base = random_base(random);
      const auto a = upload<Offset, Index>(exec, x.csr(), base);
      const auto lines = upload(exec, shifted<Index>(list, static_cast<int>(base)));
      require_table(exec, "rows", zero_rows(exec, a, lines, 7), zeroed(true, false));
      require_table(exec, "columns", zero_columns(exec, a, lines, 7), zeroed(false, true));
      const auto both = zero_rows_and_columns(exec, a, lines, 7);
      require_table(exec, "both", both, zeroed(true, true));
      REQUIRE(both.identity() == a.identity());
      require_table(exec, "shift", shift_diagonal(exec, a, 3),
                    x.map([](Count i, Count j, Value v) { return i == j ? v + Value(3) : v; }));
    });
  });
}

TEST_CASE("everyday: bad lists and shapes are refused before any output is touched", "[everyday]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, Csr<double>{3, 2, {0, 1, 2, 3}, {0, 0, 1}, {1, 2, 3}}, IndexBase::one);
    const auto list = [&](const std::vector<int>& items) { return upload(exec, items); };
    const auto out = upload(exec, std::vector(3, 9.0));
    REQUIRE_THROWS_WITH(zero_rows(exec, a, list({1, 2}), 1, out),
                        ContainsSubstring("row 2 stores no diagonal"));
    REQUIRE_THROWS_WITH(shift_diagonal(exec, a, 1, out), ContainsSubstring("row 2 stores no diagonal"));
    REQUIRE_THROWS_WITH(zero_columns(exec, a, list({1, 3}), 0, out),
                        "zero_columns: columns[1] is 3 but must be from 1 to 2");
    REQUIRE_THROWS_WITH(zero_rows_and_columns(exec, a, list({1}), 0, out),
                        ContainsSubstring("must be square"));
    REQUIRE(download(exec, out) == std::vector(3, 9.0));
    REQUIRE(download(exec, zero_rows(exec, a, list({2}), 0).values()) == std::vector<double>{1, 0, 3});
    REQUIRE(download(exec, zero_rows(exec, a, list({3, 1}), 5).values()) == std::vector<double>{5, 2, 0});

    REQUIRE_THROWS_WITH(select_rows(exec, a, list({0})), "select_rows: rows[0] is 0 but must be from 1 to 3");
    REQUIRE_THROWS_WITH(reshape(exec, a, 4, 2), "reshape: a is 3 by 2 and cannot become 4 by 2");
    const auto wide = upload(exec, Csr<double>{3, 1 << 30, {0, 0, 0, 0}});
    REQUIRE_THROWS_WITH(vstack(exec, std::vector{a, wide}), ContainsSubstring("2 columns but part 1 has"));
    REQUIRE_THROWS_AS(hstack(exec, std::vector{wide, wide}), std::overflow_error);
    REQUIRE_THROWS_AS(reshape(exec, wide, 1, Count{3} << 30), std::overflow_error);
    REQUIRE_THROWS_WITH(to_dense(exec, a, strided(out, 0, 3, 1, 2, 0)),
                        ContainsSubstring("overlap each other"));
  });
}

}  // namespace riffle::test
