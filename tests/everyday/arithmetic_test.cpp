#include <riffle/elementwise.hpp>
#include <riffle/statistics.hpp>

#include "everyday/samples.hpp"

namespace riffle::test {
namespace {

using reference::times;
constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

template <class Value>
Table<Value> either(const Table<Value>& a, const Table<Value>& b,
                    const std::type_identity_t<std::function<Value(Value, Value)>>& function) {
  return {a.rows, a.cols, [&](Count i, Count j) {
            return a(i, j) || b(i, j) ? std::optional(function(a.dense(i, j), b.dense(i, j))) : std::nullopt;
          }};
}

template <class Value>
Table<Value> product(const Table<Value>& a, const Table<Value>& b) {
  return a.map([&](Count i, Count j, Value x) {
    return b(i, j) ? std::optional(times(x, b.dense(i, j))) : std::nullopt;
  });
}

template <class Value>
Value total(const Table<Value>& a) {
  return reference::stored_sum(a.cells, [](Value x) { return x; });
}

template <class Value>
Table<Value> lines_of(const Table<Value>& a, Per per) {
  return per == Per::row ? a : per == Per::column ? a.transposed() : a.reshaped(1, a.rows * a.cols);
}

template <class Value>
using Line = std::vector<std::optional<Value>>;

template <class Value>
Value exact_statistic(const Line<Value>& line, Statistic statistic) {
  using Real = decltype(std::abs(Value{}));
  const auto squares = [](Value x) {
    return Value(std::real(x) * std::real(x) + std::imag(x) * std::imag(x));
  };
  const auto size = [&](Value x) { return Value(std::sqrt(std::real(squares(x)))); };
  const auto plain = [](Value x) { return x; };
  switch (statistic) {
    case Statistic::nonzeros:
      return reference::stored_sum(line, [](Value x) { return Value(x != Value{}); });
    case Statistic::sum:
      return reference::stored_sum(line, plain);
    case Statistic::mean:
      return reference::stored_sum(line, plain) / static_cast<Real>(line.size());
    case Statistic::sum_of_squares:
      return reference::stored_sum(line, squares);
    case Statistic::norm1:
      return reference::stored_sum(line, size);
    case Statistic::norm2:
      return std::sqrt(std::real(reference::stored_sum(line, squares)));
    default:
      break;
  }
  Real best = statistic == Statistic::norm_max ? 0 : std::real(line.at(0).value_or(0));
  for (const auto& cell : line) {
    const Real x = std::real(statistic == Statistic::norm_max ? size(cell.value_or(0)) : cell.value_or(0));
    best = statistic == Statistic::min ? std::min(best, x) : std::max(best, x);
  }
  return best;
}

template <class Result, class Value>
std::vector<Result> of_lines(
    const Table<Value>& lines,
    const std::type_identity_t<std::function<Result(const Line<Value>&)>>& function) {
  std::vector<Result> results;
  for (Count i = 0; i < lines.rows; ++i) results.push_back(function(lines.row(i)));
  return results;
}

Csr<double> one_row(const std::vector<std::optional<double>>& cells) {
  return Table<double>(1, std::ssize(cells), [&](Count, Count j) { return cells[j]; }).csr();
}

}  // namespace

TEST_CASE("everyday: element-wise functions equal the dense ones", "[everyday]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(1);
    for (const auto& sample : everyday_samples<Value>(random)) {
      const Table<Value> x(sample);
      const Table<Value> y(overlapping(random, x));
      const auto by_row = random_values<Value>(random, x.rows);
      const auto by_column = random_values<Value>(random, x.cols);
      const auto dense = random_dense<Value>(random, x.rows, x.cols, Storage::spread);
      const auto alpha = random_value<Value>(random);
      const auto scaled = x.map([&](Count, Count, Value v) { return times(alpha, v); });
      auto added = dense.elements;
      const auto by_dense = x.map([&](Count i, Count j, Value v) {
        added[dense.place(i, j)] += times(alpha, v);
        return times(v, dense.elements[dense.place(i, j)]);
      });
      const auto rows = x.map([&](Count i, Count, Value v) { return times(v, by_row[i]); });
      const auto columns = x.map([&](Count, Count j, Value v) { return times(v, by_column[j]); });
      const auto large =
          x.map([](Count, Count, Value v) { return std::abs(v) > 0.5 ? std::optional(v) : std::nullopt; });
      const auto unequal = either(x, y, [](Value u, Value v) { return Value(u != v); });
      const auto both = product(x, y);
      const auto b_sample = y.csr();
      for_each_backend([&](const auto& exec) {
        const auto a = upload<Offset, Index>(exec, sample, random_base(random));
        const auto b = upload<Offset, Index>(exec, b_sample, random_base(random));
        const auto elements = upload(exec, dense.elements);
        require_table(exec, "scale", scale(exec, alpha, a), scaled);
        require_table(exec, "rows", scale_rows(exec, a, upload(exec, by_row)), rows);
        require_table(exec, "columns", scale_columns(exec, a, upload(exec, by_column)), columns);
        require_table(exec, "dense", elementwise(exec, Binary::multiply, a, dense.over(elements)), by_dense);
        require_table(exec, "drop_small", drop_small(exec, a, 0.5), large);
        require_table(exec, "multiply", elementwise(exec, Binary::multiply, a, b), both);
        require_table(exec, "not_equal", elementwise(exec, Binary::not_equal, a, b), unequal);
        require_table(exec, "square", elementwise(exec, Unary::square, b), product(y, y));
        add_to_dense(exec, alpha, a, dense.over(elements));
        REQUIRE_SAME_BITS(download(exec, elements), added);
        REQUIRE_SAME_BITS(download(exec, sum_of_products(exec, a, b)), {total(both)});
        REQUIRE_SAME_BITS(download(exec, sum_of_products(exec, a, b, a)), {total(product(both, x))});
        REQUIRE_SAME_BITS(download(exec, sum_of_products(exec, b, b, b)), {total(product(product(y, y), y))});
      });
    }
  });
}

