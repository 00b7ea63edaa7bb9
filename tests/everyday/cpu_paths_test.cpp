// Inputs that reach the forms that only a CPU takes: four runs at once, copied rows and merged block rows.
#include <riffle/elementwise.hpp>
#include <riffle/statistics.hpp>
#include <set>

#include "everyday/samples.hpp"

namespace riffle::test {
namespace {

/// Stretches of short rows, then lengths around one, four and 32 runs. The last row ends the arrays early.
template <class Real>
Table<Real> ragged(Random& random, const std::vector<Real>& rare) {
  const std::vector<Count> long_ones{31, 32, 33, 127, 128, 129, 1024, 1100};
  Count length = 0;
  return {300, 1100, [&](Count i, Count j) -> std::optional<Real> {
            if (j == 0) length = i > 150 && i % 7 == 0 ? long_ones[i / 7 % 8] : below(random, i % 2 * 27 + 6);
            if (j >= length) return std::nullopt;
            if (!rare.empty() && below(random, 90) == 0) return rare[below(random, std::ssize(rare))];
            return i % 5 == 0 ? -std::abs(random_value<Real>(random)) : random_value<Real>(random);
          }};
}

template <class Value>
void require_combined(Random& random, const Table<Value>& x, const Table<Value>& y, const auto& upload_as) {
  const Table<Value> both = x.map([&](Count i, Count j, Value v) {
    return y(i, j) ? std::optional(reference::times(v, y.dense(i, j))) : std::nullopt;
  });
  const Table<Value> unequal(x.rows, x.cols, [&](Count i, Count j) {
    return x(i, j) || y(i, j) ? std::optional(Value(x.dense(i, j) != y.dense(i, j))) : std::nullopt;
  });
  for_each_backend(Size::large, [&](const auto& exec) {
    const auto a = upload_as(exec, x.csr(), random_base(random));
    const auto b = upload_as(exec, y.csr(), random_base(random));
    require_table(exec, "multiply", elementwise(exec, Binary::multiply, a, b), both);
    require_table(exec, "not_equal", elementwise(exec, Binary::not_equal, a, b), unequal);
  });
}

}  // namespace

// The emulator and a GPU take every term on its own, so equal bits show that packs change nothing.
TEST_CASE("everyday: rows summed side by side do not disturb each other", "[everyday]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    if constexpr (std::is_arithmetic_v<Value>) {
      using Limits = std::numeric_limits<Value>;
      const Value tiny = std::sqrt(Limits::min()) / 3;
      const std::vector<std::vector<Value>> rarities{
          {},
          {0, -Value{}, tiny, Limits::max() / 64},
          {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}};
      Random random(11);
      for (const auto& rare : rarities) {
        const auto x = ragged<Value>(random, rare);
        std::vector<Value> sums;
        std::vector<Count> leaders;
        for (Count i = 0; i < x.rows; ++i) {
          sums.push_back(reference::stored_sum(x.row(i), [](Value v) { return v; }));
          leaders.push_back(reference::first_extreme(x.row(i), std::greater{}));
        }
        std::vector<Value> first_results;
        for_each_backend([&](const auto& exec) {
          const auto a = upload<Offset, Index>(exec, x.csr());
          REQUIRE_SAME_BITS(download(exec, summarize(exec, a, Statistic::sum, Per::row)), sums);
          REQUIRE(download(exec, argmax(exec, a, Per::row)) == leaders);
          std::vector<Value> results;
          for (const Per per : {Per::row, Per::matrix}) {
            using enum Statistic;
            for (const auto measure :
                 std::vector<detail::everyday::Measure>{sum_of_squares, norm1, norm2, norm_max, min, max,
                                                        variance, CentralMoment{1}, CentralMoment{3}})
              std::ranges::copy(download(exec, summarize(exec, a, measure, per)),
                                std::back_inserter(results));
          }
          if (first_results.empty()) first_results = results;
          REQUIRE_SAME_BITS(results, first_results);
        });
      }
    }
  });
}

