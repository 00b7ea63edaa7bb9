// Products of every shape of row, against the serial loop.
#include <riffle/memory.hpp>

#include "spgemm/check_product.hpp"
#include "support/events.hpp"

namespace riffle::test {
namespace {

Csr<double> rows_of(Random& random, Count rows, Count cols, Count length,
                    const std::function<Count(Count)>& column = {}) {
  const auto anywhere = [&](Count) { return below(random, cols); };
  return reference::canonical(
      matrix_from<double>(random, rows, cols, [&](Count) { return length; }, column ? column : anywhere));
}

Csr<double> all_ones(Count rows, Count cols) {
  Csr<double> a{rows, cols};
  for (Count row = 0; row < rows; ++row) {
    for (Count column = 0; column < cols; ++column) a.push(column, 1);
    a.end_row();
  }
  return a;
}

void check(const Csr<double>& a, const Csr<double>& b, Size size = Size::small) {
  check_product(a, b, reference::product(a, b), size);
}

}  // namespace

TEST_CASE("spgemm: random matrices of every type have the serial loop's bits", "[spgemm]") {
  Random random(3);
  for_each_type([&]<class Value, class Offset, class Index>() {
    for (int round = 0; round < 12; ++round) {
      INFO("round " << round);
      const Count inner = 1 + below(random, 300);
      const Count cols = std::array<Count, 4>{60, 3000, 400000, 2147483647}[round % 4];
      const auto a = random_matrix<Value>(random, 1 + below(random, 90), inner, 1 + below(random, 12));
      const auto b = random_matrix<Value>(random, inner, cols, 1 + below(random, round % 3 == 0 ? 4 : 30));
      check_product<Offset, Index>(a, b, reference::product(a, b), Size::small,
                                   static_cast<IndexBase>(below(random, 2)),
                                   static_cast<IndexBase>(below(random, 2)));
    }
  });
}

TEST_CASE("spgemm: short rows of every length, by lanes and by warps", "[spgemm]") {
  Random random(4);
  for (const Count length : {1, 3, 4, 7, 8, 12, 40}) {
    const auto a = rows_of(random, 100, 200, length);
    // A warp sorts only products of up to 2^24 columns.
    for (const Count cols : {1 << 24, (1 << 24) + 1}) {
      check(a, rows_of(random, 200, cols, 5, [&](Count) { return cols - 1 - below(random, 1000); }));
      check(a, rows_of(random, 200, cols, 3, [&](Count row) { return row + below(random, 3); }));
    }
  }
  check(rows_of(random, 801, 50, 10), rows_of(random, 50, 30, 2));
}

TEST_CASE("spgemm: entries that end on both sides of every tile of terms", "[spgemm]") {
  Random random(11);
  Csr<double> a{0, 2100};
  for (const Count terms : {1,   31,  63,  1,   0,   95,  96,  97,  127,  128,  129,  191, 223,
                            224, 225, 255, 256, 257, 448, 480, 512, 2047, 2048, 2049, 1}) {
    for (Count column = 0; column < terms; ++column) a.push(column, 1.0 / static_cast<double>(column + 3));
    a.end_row();
    ++a.rows;
  }
  check(a, rows_of(random, 2100, 1, 1));
  check(a, rows_of(random, 2100, 3, 2));
}

TEST_CASE("spgemm: packed rows of B of every length, some empty", "[spgemm]") {
  Random random(12);
  for (const Count cols : {100, 40000}) {
    const auto b = matrix_from<double>(
        random, 90, cols,
        [&](Count row) { return row % 3 == 0 ? 0 : below(random, row % 7 == 0 ? 900 : 70); },
        [&](Count) { return below(random, cols); });
    check(rows_of(random, 40, 90, 14), b);
  }
}

TEST_CASE("spgemm: rows at the edge of each accumulator's capacity", "[spgemm]") {
  const Csr<double> a{1, 3, {0, 3}, {0, 1, 2}, {1, 2, 4}};
  for (int power = 5; power <= 15; ++power) {
    for (const Count length : {(1 << power) - 1, 1 << power, (1 << power) + 1}) {
      INFO("length " << length);
      Csr<double> b = all_ones(3, length);
      b.cols = 4096 * length;
      for (Count& column : b.columns) column *= 4096;
      check_product(
          a, b,
          {1, b.cols, {0, length}, {b.columns.begin(), b.columns.begin() + length}, std::vector(length, 7.0)},
          power <= 12 ? Size::small : Size::large);
    }
  }
}

TEST_CASE("spgemm: neighbouring rows with one pattern, and rows that nearly have it", "[spgemm]") {
  Random random(14);
  const auto nodes = rows_of(random, 30, 70, 45);
  Csr<double> a{0, 71};
  for (Count node = 0; node < nodes.rows; ++node) {
    for (Count unknown = 0; unknown <= node % 7; ++unknown, ++a.rows) {
      for (Count entry = nodes.offsets[node]; entry < nodes.offsets[node + 1]; ++entry) {
        const bool differs = node % 5 == 0 && unknown == 2 && entry == nodes.offsets[node];
        a.push(differs ? 0 : nodes.columns[entry] + 1,
               nodes.values[entry] / static_cast<double>(unknown + 3));
      }
      a.end_row();
    }
  }
  for (const Count cols : {90, 2000, 3000000}) {
    const auto b = rows_of(random, 71, cols, cols == 2000 ? 40 : 11);
    check(a, b);
    for_each_backend([&](const auto& exec) {
      const auto pattern = spgemm_pattern(exec, upload(exec, a).pattern(), upload(exec, b).pattern());
      CHECK(equal_patterns(exec, pattern, upload(exec, reference::product(a, b)).pattern()));
    });
  }
}

TEST_CASE("spgemm: rows that slide along a mesh, and stop where A or B breaks the rule", "[spgemm]") {
  Random random(15);
  const auto sliding = [&](Count rows, Count length, Count spacing, Count odd_row) {
    Csr<double> matrix{rows, rows + length * spacing};
    const auto values = random_values<double>(random, rows * length);
    for (Count row = 0; row < rows; ++row) {
      const Count start = row == 40 ? row - 1 : row;
      for (Count item = 0; item < length; ++item)
        matrix.push(start + item * spacing + (row == odd_row && item == 9 ? 1 : 0),
                    values[row * length + item]);
      matrix.end_row();
    }
    return matrix;
  };
  const auto a = sliding(130, 17, 2, 20);
  for (const Count length : {19, 45}) {
    const auto b = sliding(a.cols, length, length == 19 ? 3 : 37, 150);
    check_product(a, b, reference::product(a, b), Size::small, IndexBase::one, IndexBase::zero);
  }
}

TEST_CASE("spgemm: clustered columns, with and without gaps", "[spgemm]") {
  Random random(5);
  const auto a = rows_of(random, 150, 30, 25);
  check(a,
        rows_of(random, 30, 100000, 40, [&](Count) { return below(random, 5) * 20000 + below(random, 9); }));
  check(a, rows_of(random, 30, 100000, 40,
                   [&](Count) { return below(random, 5) * 20000 + below(random, 200); }));
  check(a, rows_of(random, 30, 1500, 90));
}

TEST_CASE("spgemm: short rows in which many products meet, among rows in which few do", "[spgemm]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(12);
    // B's first rows draw on 40 scattered columns, and its last on any.
    std::vector<Count> popular(40);
    for (Count& column : popular) column = below(random, 2000000000);
    const auto b = matrix_from<Value>(
        random, 200, 2000000000, [&](Count) { return below(random, 20); },
        [&](Count row) { return row < 180 ? popular[below(random, 40)] : below(random, 2000000000); });
    const auto a = matrix_from<Value>(
        random, 1500, 200, [&](Count) { return below(random, 80); },
        [&](Count row) { return below(random, row % 50 < 40 ? 180 : 200); });
    const auto expected = reference::product(a, b);
    check_product<Offset, Index>(a, b, expected, Size::large, IndexBase::one, IndexBase::zero);
    for_each_backend(Size::large, [&](const auto& exec) {
      const auto c = spgemm(exec, upload<Offset, Index>(exec, a), upload<Offset, Index>(exec, b),
                            {.workspace_bytes = 400000});
      REQUIRE_SAME_BITS(download(exec, c), expected);
    });
  });
}

