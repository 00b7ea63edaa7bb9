#include <riffle/row_dots.hpp>

#include "support/dense.hpp"
#include "support/support.hpp"

namespace riffle::test {
namespace {

using Vector = std::vector<double>;

/// Whether the rows share a key, and their score. Both matrices are canonical.
template <class Value>
std::pair<bool, Value> reference_score(const Csr<Value>& a, Count i, const Csr<Value>& b, Count j,
                                       Similarity similarity) {
  bool shared = false;
  Value dot = 0;
  for (Count p = a.offsets[i], q = b.offsets[j]; p < a.offsets[i + 1] && q < b.offsets[j + 1];) {
    if (a.columns[p] == b.columns[q]) {
      shared = true;
      dot += a.values[p++] * b.values[q++];
    } else {
      ++(a.columns[p] < b.columns[q] ? p : q);
    }
  }
  if (similarity == Similarity::dot) return {shared, dot};
  const Value norms = std::sqrt(reference_score(a, i, a, i, Similarity::dot).second) *
                      std::sqrt(reference_score(b, j, b, j, Similarity::dot).second);
  return {shared, norms == 0 ? 0 : dot / norms};
}

template <class Offset = int, class Index = int, class Value>
void check_all_forms(Random& random, const Csr<Value>& given_a, const Csr<Value>& given_b, Count k,
                     Similarity similarity) {
  const auto a = reference::canonical(given_a);
  const auto b = reference::canonical(given_b);
  const int base = static_cast<int>(below(random, 2));
  Csr<Value> product{a.rows, b.rows};
  std::vector<Count> top_rows(a.rows * k, -1);
  std::vector<Value> top_scores(a.rows * k);
  for (Count i = 0; i < a.rows; ++i) {
    std::vector<std::pair<Value, Count>> matches;
    for (Count j = 0; j < b.rows; ++j) {
      const auto [shared, score] = reference_score(a, i, b, j, similarity);
      if (!shared) continue;
      product.push(j, score);
      matches.emplace_back(score, j);
    }
    product.end_row();
    std::ranges::stable_sort(matches, std::greater(), [](const auto& match) { return match.first; });
    for (Count place = 0; place < std::min(k, std::ssize(matches)); ++place) {
      top_scores[i * k + place] = matches[place].first;
      top_rows[i * k + place] = matches[place].second + base;
    }
  }
  std::vector<int> a_rows;
  std::vector<int> b_rows;
  std::vector<Value> listed;
  while (listed.size() < 100) {
    a_rows.push_back(static_cast<int>(below(random, a.rows)));
    b_rows.push_back(static_cast<int>(below(random, b.rows)));
    listed.push_back(reference_score(a, a_rows.back(), b, b_rows.back(), similarity).second);
  }
  std::vector<Value> against_all(b.rows);
  for (Count j = 0; j < b.rows; ++j) against_all[j] = reference_score(a, a_rows[0], b, j, similarity).second;

  for_each_backend([&](const auto& exec) {
    const auto left = jagged_rows(exec, upload<Offset, Index>(exec, given_a, static_cast<IndexBase>(base)));
    const auto right = jagged_rows(exec, upload<Offset, Index>(exec, given_b));
    const auto dots = upload(exec, std::vector<Value>(listed.size()));
    row_dots(exec, left, upload(exec, shifted<int>(a_rows, base)), right, upload(exec, b_rows), dots,
             {similarity});
    REQUIRE_SAME_BITS(download(exec, dots), listed);
    const auto all_dots = upload(exec, std::vector<Value>(b.rows));
    row_dots(exec, left, a_rows[0] + base, right, all_dots, {similarity});
    REQUIRE_SAME_BITS(download(exec, all_dots), against_all);
    const auto index = inverted_index(exec, right);
    REQUIRE_SAME_BITS(download(exec, all_row_dots(exec, left, index, {similarity})), product);
    const auto rows = upload(exec, std::vector<Count>(a.rows * k, 77));
    const auto scores = upload(exec, std::vector<Value>(a.rows * k, 77));
    top_row_dots(exec, left, index, strided(rows, 0, a.rows, k, k, 1), strided(scores, 0, a.rows, k, k, 1),
                 {similarity});
    REQUIRE_SAME_BITS(download(exec, rows), top_rows);
    REQUIRE_SAME_BITS(download(exec, scores), top_scores);
  });
}

template <class Key>
void check_keys_from(Key first) {
  const auto keys = [&](std::vector<Key> list) {
    for (Key& key : list) key += first;
    return list;
  };
  for_each_backend([&](const auto& exec) {
    const auto a = jagged_rows(exec, upload(exec, std::vector{0, 3}), upload(exec, keys({1, 2, 7})),
                               upload(exec, Vector{0.5, 2, 4}));
    const auto b = jagged_rows(exec, upload(exec, std::vector{0, 2, 2, 5}),
                               upload(exec, keys({2, 6, 0, 1, 7})), upload(exec, Vector{1, 1.5, 3, 2, 0.25}));
    const auto dots = upload(exec, Vector(3, 9));
    row_dots(exec, a, 0, b, dots);
    CHECK(download(exec, dots) == Vector{2, 0, 2});
    REQUIRE_SAME_BITS(download(exec, all_row_dots(exec, a, b)), Csr<double>{1, 3, {0, 2}, {0, 2}, {2, 2}});
    const auto rows = upload(exec, std::vector<Count>(3));
    top_row_dots(exec, a, b, strided(rows, 0, 1, 3, 3, 1), strided(dots, 0, 1, 3, 3, 1));
    CHECK(download(exec, rows) == std::vector<Count>{0, 2, -1});
    CHECK(download(exec, dots) == Vector{2, 2, 0});
  });
}

}  // namespace

TEST_CASE("row dots: keys may be any integers", "[row_dots]") {
  for (const Count first : {Count{0}, Count{1} << 40, Count{-3}, INT64_MIN, INT64_MAX - 7})
    check_keys_from(first);
  check_keys_from((std::uint64_t{1} << 63) - 3);
}

TEST_CASE("row dots: every form has the reference's bits", "[row_dots]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    if constexpr (std::is_floating_point_v<Value>) {
      Random random(1);
      for (int round = 0; round < 6; ++round) {
        const Count keys = 1 + below(random, 600);
        const auto a = random_matrix<Value>(random, 1 + below(random, 40), keys, round < 3 ? 3 : 50);
        const auto b = random_matrix<Value>(random, 1 + below(random, 300), keys, 1 + below(random, 40));
        check_all_forms<Offset, Index>(random, a, b, std::array{1, 10, 400}[round % 3],
                                       static_cast<Similarity>(round % 2));
      }
    }
  });
}