TEST_CASE("everyday: each named function, with NaN, infinity and absent entries", "[everyday][kernels]") {
  const std::vector<std::optional<double>> kinds{std::nullopt, 0.0, -0.0, 0.5, -2.5, 3.5, inf, -inf, nan};
  const auto count = std::ssize(kinds);
  const Table<double> x(count, count, [&](Count i, Count) { return kinds[i]; });
  const Table<double> y = x.transposed();
  const std::pair<Unary, double (*)(double)> unary[]{
      {Unary::negate, [](double v) { return -v; }},
      {Unary::conjugate, [](double v) { return v; }},
      {Unary::real, [](double v) { return v; }},
      {Unary::imag, [](double) { return 0.0; }},
      {Unary::sign, [](double v) { return v > 0   ? 1
                                          : v < 0 ? -1
                                                  : v; }},
      {Unary::relu, [](double v) { return std::max(v, 0.0); }},
      {Unary::abs, std::fabs},
      {Unary::sqrt, std::sqrt},
      {Unary::floor, std::floor},
      {Unary::ceil, std::ceil},
      {Unary::round, std::nearbyint},
      {Unary::trunc, std::trunc},
      {Unary::sin, std::sin},
      {Unary::tan, std::tan},
      {Unary::asin, std::asin},
      {Unary::atan, std::atan},
      {Unary::sinh, std::sinh},
      {Unary::tanh, std::tanh},
      {Unary::asinh, std::asinh},
      {Unary::atanh, std::atanh},
      {Unary::expm1, std::expm1},
      {Unary::log1p, std::log1p}};
  const std::pair<Binary, double (*)(double, double)> binary[]{
      {Binary::not_equal, [](double u, double v) { return u != v ? 1.0 : 0; }},
      {Binary::less, [](double u, double v) { return u < v ? 1.0 : 0; }},
      {Binary::greater, [](double u, double v) { return u > v ? 1.0 : 0; }},
      {Binary::min, [](double u, double v) { return std::isnan(v) ? v : std::min(u, v); }},
      {Binary::max, [](double u, double v) { return std::isnan(v) ? v : std::max(u, v); }}};
  const auto mapped = [&](const std::function<std::optional<double>(double)>& function) {
    return x.map([&](Count, Count, double v) { return function(v); });
  };
  for_each_backend([&](const auto& exec) {
    const auto a = upload(exec, x.csr());
    const auto b = upload(exec, y.csr());
    for (const auto& [name, function] : unary) {
      const auto got = download(exec, elementwise(exec, name, a).values());
      const auto expected = mapped(function).csr().values;
      for (std::size_t i = 0; i < got.size(); ++i) {
        CAPTURE(name, i, got[i], expected[i]);
        const double slack = name >= Unary::sin ? 1e-15 * std::fabs(got[i]) : 0;
        REQUIRE((same_bits(got[i], expected[i]) || std::fabs(got[i] - expected[i]) < slack));
      }
    }
    for (const auto& [name, function] : binary) {
      require_table(exec, "two patterns", elementwise(exec, name, a, b), either(x, y, function));
      require_table(exec, "one pattern", elementwise(exec, name, a, elementwise(exec, Unary::negate, a)),
                    either(x, mapped(std::negate{}), function));
    }
    require_table(exec, "multiply", elementwise(exec, Binary::multiply, a, b), product(x, y));
    require_table(exec, "scale", scale(exec, inf, a), mapped([](double v) { return v * inf; }));
    require_table(exec, "divide", elementwise(exec, Binary::divide, a, 3),
                  mapped([](double v) { return v / 3; }));
    require_table(exec, "equal", elementwise(exec, Binary::equal, a, 0.5),
                  mapped([](double v) { return v == 0.5; }));
    require_table(exec, "at least", elementwise(exec, Binary::greater_equal, a, 3.5),
                  mapped([](double v) { return v >= 3.5; }));
    require_table(exec, "at most", drop(exec, a, Binary::less_equal, 0.5),
                  mapped([](double v) { return v <= 0.5 ? std::nullopt : std::optional(v); }));
    require_table(exec, "zeros", drop_zeros(exec, a),
                  mapped([](double v) { return v == 0 ? std::nullopt : std::optional(v); }));
    const std::vector<double> divisors{0, 1, nan, 3, inf, 0, 7, -0.0, 2};
    require_table(exec, "rows", divide_rows(exec, a, upload(exec, divisors)),
                  x.map([&](Count i, Count, double v) { return v / divisors[i]; }));
    require_table(exec, "columns", divide_columns(exec, a, upload(exec, divisors)),
                  x.map([&](Count, Count j, double v) { return v / divisors[j]; }));
  });
}