TEST_CASE("spgemm: a tall B, whose products meet in near or scattered columns and may cancel", "[spgemm]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(77);
    for (const Count cols : {1, 40, 1024, 30000}) {
      const Count inner = 2 * cols + 3000;
      const auto a = matrix_from<Value>(
          random, 700, inner, [&](Count row) { return row < 300 ? below(random, 400) : below(random, 3); },
          [&](Count) { return below(random, inner); });
      auto b = reference::canonical(matrix_from<Value>(
          random, inner, cols, [&](Count row) { return row % 500 == 0 ? 1500 : below(random, 12); },
          [&](Count) { return below(random, cols); }));
      for (Value& value : b.values) value = below(random, 4) == 0 ? Value(-0.0) : value;
      check_product<Offset, Index>(a, b, reference::product(a, b), Size::large, IndexBase::one,
                                   static_cast<IndexBase>(cols % 2));
    }
  });
}

TEST_CASE("spgemm: no workspace budget changes the bits", "[spgemm]") {
  Random random(10);
  const auto a = rows_of(random, 40, 60, 40);
  const auto b = rows_of(random, 60, 1200, 8);
  const auto expected = reference::product(a, b);
  for_each_backend([&](const auto& exec) {
    const auto left = upload(exec, a);
    const auto right = upload(exec, b);
    for (Count bytes = 1000; bytes < 400000; bytes += bytes / 4) {
      INFO("budget " << bytes);
      REQUIRE_SAME_BITS(download(exec, spgemm(exec, left, right, {.workspace_bytes = bytes})), expected);
      auto plan = spgemm_plan(exec, left, right, {.workspace_bytes = bytes});
      REQUIRE_SAME_BITS(refilled(exec, plan, left, right), expected);
    }
  });
}

