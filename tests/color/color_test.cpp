#include <riffle/color.hpp>
#include <riffle/independent_set.hpp>

#include "color/sample_graphs.hpp"
#include "support/events.hpp"

namespace riffle::test {
namespace {

constexpr std::array methods{ColorMethod::fast, ColorMethod::best, ColorMethod::greedy, ColorMethod::random};
constexpr std::array kinds{ColorKind::distance1, ColorKind::distance2, ColorKind::columns, ColorKind::rows};

template <class Exec, class View>
Numbers from_zero(const Exec& exec, const View& view, IndexBase base = {}) {
  return shifted<std::int64_t>(download(exec, view), -static_cast<int>(base));
}

/// Every backend must give the reference's colors and classes. Returns the colors.
template <class Value = double, class Offset = std::int32_t, class Index = std::int32_t>
Numbers check_colors(const Csr<double>& a, const ColorOptions& options, IndexBase base = {},
                     Size size = Size::small) {
  INFO("method " << int(options.method) << ", kind " << int(options.kind) << ", " << a.rows << " by "
                 << a.cols);
  const reference::ConflictGraph graph = reference::conflict_graph(a, options.kind);
  Numbers expected = reference::color(graph, options);
  REQUIRE(reference::is_proper(graph, expected));
  Numbers offsets{0};
  Numbers vertices;
  for (const Numbers& members : reference::classes_of(expected)) {
    REQUIRE(!members.empty());
    vertices.insert(vertices.end(), members.begin(), members.end());
    offsets.push_back(std::ssize(vertices));
  }
  const Csr<Value> typed{a.rows, a.cols, a.offsets, a.columns, std::vector<Value>(a.nnz())};
  for_each_backend(size, [&](const auto& exec) {
    const auto matrix = upload<Offset, Index>(exec, typed, base);
    const auto coloring = color(exec, matrix, options);
    REQUIRE_SAME_BITS(from_zero(exec, coloring.colors, base), expected);
    REQUIRE(coloring.count == reference::color_count(expected));
    REQUIRE_SAME_BITS(from_zero(exec, coloring.class_offsets, base), offsets);
    REQUIRE_SAME_BITS(from_zero(exec, coloring.vertices, base), vertices);
  });
  return expected;
}

std::int64_t count_colors(const Csr<double>& a, const ColorOptions& options, Size size = Size::small) {
  return reference::color_count(check_colors(a, options, {}, size));
}

void expect_from_every_method(const Csr<double>& a, ColorKind kind, std::int64_t count) {
  for (const ColorMethod method : methods) {
    const std::int64_t found = count_colors(a, {.method = method, .kind = kind, .effort = 1});
    // Random picks may spread over more colors than are needed.
    CHECK((method == ColorMethod::random ? found >= count : found == count));
  }
}

}  // namespace

TEST_CASE("color: one-sided edges, missing diagonals, ghosts and unsymmetric Jacobians", "[color]") {
  expect_from_every_method(from_rows(3, {{1}, {2}, {0}}), ColorKind::distance1, 3);
  const Csr<double> path = from_rows(3, {{1}, {0, 2}, {1}});
  expect_from_every_method(path, ColorKind::distance2, 3);
  expect_from_every_method(path, ColorKind::columns, 2);
  const Csr<double> ghosts = from_rows(5, {{0, 1, 4}, {0, 1, 3}});
  expect_from_every_method(ghosts, ColorKind::distance1, 2);
  expect_from_every_method(ghosts, ColorKind::distance2, 2);
  expect_from_every_method(from_rows(5, {{0, 4}, {1, 4}}), ColorKind::distance2, 1);
  const Csr<double> full_row =
      graph_where(8, [](auto row, auto column) { return row == 0 || row == column; });
  expect_from_every_method(full_row, ColorKind::columns, 8);
  expect_from_every_method(reference::transposed(full_row), ColorKind::columns, 2);
  expect_from_every_method(full_row, ColorKind::rows, 2);
}

TEST_CASE("color: zero dimensions and no entries", "[color]") {
  for (const ColorKind kind : kinds) {
    const int by_columns = kind == ColorKind::columns ? 1 : 0;
    expect_from_every_method(from_rows(0, {}), kind, 0);
    expect_from_every_method(from_rows(3, {}), kind, by_columns);
    expect_from_every_method(from_rows(0, {{}, {}, {}}), kind, 1 - by_columns);
  }
}

TEST_CASE("color: a complete graph takes a color for each vertex", "[color]") {
  for (const std::int64_t size : {32, 33, 63, 64, 65, 129, 255, 257}) {
    for (const bool loops : {false, true}) {
      const Csr<double> a = graph_where(size, [&](auto row, auto column) { return loops || row != column; });
      for (const ColorMethod method : methods)
        CHECK(count_colors(a, {.method = method, .effort = 0}) == size);
    }
  }
  // More colors than a batch's window, from vertices that are not hubs.
  CHECK(count_colors(star(300), {.kind = ColorKind::distance2}) == 300);
}

TEST_CASE("color: every method and kind equals the reference", "[color]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(sizeof(Value) + 3 * sizeof(Offset));
    for (int trial = 0; trial < 32; ++trial) {
      const std::int64_t rows = 1 + below(random, 400);
      const std::int64_t cols = below(random, 2) == 0 ? rows : 1 + below(random, 400);
      const ColorKind kind = kinds[trial % 4];
      const Csr<double> a =
          random_matrix<double>(random, rows, cols, 1 + below(random, kind == kinds[0] ? 30 : 4));
      const ColorOptions options{.method = methods[trial / 4 % 4],
                                 .kind = kind,
                                 .effort = 0,
                                 .balance = trial % 5 == 0 ? Balance::classes : Balance::none,
                                 .seed = random()};
      check_colors<Value, Offset, Index>(a, options, static_cast<IndexBase>(below(random, 2)));
    }
  });
}