TEST_CASE("row dots: a search crosses windows and bands, and ties go to the lower row", "[row_dots]") {
  Random random(2);
  const auto zipf = [&](Count) { return below(random, below(random, below(random, 3000) + 1) + 1); };
  auto a = matrix_from<double>(random, 4, 3000, [](Count row) { return 30 * row; }, zipf);
  auto b = matrix_from<double>(
      random, 34000, 3000, [&](Count row) { return row / 3000 == 4 ? 0 : below(random, 4); }, zipf);
  check_all_forms(random, a, b, 10, Similarity::cosine);
  std::ranges::fill(a.values, 1);
  std::ranges::fill(b.values, 1);
  check_all_forms(random, a, b, 70, Similarity::dot);
}

TEST_CASE("row dots: a row that shares a key matches even if its score is zero", "[row_dots]") {
  Random random(3);
  const Csr<double> a{2, 40, {0, 2, 3}, {0, 1, 39}, {-1, 1, -1}};
  Csr<double> b{4, 40, {0, 1, 3, 3, 6}, {0, 0, 1, 0, 1, 39}, {0, 2, 2, 0, -0.0, 0}};
  check_all_forms(random, a, b, 5, Similarity::dot);
  for (; b.rows < 100; ++b.rows) b.end_row();  // So that the queries reach few of the rows.
  check_all_forms(random, a, b, 5, Similarity::dot);
}