TEST_CASE("everyday: complex functions, and those that need real numbers", "[everyday]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    if constexpr (!std::is_arithmetic_v<Value>) {
      using Values = std::vector<Value>;
      const auto huge = std::numeric_limits<typename Value::value_type>::max() / 8;
      for_each_backend([&](const auto& exec) {
        const auto a = upload<Offset, Index>(exec, Csr<Value>{1, 3, {0, 2}, {0, 2}, {{3, -4}, {0, huge}}});
        const auto values = [&](auto function, auto... other) {
          return download(exec, elementwise(exec, function, a, other...).values());
        };
        REQUIRE(values(Unary::abs) == Values{5, huge});
        REQUIRE(values(Unary::conjugate) == Values{{3, 4}, {0, -huge}});
        REQUIRE(values(Unary::negate) == Values{{-3, 4}, {0, -huge}});
        REQUIRE(values(Unary::real) == Values{3, 0});
        REQUIRE(values(Unary::imag) == Values{-4, huge});
        REQUIRE(values(Binary::divide, Value(1, 1)) == Values{{-0.5, -3.5}, {huge / 2, huge / 2}});
        REQUIRE(values(Binary::divide, Value(0, huge))[1] == Value(1));
        REQUIRE_THROWS_WITH(values(Unary::floor), ContainsSubstring("floor needs a real matrix"));
        REQUIRE_THROWS_WITH(values(Binary::less, a), ContainsSubstring("less needs a real matrix"));
        REQUIRE_THROWS_WITH(argmax(exec, a, Per::row), ContainsSubstring("argmax: max needs a real matrix"));
      });
    }
  });
}