TEST_CASE("spgemm: long rows with no room to be merged at once are merged in batches", "[spgemm]") {
  Random random(15);
  const auto a = reference::canonical(matrix_from<double>(
      random, 12, 9000, [](Count row) { return row % 3 == 1 ? 5 : 4000; },
      [&](Count) { return below(random, 9000); }));
  const auto b = rows_of(random, 9000, 30, 2);
  const auto expected = reference::product(a, b);
  for_each_backend([&](const auto& exec) {
    const auto left = upload(exec, a);
    const auto right = upload(exec, b);
    Count most_batches = 0;
    for (const Count bytes : {400000, 1000000, 1400000}) {
      INFO("budget " << bytes);
      const Events events = events_of([&] {
        REQUIRE_SAME_BITS(download(exec, spgemm(exec, left, right, {.workspace_bytes = bytes})), expected);
      });
      most_batches =
          std::max<Count>(most_batches, std::ranges::count(events.launches, "riffle::spgemm::write_terms"));
      auto plan = spgemm_plan(exec, left, right, {.workspace_bytes = bytes});
      REQUIRE_SAME_BITS(refilled(exec, plan, left, right), expected);
    }
    // A CPU merges no row for its length, and Kokkos Tools does not see the emulator.
    CHECK((most_batches > 1) == on_gpu());
  });
}

TEST_CASE("spgemm: a plan with room for the terms of only some long rows", "[spgemm]") {
  Random random(14);
  const auto a = reference::canonical(matrix_from<double>(
      random, 400, 5000, [](Count row) { return row == 7        ? 4000
                                                : row % 50 == 3 ? 300 + 2 * row
                                                                : 40; },
      [&](Count) { return below(random, 5000); }));
  const auto b = rows_of(random, 5000, 700, 5);
  const auto expected = reference::product(a, b);
  for_each_backend([&](const auto& exec) {
    const auto left = upload(exec, a, IndexBase::one);
    const auto right = upload(exec, b);
    for (Count bytes = 500000; bytes < 2000000; bytes += bytes / 4) {
      INFO("budget " << bytes);
      auto plan = spgemm_plan(exec, left, right, {.workspace_bytes = bytes});
      REQUIRE_SAME_BITS(refilled(exec, plan, left, right), expected);
    }
  });
}

TEST_CASE("spgemm: making a plan stays within its budget", "[spgemm]") {
  Random random(13);
  const auto a = rows_of(random, 20000, 20000, 10);
  const auto expected = reference::product(a, a);
  for_each_backend(Size::large, [&](const auto& exec) {
    const auto matrix = upload(exec, a);
    for (const Count budget : {8 << 20, 24 << 20}) {
      release_memory(exec);
      auto plan = spgemm_plan(exec, matrix, matrix, {.workspace_bytes = budget});
      CHECK(static_cast<Count>(memory_usage(exec).peak_leased) <= budget + 5 * expected.nnz());
      REQUIRE_SAME_BITS(refilled(exec, plan, matrix, matrix), expected);
    }
  });
}

TEST_CASE("spgemm: a row of B too long to pack", "[spgemm]") {
  Random random(6);
  const auto b = matrix_from<double>(
      random, 12, 900000, [](Count row) { return row == 5 ? 40000 : 20; },
      [&](Count) { return below(random, 900000); });
  check(rows_of(random, 20, 12, 9), b, Size::large);
}