TEST_CASE("row dots: keys may span their whole type", "[row_dots]") {
  for_each_backend([](const auto& exec) {
    const auto rows = jagged_rows(exec, upload(exec, std::vector{0, 3, 5}),
                                  upload(exec, std::vector<Count>{INT64_MIN, -1, INT64_MAX, 0, INT64_MAX}),
                                  upload(exec, Vector{1, 2, 3, 4, 5}));
    REQUIRE_SAME_BITS(download(exec, all_row_dots(exec, rows, rows)),
                      Csr<double>{2, 2, {0, 2, 4}, {0, 1, 0, 1}, {14, 15, 15, 41}});
  });
}

TEST_CASE("row dots: NaN ranks last, and an empty collection has no matches", "[row_dots]") {
  for_each_backend([](const auto& exec) {
    const double infinity = std::numeric_limits<double>::infinity();
    const auto a = jagged_rows(exec, upload(exec, Csr<double>{1, 1, {0, 1}, {0}, {1}}));
    const auto b = jagged_rows(
        exec, upload(exec, Csr<double>{3, 1, {0, 1, 2, 3}, {0, 0, 0}, {std::nan(""), -infinity, 0}}));
    const auto none = jagged_rows(exec, upload(exec, Csr<double>{0, 1}));
    const auto rows = upload(exec, std::vector<Count>(4));
    const auto scores = upload(exec, Vector(4));
    top_row_dots(exec, a, b, strided(rows, 0, 1, 4, 4, 1), strided(scores, 0, 1, 4, 4, 1));
    CHECK(download(exec, rows) == std::vector<Count>{2, 1, 0, -1});
    top_row_dots(exec, a, none, strided(rows, 0, 1, 4, 4, 1), strided(scores, 0, 1, 4, 4, 1));
    CHECK(download(exec, rows) == std::vector<Count>(4, -1));
    CHECK(all_row_dots(exec, a, none).nnz() == 0);
    CHECK(all_row_dots(exec, none, b).rows() == 0);
  });
}

TEST_CASE("row dots: bad collections and row numbers are refused, naming the place", "[row_dots]") {
  for_each_backend([](const auto& exec) {
    const auto build = [&](const std::vector<int>& offsets, const std::vector<Count>& keys) {
      return jagged_rows(exec, upload(exec, offsets), upload(exec, keys), upload(exec, Vector(3)));
    };
    CHECK_THROWS_WITH(build({0, 2, 1, 3}, {1, 2, 3}),
                      "jagged_rows: offsets[2] is 1 but the offsets must rise from 0 to 3");
    CHECK_THROWS_WITH(build({0, 4}, {1, 2, 3}), ContainsSubstring("offsets[1] is 4"));
    CHECK_THROWS_WITH(build({0, 1, 3}, {5, 2, 2}),
                      "jagged_rows: keys[2] does not exceed the key before it in its row");
    CHECK_THROWS_WITH(build({0, 2}, {1, 2}), "jagged_rows: keys has 2 elements but values has 3");
    const auto a = build({0, 1, 3}, {5, 2, 3});
    const auto dots = upload(exec, Vector(2, 9));
    CHECK_THROWS_WITH(
        row_dots(exec, a, upload(exec, std::vector{0, 1}), a, upload(exec, std::vector{1, 2}), dots),
        "row_dots: b_rows[1] is 2 but b has 2 rows, counted from 0");
    CHECK_THROWS_WITH(row_dots(exec, a, -1, a, dots),
                      "row_dots: a_row is -1 but a has 2 rows, counted from 0");
    CHECK(download(exec, dots) == Vector(2, 9));
  });
}

}  // namespace riffle::test