TEST_CASE("everyday: results share a pattern, or fill the caller's memory", "[everyday]") {
  for_each_backend([&](const auto& exec) {
    const auto a = upload(exec, tridiagonal(3), IndexBase::one);
    const auto values = upload(exec, std::vector<double>(8, 9));
    const auto twice = scale(exec, 2, a, values);
    REQUIRE(twice.identity() == a.identity());
    REQUIRE(elementwise(exec, Binary::max, a, twice).columns().data() == a.columns().data());
    REQUIRE(download(exec, values) == std::vector<double>{4, -2, -2, 4, -2, -2, 4, 9});
    REQUIRE_THROWS_WITH(scale(exec, 2, twice, values), "scale: an output array overlaps an input");
    REQUIRE_THROWS_WITH(scale(exec, 2, a, upload(exec, std::vector<double>(6))),
                        "scale: the result needs 7 elements but its storage has 6");

    REQUIRE(drop(exec, a, Binary::greater, 0, size_only) == 4);
    const auto storage =
        into(upload(exec, std::vector<int>(4, 9)), upload(exec, std::vector<int>(3, 9)), values);
    REQUIRE_THROWS_WITH(drop(exec, a, Binary::greater, 0, storage), ContainsSubstring("needs 4 columns"));
    REQUIRE(download(exec, storage.row_offsets) == std::vector<int>(4, 9));
    const auto kept = drop(exec, a, Binary::less, 0, storage);
    REQUIRE(download(exec, storage.row_offsets) == std::vector{1, 2, 3, 4});
    REQUIRE(download(exec, storage.columns) == std::vector{1, 2, 3});
    const auto copy = into(upload(exec, std::vector<int>(4)), upload(exec, std::vector<int>(3)),
                           upload(exec, std::vector<double>(3)));
    REQUIRE_SAME_BITS(download(exec, elementwise(exec, Unary::negate, kept, copy)),
                      Csr<double>{3, 3, {0, 1, 2, 3}, {0, 1, 2}, {-2, -2, -2}});
  });
}

TEST_CASE("everyday: functions that would fill the matrix are refused by name", "[everyday]") {
  for_each_backend(Size::large, [&](const auto& exec) {
    const auto a = upload(exec, tridiagonal(3));
    const auto fills = [](const char* name) {
      return ContainsSubstring(name + std::string(" would turn zeros"));
    };
    REQUIRE_THROWS_WITH(elementwise(exec, Unary::exp, a), fills("elementwise: exp"));
    REQUIRE_THROWS_WITH(elementwise(exec, Unary::reciprocal, a), fills("reciprocal"));
    REQUIRE_THROWS_WITH(elementwise(exec, Binary::equal, a, a), fills("equal"));
    REQUIRE_THROWS_WITH(elementwise(exec, Binary::divide, a, a), fills("divide"));
    REQUIRE_THROWS_WITH(elementwise(exec, Binary::less, a, 1), fills("less"));
    REQUIRE_THROWS_WITH(elementwise(exec, Binary::min, a, nan), fills("min"));
    const auto nine = upload(exec, std::vector<double>(9));
    REQUIRE_THROWS_WITH(elementwise(exec, Binary::max, a, strided(nine, 0, 3, 3, 3, 1)),
                        ContainsSubstring("max with a dense matrix"));
    REQUIRE_THROWS_WITH(elementwise(exec, Binary::max, a, upload(exec, tridiagonal(4))),
                        "elementwise: a is 3 by 3 but b is 4 by 4");
    REQUIRE_THROWS_WITH(scale_rows(exec, a, nine), "scale_rows: a has 3 rows but x has 9 elements");
    REQUIRE_THROWS_WITH(drop(exec, a, Binary::max, 0), "drop: max is not a comparison");
    REQUIRE_THROWS_WITH(summarize(exec, a, CentralMoment{0}, Per::row), ContainsSubstring("not 0"));
    REQUIRE_THROWS_WITH(argmin(exec, upload(exec, one_row({})), Per::row),
                        ContainsSubstring("of 0 elements"));
    REQUIRE_THROWS_WITH(summarize_groups(exec, a, Statistic::sum, upload(exec, std::vector{0, 2, 5}), 2),
                        "summarize_groups: labels[1] is 2 but must be from 0 to 1");
  });
}