TEST_CASE("color: hubs, among each other and among short rows", "[color]") {
  Random random(5);
  const auto skewed = [&](std::int64_t) { return below(random, below(random, below(random, 3000) + 1) + 1); };
  const Csr<double> a =
      matrix_from<double>(random, 3000, 3100, [](auto row) { return row % 97 == 0 ? 1500 : 4; }, skewed);
  for (const ColorMethod method : methods) check_colors(a, {.method = method, .effort = 0}, IndexBase::one);
  check_colors(a, {.method = ColorMethod::best}, {}, Size::large);
  CHECK(count_colors(star(2000, 5), {}) == 6);
  for (const ColorMethod method : {ColorMethod::fast, ColorMethod::random}) {
    CHECK(count_colors(star(1100), {.method = method, .kind = ColorKind::distance2}) == 1100);
  }
}

TEST_CASE("color: tiles that run at once wait for each other", "[color]") {
  Random random(6);
  for (const std::int64_t band : {40, 40000}) {
    const Csr<double> a = matrix_from<double>(
        random, 40000, 40000, [&](auto) { return below(random, 12); },
        [&](auto row) { return (row + below(random, band)) % 40000; });
    for (const ColorMethod method : methods)
      check_colors(a, {.method = method, .effort = 0}, {}, Size::large);
    if (band == 40) check_colors(a, {.kind = ColorKind::columns}, {}, Size::large);
  }
}

TEST_CASE("color: a large graph is shuffled in longer blocks", "[color]") {
  Random random(12);
  constexpr std::int64_t size = 270001;
  const Csr<double> a = matrix_from<double>(
      random, size, size, [](auto) { return 2; }, [&](auto row) { return row + below(random, 70); });
  check_colors(a, {}, {}, Size::large);
}

TEST_CASE("color: long nets take linear time", "[color]") {
  const auto check = [](const Csr<double>& a, const ColorOptions& options, std::int64_t count, Size size) {
    for_each_backend(size, [&](const auto& exec) {
      const auto matrix = upload(exec, a);
      const auto coloring = color(exec, matrix, options);
      CHECK(coloring.count == count);
      CHECK(is_valid_coloring(exec, matrix, coloring.colors, options.kind));
    });
  };
  check(star(14000), {.kind = ColorKind::columns}, 14000, Size::small);
  check(star(200000), {.kind = ColorKind::distance2}, 200000, Size::large);
  check(star(200000), {}, 2, Size::large);
}