TEST_CASE("spgemm: long rows in two billion columns, bunched and scattered", "[spgemm]") {
  Random random(7);
  const Count cols = 2147483647;
  const auto a = rows_of(random, 2, 6, 12);
  check(a, rows_of(random, 6, cols, 3000));
  check(a, rows_of(random, 6, cols, 3000,
                   [&](Count) { return below(random, 2) * (cols - 1) - below(random, 900000) + 450000; }));
  check(a, rows_of(random, 6, 3000000, 4000));
}

TEST_CASE("spgemm: a huge number of terms in one entry", "[spgemm]") {
  Random random(8);
  const auto a = matrix_from<double>(
      random, 5, 9000, [](Count row) { return row % 2 == 0 ? 3 : 9000; },
      [&](Count) { return below(random, 9000); });
  check(a, rows_of(random, 9000, 2, 1));
  check(a, rows_of(random, 9000, 50000, 3, [&](Count) { return below(random, 2) * below(random, 50000); }));
}

TEST_CASE("spgemm: a huge row is cut by sampling", "[spgemm]") {
  Random random(9);
  const auto a = rows_of(random, 1, 24, 400);
  const auto skewed = [&](Count) { return below(random, below(random, 400000) + 1) * 300; };
  check(a, rows_of(random, 24, 120000000, 300000, skewed), Size::large);
}

TEST_CASE("spgemm: over 2^31 products fit a small workspace", "[spgemm]") {
  const Csr<double> ones = all_ones(1291, 1291);
  for_each_backend(Size::large, [&](const auto& exec) {
    const auto a = upload(exec, ones);
    release_memory(exec);
    const auto c = download(exec, spgemm(exec, a, a, {.workspace_bytes = 256 << 20}));
    CHECK(memory_usage(exec).peak_leased <= 256 << 20);
    REQUIRE_SAME_BITS(c.columns, ones.columns);
    REQUIRE_SAME_BITS(c.values, std::vector(1666681, 1291.0));
  });
}

TEST_CASE("spgemm: a result too large for its offsets is counted, and refused", "[spgemm]") {
  for_each_backend(Size::large, [&](const auto& exec) {
    const auto tall = upload(exec, all_ones(46341, 1));
    const auto wide = upload(exec, all_ones(1, 46341));
    CHECK(spgemm_nnz(exec, tall, wide) == 2147488281);
    CHECK_THROWS_WITH(spgemm(exec, tall, wide), "spgemm: 2147488281 entries do not fit 32-bit offsets");
  });
}

TEST_CASE("spgemm: millions of rows", "[spgemm]") {
  const Count size = (1 << 22) + 1;
  const Csr<double> line = tridiagonal(size);
  for_each_backend(Size::large, [&](const auto& exec) {
    const auto a = upload(exec, line);
    const auto c = download(exec, spgemm(exec, a, a));
    REQUIRE(c.nnz() == 20971519);
    const std::array<double, 5> inner_row{1, -4, 6, -4, 1};
    Count wrong = 0;
    for (Count entry = c.offsets[2]; entry < c.offsets[size - 2]; ++entry) {
      const Count step = entry - c.offsets[2];
      wrong += c.values[entry] != inner_row[step % 5] || c.columns[entry] != step / 5 + step % 5 ? 1 : 0;
    }
    CHECK(wrong == 0);
  });
}

TEST_CASE("spgemm: small cases with known answers", "[spgemm]") {
  const Csr<double> a{2, 3, {0, 2, 3}, {2, 0, 1}, {2, 1, 3}};
  const Csr<double> b{3, 2, {0, 2, 3, 5}, {1, 0, 1, 1, 0}, {5, 4, 6, 8, 7}};
  const Csr<double> ab{2, 2, {0, 2, 3}, {0, 1, 1}, {18, 21, 18}};
  check_product(a, b, ab);
  check_product(a, b, ab, Size::small, IndexBase::one, IndexBase::one);
  check_product<>(Csr<double>{0, 3}, b, {0, 2});
  check_product<>(Csr<double>{3, 0, {0, 0, 0, 0}}, {0, 2}, {3, 2, {0, 0, 0, 0}});
  check_product<>(a, {3, 0, {0, 0, 0, 0}}, {2, 0, {0, 0, 0}});
  check_product<>(all_ones(1, 2), {2, 1, {0, 1, 2}, {0, 0}, {1, -1}}, {1, 1, {0, 1}, {0}, {0}});
  check_product<>(all_ones(1, 1), {1, 1, {0, 1}, {0}, {-0.0}}, {1, 1, {0, 1}, {0}, {0}});
}

}  // namespace riffle::test