TEST_CASE("everyday: statistics equal the dense ones", "[everyday]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    constexpr bool is_real = std::is_arithmetic_v<Value>;
    Random random(2);
    for (const auto& sample : everyday_samples<Value>(random)) {
      for (const Per per : {Per::row, Per::column, Per::matrix}) {
        const auto lines = lines_of(Table<Value>(sample), per);
        const bool has_order = is_real && lines.cols > 0;
        std::vector<std::vector<Value>> expected;
        while (expected.size() <=
               static_cast<std::size_t>(has_order ? Statistic::max : Statistic::norm_max)) {
          const auto statistic = static_cast<Statistic>(expected.size());
          expected.push_back(
              of_lines<Value>(lines, [&](const auto& line) { return exact_statistic(line, statistic); }));
        }
        // Columns are the rows of a transpose, which is slow on the emulator.
        for_each_backend(per == Per::column ? Size::large : Size::small, [&](const auto& exec) {
          const auto a = upload<Offset, Index>(exec, sample, random_base(random));
          const auto sorted = canonicalize(exec, a);
          for (std::size_t statistic = 0; statistic < expected.size(); ++statistic) {
            CAPTURE(sample.rows, sample.cols, per, statistic);
            const auto got =
                summarize(exec, statistic == 1 ? a : sorted, static_cast<Statistic>(statistic), per);
            REQUIRE_SAME_BITS(download(exec, got), expected[statistic]);
          }
          REQUIRE(download(exec, count_nonzeros(exec, sorted, per)) ==
                  of_lines<Count>(lines, [](const auto& line) {
                    return static_cast<Count>(std::real(exact_statistic(line, Statistic::nonzeros)));
                  }));
        });
      }
    }
  });
}

TEST_CASE("everyday: positions of extremes count absent entries, ties and NaNs", "[everyday][kernels]") {
  Random random(3);
  const std::vector<std::optional<double>> kinds{-1.0, -2.0, std::nullopt, -0.0, 0.0, 1.0, -inf, nan};
  for (const auto& [rows, cols, variety] :
       {std::array<Count, 3>{400, 4, 8}, {3, 1500, 2}, {3, 1500, 3}, {9, 40, 5}, {2, 3, 1}}) {
    const Table<double> x(rows, cols,
                          [&, variety = variety](Count, Count) { return kinds[below(random, variety)]; });
    for_each_backend([&](const auto& exec) {
      const IndexBase base = random_base(random);
      const auto a = upload(exec, x.csr(), base);
      for (const Per per : {Per::row, Per::column, Per::matrix}) {
        const auto lines = lines_of(x, per);
        const auto first = [&](const auto& beats) {
          return of_lines<Count>(lines, [&](const auto& line) {
            return reference::first_extreme(line, beats) + static_cast<int>(base);
          });
        };
        REQUIRE(download(exec, argmin(exec, a, per)) == first(std::less{}));
        REQUIRE(download(exec, argmax(exec, a, per)) == first(std::greater{}));
        REQUIRE_SAME_BITS(download(exec, summarize(exec, a, Statistic::max, per)),
                          of_lines<double>(lines, [](const auto& line) {
                            return line[reference::first_extreme(line, std::greater{})].value_or(0) + 0.0;
                          }));
      }
    });
  }
}

TEST_CASE("everyday: sums keep their order at the length of every level", "[everyday]") {
  for (const Size size : {Size::small, Size::large}) {
    Random random(4);
    std::vector<Count> lengths{0, 31, 32, 33, 64, 65, 0, 1023, 1024, 1025, 1, 2049, 32769, 33, 33, 0};
    if (size == Size::large) lengths.insert(lengths.end(), {32768, 1025, 1025, (1 << 20) + 1, 47, 70000});
    Count column = 0;
    const auto sample = matrix_from<double>(
        random, std::ssize(lengths), 1 << 21, [&](Count row) { return lengths[row]; },
        [&](Count) { return column++; });
    const auto sums =
        reference::spmv(sample, std::vector(sample.cols, 1.0), std::vector(sample.rows, 0.0), 1.0, 0.0);
    for_each_backend(size, [&](const auto& exec) {
      const auto a = upload(exec, sample);
      REQUIRE_SAME_BITS(download(exec, summarize(exec, a, Statistic::sum, Per::row)), sums);
      REQUIRE_SAME_BITS(download(exec, summarize(exec, a, Statistic::sum, Per::matrix)),
                        {reference::long_sum(sample.values)});
      if (size == Size::large)
        REQUIRE_SAME_BITS(download(exec, summarize(exec, transpose(exec, a), Statistic::sum, Per::column)),
                          sums);
      REQUIRE(elementwise(exec, Binary::multiply, a, upload(exec, sample)).nnz() == sample.nnz());
      REQUIRE_SAME_BITS(download(exec, elementwise(exec, Binary::min, a, upload(exec, sample))), sample);
    });
  }
}