TEST_CASE("everyday: a norm scales one row among plain ones", "[everyday][kernels]") {
  for (const double scale : {0x1p-540, 0x1p-1000, 0x1p490, 0x1p1000}) {
    const Table<double> x(40, 2,
                          [&](Count i, Count j) { return (i % 9 == 2 ? scale : 1) * (j == 0 ? 3 : -4); });
    std::vector<double> expected;
    for (Count i = 0; i < x.rows; ++i) expected.push_back(5 * (i % 9 == 2 ? scale : 1));
    for_each_backend([&](const auto& exec) {
      REQUIRE(download(exec, summarize(exec, upload(exec, x.csr()), Statistic::norm2, Per::row)) == expected);
    });
  }
}

TEST_CASE("everyday: an extreme or a NaN is found at each place in a long row", "[everyday]") {
  constexpr Count size = 300;
  for (const double odd : {-9.0, 9.0, std::numeric_limits<double>::quiet_NaN()}) {
    const Table<double> x(size, size, [&](Count i, Count j) { return i == j ? odd : 2.0; });
    for_each_backend(Size::large, [&](const auto& exec) {
      const auto a = upload(exec, x.csr());
      for (const auto& [statistic, expected] :
           {std::pair{Statistic::min, std::min(odd, 2.0)}, std::pair{Statistic::max, std::max(odd, 2.0)},
            std::pair{Statistic::norm_max, std::abs(odd)}}) {
        REQUIRE_SAME_BITS(download(exec, summarize(exec, a, statistic, Per::row)),
                          std::vector<double>(size, expected));
      }
    });
  }
}

TEST_CASE("everyday: rows of a grid combine alike, unless one entry is out of step", "[everyday]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(12);
    // Several tiles of rows, which move by `step` and start again every 400. Some move their last entry on.
    const auto grid = [&](const std::vector<Count>& diagonals, Count step, Count odd_row) {
      return Table<Value>(5000, 420, [&](Count i, Count j) -> std::optional<Value> {
        for (const Count diagonal : diagonals) {
          const Count moved = i % 700 == odd_row && diagonal == diagonals.back() ? 1 : 0;
          if (j == i % 400 * step + diagonal + moved) return random_value<Value>(random);
        }
        return std::nullopt;
      });
    };
    const auto upload_as = [](const auto&... arguments) { return upload<Offset, Index>(arguments...); };
    const auto x = grid({0, 3, 4, 5, 9}, 1, 300);
    require_combined(random, x, grid({1, 4, 5, 6, 10}, 1, 555), upload_as);
    require_combined(random, x, grid({100, 101}, 0, -1), upload_as);
    require_combined(random, x, grid({}, 1, -1), upload_as);
  });
}

TEST_CASE("everyday: blocks of every height, over several jobs", "[everyday]") {
  Random random(13);
  const Table<double> x(240, 600, [&](Count i, Count) {
    const bool is_stored = i == 77 || (i / 20 % 3 != 1 && below(random, 2 + i % 4 * 3) == 0);
    return is_stored ? std::optional(random_value<double>(random)) : std::nullopt;
  });
  for (const BlockSize size : {BlockSize{1, 1}, {2, 2}, {3, 1}, {4, 5}, {5, 600}, {240, 3}}) {
    std::set<std::pair<Count, Count>> used;
    for (Count at = 0; at < x.rows * x.cols; ++at) {
      if (x.cells[at]) used.emplace(at / x.cols / size.rows, at % x.cols / size.cols);
    }
    const Table<double> filled(x.rows, x.cols, [&](Count i, Count j) {
      return used.contains({i / size.rows, j / size.cols}) ? std::optional(x.dense(i, j)) : std::nullopt;
    });
    for_each_backend(Size::large, [&](const auto& exec) {
      const auto blocks = to_blocks(exec, upload(exec, x.csr(), random_base(random)), size);
      REQUIRE(blocks.blocks.nnz() == std::ssize(used));
      require_table(exec, "blocks", from_blocks(exec, blocks), filled);
    });
  }
}

}  // namespace riffle::test