TEST_CASE("color: a path of ten million vertices and a star take few launches", "[color][runtimes]") {
  constexpr int path_size = 10000000;
  constexpr int star_size = 200000;
  std::vector<int> offsets(path_size + 1);
  std::vector<int> columns(2 * path_size - 2);
  for (int entry = 0; entry < std::ssize(columns); ++entry) columns[entry] = entry / 2 + 1 - entry % 2;
  for (int row = 1; row <= path_size; ++row) offsets[row] = std::min(2 * row - 1, 2 * path_size - 2);
  const auto check = [](const auto& exec, const auto& graph, ColorMethod method, int most_colors) {
    INFO("method " << int(method) << ", " << graph.rows() << " vertices");
    const auto colors = upload(exec, std::vector<int>(graph.rows()));
    Count count = 0;
    const Events events = events_of(
        [&] { count = color_into(exec, graph, colors, {.method = method, .symmetry = Symmetry::assume}); });
    CHECK_FALSE(events.launches.empty());
    CHECK(events.launches.size() < 64);
    CHECK(count <= most_colors);
    CHECK(is_valid_coloring(exec, graph, colors));
  };
  const auto check_all = [&](const auto& exec) {
    const auto path = csr_pattern(exec, path_size, path_size, upload(exec, offsets), upload(exec, columns));
    const auto hub = upload(exec, star(star_size));
    for (const ColorMethod method : methods) {
      const bool is_random = method == ColorMethod::random;
      check(exec, path, method, method == ColorMethod::best ? 2 : is_random ? 4 : 3);
      check(exec, hub, method, is_random ? 5 : 2);
    }
  };
  on_gpu() ? check_all(Kokkos::DefaultExecutionSpace()) : check_all(Kokkos::DefaultHostExecutionSpace());
}

TEST_CASE("color: a pattern wrongly declared symmetric still gets colors in range", "[color]") {
  Random random(13);
  const Csr<double> scattered = matrix_from<double>(
      random, 300, 300, [](auto row) { return row == 7 ? 2000 : 5; },
      [&](auto) { return below(random, 300); });
  // All rows list the first three, of which only one lists many back.
  const Csr<double> one_sided = matrix_from<double>(
      random, 9000, 9000, [](auto row) { return row == 0 ? 30000 : 3; },
      [&](auto row) { return row == 0 ? below(random, 9000) : below(random, 3); });
  const auto check = [](const Csr<double>& a, ColorMethod method, ColorKind kind, Size size) {
    for_each_backend(size, [&](const auto& exec) {
      const auto coloring = color(
          exec, upload(exec, a), {.method = method, .kind = kind, .symmetry = Symmetry::assume, .effort = 0});
      const Numbers colors = from_zero(exec, coloring.colors);
      CHECK(std::ranges::min(colors) >= 0);
      CHECK(std::ranges::max(colors) < coloring.count);
    });
  };
  for (const ColorMethod method : methods) {
    check(scattered, method, ColorKind::distance1, Size::small);
    check(one_sided, method, ColorKind::distance2, Size::large);
  }
}

TEST_CASE("color: nets that need far more colors than they have members", "[color]") {
  // Each pair of columns has a row of its own, which it shares with the last column.
  constexpr std::int64_t size = 500;
  std::vector<Numbers> pairs;
  for (std::int64_t second = 0; second < size; ++second) {
    for (std::int64_t first = 0; first < second; ++first) pairs.push_back({first, second, size});
  }
  CHECK(count_colors(from_rows(size + 1, pairs), {.kind = ColorKind::columns}, Size::large) == size + 1);
}

TEST_CASE("color: overlapping long nets equal the reference", "[color]") {
  Random random(7);
  const Csr<double> a = matrix_from<double>(
      random, 400, 3000, [](auto row) { return row < 4 ? 3000 : 3; },
      [&](auto) { return below(random, 3000); });
  for (const ColorMethod method : {ColorMethod::greedy, ColorMethod::random}) {
    check_colors(a, {.method = method, .kind = ColorKind::columns}, {}, Size::large);
  }
}

TEST_CASE("color: best is optimal on stencils and never behind the plain orders", "[color]") {
  CHECK(count_colors(stencil(7, 1), {.method = ColorMethod::best}) == 2);
  CHECK(count_colors(stencil(7), {.method = ColorMethod::best}, Size::large) == 8);
  CHECK(count_colors(stencil(5, 3, 3), {.method = ColorMethod::best}, Size::large) == 24);
  Random random(8);
  for (const ColorKind kind : kinds) {
    const Csr<double> a = random_matrix<double>(random, 24, 24, 5);
    const reference::ConflictGraph graph = reference::conflict_graph(a, kind);
    const Numbers natural = reference::natural_order(graph.size());
    const std::int64_t count = count_colors(a, {.method = ColorMethod::best, .kind = kind});
    CHECK(count <= reference::color_count(reference::first_fit(graph, natural)));
    CHECK(count <= reference::color_count(reference::largest_first(graph, natural)));
  }
}