TEST_CASE("everyday: moments and covariances are accurate, and the same everywhere", "[everyday][kernels]") {
  Random random(5);
  // Column 0 has a mean 10^12 times its spread. Column 4 is empty.
  const Table<double> x(1100, 5, [&](Count, Count j) -> std::optional<double> {
    if (j == 4 || below(random, 4) < j) return std::nullopt;
    return random_value<double>(random) + (j == 0 ? 1e13 : 0);
  });
  const auto columns = x.transposed();
  const auto deviations = [&](Count j, int order) {
    return reference::sum_of_deviations(columns.row(j), order);
  };
  const auto require_close = [](double got, long double expected, double tolerance) {
    CAPTURE(got, expected);
    REQUIRE(std::fabs(got - expected) <= tolerance * std::fabs(expected));
  };
  std::vector<double> first_results;
  for_each_backend([&](const auto& exec) {
    const auto a = upload(exec, x.csr());
    const auto variances = download(exec, summarize(exec, a, Statistic::variance, Per::column));
    const auto samples = download(exec, summarize(exec, a, Statistic::sample_variance, Per::column));
    const auto thirds = download(exec, summarize(exec, a, CentralMoment{3}, Per::column));
    const auto elements = upload(exec, std::vector(25, nan));
    covariance(exec, a, strided(elements, 0, 5, 1, 5, 5));
    auto results = download(exec, elements);
    for (Count j = 0; j < x.cols; ++j) {
      require_close(variances[j], deviations(j, 2) / 1100, 1e-11);
      require_close(samples[j], deviations(j, 2) / 1099, 1e-11);
      if (j > 0) require_close(thirds[j], deviations(j, 3) / 1100, 1e-11);
      for (Count k = 0; k < x.cols; ++k) {
        // Shifting by the first sample is exact, and changes no covariance.
        long double products = 0, left = 0, right = 0;
        for (Count i = 0; i < x.rows; ++i) {
          const long double u = static_cast<long double>(x.dense(i, j)) - x.dense(0, j);
          const long double v = static_cast<long double>(x.dense(i, k)) - x.dense(0, k);
          products += u * v, left += u, right += v;
        }
        require_close(results[5 * j + k], (products - left * right / 1100) / 1099, 1e-10);
      }
    }
    for (const auto& more : {variances, samples, thirds})
      results.insert(results.end(), more.begin(), more.end());
    if (first_results.empty()) first_results = results;
    REQUIRE_SAME_BITS(results, first_results);

    const auto extremes = upload(exec, one_row({0x3p1000, std::nullopt, 0x4p1000}));
    REQUIRE(download(exec, summarize(exec, extremes, Statistic::norm2, Per::row))[0] == 0x5p1000);
  });
}

TEST_CASE("everyday: statistics of groups equal the dense ones", "[everyday]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(6);
    for (const auto& sample : everyday_samples<Value>(random)) {
      const Table<Value> x(sample);
      // Either few groups, of which one is empty, or one for each row.
      const bool is_few = x.cols < 1000;
      const Count groups = is_few ? 4 : x.rows;
      std::vector<Count> labels(x.rows);
      for (Count i = 0; i < x.rows; ++i) labels[i] = is_few ? 1 + below(random, 3) : x.rows - 1 - i;
      const Statistic statistic = is_few || !std::is_arithmetic_v<Value> ? Statistic::mean : Statistic::min;
      const Table<Value> expected(groups, x.cols, [&](Count group, Count j) -> std::optional<Value> {
        Line<Value> line;
        for (Count i = 0; i < x.rows; ++i) {
          if (labels[i] == group) line.push_back(x(i, j));
        }
        if (std::ranges::count(line, false, &std::optional<Value>::has_value) == std::ssize(line)) return {};
        return exact_statistic(line, statistic);
      });
      for_each_backend([&](const auto& exec) {
        const IndexBase base = random_base(random);
        const auto list = upload(exec, shifted<Index>(labels, static_cast<int>(base)));
        require_table(
            exec, "groups",
            summarize_groups(exec, upload<Offset, Index>(exec, sample, base), statistic, list, groups),
            expected);
        REQUIRE(summarize_groups(exec, upload<Offset, Index>(exec, sample, base), statistic, list, groups,
                                 size_only) == expected.csr().nnz());
      });
    }
  });
}

}  // namespace riffle::test