TEST_CASE("color: balancing evens the classes and keeps their number", "[color]") {
  Random random(9);
  const Csr<double> a = matrix_from<double>(
      random, 1000, 1000, [](auto) { return 3; }, [&](auto) { return below(random, 1000); });
  const auto before = reference::classes_of(check_colors(a, {}));
  const auto after = reference::classes_of(check_colors(a, {.balance = Balance::classes}));
  REQUIRE(after.size() == before.size());
  CHECK(before.front().size() > 1500 / before.size());
  for (const Numbers& members : after) CHECK(members.size() <= 1050 / after.size());
}

TEST_CASE("color: declaring symmetry changes nothing, sorted or not", "[color]") {
  for (Csr<double> a : {stencil(6), star(400, 2)}) {
    for (std::int64_t row = 0; row < a.rows; row += 2) {
      std::reverse(a.columns.begin() + a.offsets[row], a.columns.begin() + a.offsets[row + 1]);
    }
    check_colors(a, {.symmetry = Symmetry::assume});
    check_colors(a,
                 {.method = ColorMethod::greedy, .kind = ColorKind::distance2, .symmetry = Symmetry::assume});
  }
}

TEST_CASE("color: the caller's array is filled, or left alone on an error", "[color]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, from_rows(5, {{0, 1, 4}, {0, 1, 3}}));
    const auto colors = upload(exec, std::vector<int>(5, 9));
    CHECK_THROWS_WITH(color_into(exec, a, colors), "color: there are 2 vertices but colors has 5 items");
    CHECK_THROWS_WITH(color_into(exec, a, colors.data(), {.effort = -1}),
                      "color: effort is -1 but must be from 0 to 1000");
    CHECK(download(exec, colors) == std::vector<int>(5, 9));
    CHECK(color_into(exec, a, colors.data()) == 2);
    CHECK(download(exec, colors) == std::vector<int>{0, 1, 9, 9, 9});
  });
}

TEST_CASE("color: the validity check agrees with the reference", "[color]") {
  Random random(10);
  for (int trial = 0; trial < 24; ++trial) {
    const ColorKind kind = kinds[trial % 4];
    const Csr<double> a = random_matrix<double>(random, 20 + below(random, 40), 20 + below(random, 40), 3);
    const reference::ConflictGraph graph = reference::conflict_graph(a, kind);
    Numbers colors = reference::color_fast(graph, 0);
    colors[below(random, graph.size())] = trial < 4 ? -1 : below(random, reference::color_count(colors) + 1);
    for_each_backend([&](const auto& exec) {
      CHECK(is_valid_coloring(exec, upload(exec, a, IndexBase::one), upload(exec, shifted<int>(colors, 1)),
                              kind) == reference::is_proper(graph, colors));
    });
  }
}

TEST_CASE("independent sets and aggregates equal the reference", "[color]") {
  Random random(11);
  std::vector<Csr<double>> graphs{from_rows(0, {}), from_rows(2, {{}, {}}), star(700), stencil(8)};
  for (int trial = 0; trial < 8; ++trial) {
    graphs.push_back(
        random_matrix<double>(random, 1 + below(random, 600), 1 + below(random, 600), 1 + trial));
  }
  for (const Csr<double>& a : graphs) {
    for (const Distance distance : {Distance::one, Distance::two}) {
      const IndependentSetOptions options{.distance = distance, .seed = random()};
      const auto base = static_cast<IndexBase>(below(random, 2));
      const Numbers roots = reference::independent_set(a, options);
      const Numbers labels = reference::aggregate(a, roots);
      REQUIRE(reference::color_count(labels) == std::ssize(roots));
      for_each_backend([&](const auto& exec) {
        const auto matrix = upload(exec, a, base);
        REQUIRE_SAME_BITS(from_zero(exec, independent_set(exec, matrix, options), base), roots);
        const auto aggregates = aggregate(exec, matrix, options);
        REQUIRE(aggregates.count == std::ssize(roots));
        REQUIRE_SAME_BITS(from_zero(exec, aggregates.roots, base), roots);
        REQUIRE_SAME_BITS(from_zero(exec, aggregates.labels, base), labels);
        const auto own = upload(exec, std::vector<int>(a.rows));
        REQUIRE(aggregate_into(exec, matrix, own, options) == aggregates.count);
        REQUIRE_SAME_BITS(from_zero(exec, own, base), labels);
      });
    }
  }
}

}  // namespace riffle::test
