#include <set>

#include "spmv/checks.hpp"

namespace riffle::test {

TEST_CASE("spmv: transposed products conjugate only when asked", "[spmv]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    if constexpr (!std::is_arithmetic_v<Value>) {
      const Csr<Value> a{2, 3, {0, 2, 4}, {0, 2, 1, 2}, {{1, 2}, {0, 3}, {4, 0}, {5, -1}}};
      const std::vector<Value> x{{1, 0}, {0, 1}};
      const std::vector<Value> y(3);
      check_product<Offset, Index>(a, x, y, {.op = Op::transpose}, {{1, 2}, {0, 4}, {1, 8}});
      check_product<Offset, Index>(a, x, y, {.op = Op::conjugate_transpose}, {{1, -2}, {0, 4}, {-1, 2}});
    } else {
      const Csr<Value> a{2, 3, {0, 2, 3}, {0, 2, 1}, {1, 2, 3}};
      check_product<Offset, Index>(a, std::vector<Value>{1, 10}, {0, 0, 0}, {.op = Op::conjugate_transpose},
                                   {1, 30, 2});
    }
  });
}

TEST_CASE("spmv: a transposed sum that depends on its order has the same bits in every run", "[spmv]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    if constexpr (std::is_floating_point_v<Value>) {
      const Value swallows_one = std::ldexp(Value{1}, std::numeric_limits<Value>::digits);  // Float: 2^24.
      Csr<Value> a{30000, 1};
      for (Count row = 0; row < a.rows; ++row) {
        a.push(0, std::array<Value, 3>{swallows_one, 1, -swallows_one}[row % 3]);
        a.end_row();
      }
      const std::vector<Value> ones(a.rows, 1);
      const std::vector<Value> expected{reference::long_sum(a.values)};
      check_product<Offset, Index>(a, ones, {0}, {.op = Op::transpose}, expected);
      for_each_backend(Size::large, [&](const auto& exec) {
        const auto matrix = upload<Offset, Index>(exec, a);
        const auto x = upload(exec, ones);
        const auto y = upload(exec, std::vector<Value>{0});
        for (int run = 0; run < 100; ++run) {
          spmv(exec, matrix, x, y, {.op = Op::transpose});
          REQUIRE_SAME_BITS(download(exec, y), expected);
        }
      });
    }
  });
}

TEST_CASE("spmv: canonical matrices transposed, with columns on both sides of every level of runs",
          "[spmv]") {
  Random random(11);
  for (const Count rows : {31, 32, 33, 1023, 1024, 1057, 32768, 33825}) {
    INFO(rows << " rows");
    Csr<double> a{rows, 900};
    for (Count row = 0; row < rows; ++row) {
      // A band, a full column and a half-full one.
      for (const Count column : {row * 400 / rows, Count{450}, 451 + row % 2 * below(random, 400)})
        a.push(column, random_value<double>(random));
      a.end_row();
    }
    check_against_reference(random, a, Op::transpose, rows > 2000 ? Size::large : Size::small);
  }
  for_each_type([&]<class Value, class Offset, class Index>() {
    for (const Count mean_length : {1, 40}) {
      const auto a =
          reference::canonical(random_matrix<Value>(random, 20000 / mean_length, 700, mean_length));
      check_against_reference<Offset, Index>(random, a, Op::conjugate_transpose, Size::large);
    }
  });
}

TEST_CASE("spmv: short rows that reach across all columns, transposed, in one round and in two", "[spmv]") {
  Random random(14);
  for (const Count rows : {20000, 1100000}) {
    Csr<double> a{rows, rows == 20000 ? 700001 : 3001};
    for (Count row = 0; row < rows; ++row) {
      for (const Count column :
           {below(random, 2), 2 + below(random, 50), 60 + below(random, a.cols - 61), a.cols - 1})
        a.push(column, random_value<double>(random));
      a.end_row();
    }
    const auto x = random_values<double>(random, rows);
    const std::vector<double> old(a.cols, 1);
    const auto expected = reference::spmv(reference::transposed(a), x, old, 1.0, 1.0);
    const Cpu exec = own_threads(5);
    const auto y = upload(exec, old);
    spmv(exec, upload(exec, a, IndexBase::one), upload(exec, x), y, {.beta = 1, .op = Op::transpose});
    REQUIRE_SAME_BITS(download(exec, y), expected);
  }
}

// A GPU surveys a pattern only if it has many entries for each multiprocessor.
static Count surveyed(Count rows) { return on_gpu() ? 50 * rows : rows; }

TEST_CASE("spmv: patterns with few diagonals transposed, and those that one entry spoils", "[spmv]") {
  Random random(19);
  const auto diagonals = [&]<class Value>(Count count, Count more_columns, Count spoilt_row) {
    const Count rows = surveyed(60000 / count + 400);
    Csr<Value> a{rows, rows + more_columns};
    for (Count row = 0; row < rows; ++row) {
      for (Count nth = 0; nth < count && row % 97 != 5; ++nth) {
        const Count column = row + nth + nth / 3 * 2 - count / 2;
        if (column >= 0 && column < a.cols && below(random, 8) != 0)
          a.push(column, random_value<Value>(random));
      }
      if (row == spoilt_row) a.push(a.cols - 1, random_value<Value>(random));
      a.end_row();
    }
    return a;
  };
  for_each_type([&]<class Value, class Offset, class Index>() {
    for (const Count count : {7, 45}) {
      check_against_reference<Offset, Index>(random, diagonals.template operator()<Value>(count, 0, -1),
                                             Op::conjugate_transpose);
    }
  });
  for (const Count count : {1, 4, 5, 8, 9, 17, 128, 129}) {
    INFO(count << " diagonals");
    check_against_reference(random, diagonals.operator()<double>(count, count % 2 == 0 ? 300 : -30, -1),
                            Op::transpose);
  }
  check_against_reference(random, diagonals.operator()<double>(12, 0, 151), Op::transpose);
}

TEST_CASE("spmv: symmetric patterns transposed, and those that one entry spoils", "[spmv]") {
  Random random(12);
  // Rows whose sum is a multiple of 41 are joined, which takes every diagonal within reach.
  const auto symmetric = [&]<class Value>(Count size, Count length, Count spoilt_row) {
    Csr<Value> a{size, size};
    for (Count row = 0; row < size; ++row) {
      const Count reach = length * 41 / 2;
      const Count first = std::max<Count>(row - reach, 0);
      for (Count column = first + (41 - (row + first) % 41) % 41; column < std::min(row + reach + 1, size);
           column += 41) {
        if (row * column % 7 != 0 && (row != spoilt_row || column <= row || column > row + 41))
          a.push(column, random_value<Value>(random));
      }
      a.end_row();
    }
    return a;
  };
  for_each_type([&]<class Value, class Offset, class Index>() {
    for (const Count spoilt_row : {-1, 151}) {
      check_against_reference<Offset, Index>(
          random, symmetric.template operator()<Value>(surveyed(8000), 9, spoilt_row),
          Op::conjugate_transpose);
    }
  });
  check_against_reference(random, symmetric.operator()<double>(surveyed(2400), 45, -1), Op::transpose);
}

TEST_CASE("spmv: a symmetric pattern with hubs transposed, and one whose hub lacks a mirror", "[spmv]") {
  Random random(20);
  const Count size = surveyed(20000);
  // Every 19th row is joined to one hub, and every 400th to another.
  const Count stride = size / 20000;
  const auto is_joined = [&](Count hub, Count row) { return row % ((hub == 7 ? 19 : 400) * stride) == 1; };
  for (const Count spoilt_row : {Count{-1}, 19 * stride + 1}) {
    Csr<double> a{size, size};
    for (Count row = 0; row < size; ++row) {
      std::set<Count> columns{row, row ^ 2};
      for (const Count hub : {7, 11}) {
        if (is_joined(hub, row) && row != spoilt_row) columns.insert(hub);
        for (Count other = 0; row == hub && other < size; ++other) {
          if (is_joined(hub, other)) columns.insert(other);
        }
      }
      for (const Count column : columns) a.push(column, random_value<double>(random));
      a.end_row();
    }
    check_against_reference(random, a, Op::transpose);
  }
}

TEST_CASE("spmv: transposed, with heavy columns that a GPU sums apart, in some tiles or in all", "[spmv]") {
  Random random(21);
  for_each_type([&]<class Value, class Offset, class Index>() {
    Csr<Value> a{surveyed(34000), 3000};
    for (Count row = 0; row < a.rows; ++row) {
      a.push(5, random_value<Value>(random));
      if (row < 1024 || row + 1024 >= a.rows) a.push(6, random_value<Value>(random));
      if (below(random, 20) == 0) a.push(7, random_value<Value>(random));
      a.push(8 + below(random, a.cols - 8), random_value<Value>(random));
      a.end_row();
    }
    check_against_reference<Offset, Index>(random, a, Op::conjugate_transpose,
                                           sizeof(Value) + sizeof(Index) == 12 ? Size::small : Size::large);
  });
}

TEST_CASE("spmv: transposed, with columns whose terms fill several chunks of a GPU's team", "[spmv]") {
  Random random(15);
  for_each_type([&]<class Value, class Offset, class Index>() {
    Csr<Value> a{5000, 3000};
    for (Count row = 0; row < a.rows; ++row) {
      a.push(0, random_value<Value>(random));
      for (Count column = 1 + below(random, 8); column < 40; column += 1 + below(random, 2 * column))
        a.push(column, random_value<Value>(random));
      a.push(40 + below(random, a.cols - 40), random_value<Value>(random));
      a.end_row();
    }
    check_against_reference<Offset, Index>(random, a, Op::conjugate_transpose);
  });
}

TEST_CASE("spmv: transposed, with so many columns that a GPU's lane has several, and some of them long",
          "[spmv]") {
  Random random(18);
  for_each_type([&]<class Value, class Offset, class Index>() {
    Csr<Value> a{5000, sizeof(Index) == 4 ? 270000 : 530001};
    for (Count row = 0; row < a.rows; ++row) {
      for (Count column = below(random, 2); column < a.cols;
           column += 1 + below(random, 2) * below(random, 80000))
        a.push(column, random_value<Value>(random));
      a.end_row();
    }
    REQUIRE(a.nnz() > a.cols / 4);
    check_against_reference<Offset, Index>(random, a, Op::transpose,
                                           sizeof(Value) + sizeof(Index) == 12 ? Size::small : Size::large);
  });
}

TEST_CASE("spmv: transposed, with so many rows that a GPU samples the columns' lengths", "[spmv]") {
  Random random(16);
  for (const Count heavy_share : {0, 2}) {
    Csr<double> a{300000, 5000};
    for (Count row = 0; row < a.rows; ++row) {
      if (row % 7 == 0)
        a.push(below(random, 4) < heavy_share ? 9 : below(random, a.cols), random_value<double>(random));
      a.end_row();
    }
    check_against_reference(random, a, Op::transpose);
  }
}

TEST_CASE("spmv: transposed, with more tiles of entries than a GPU's team has lanes", "[spmv]") {
  Random random(17);
  const auto a = reference::canonical(matrix_from<double>(
      random, 100000, 2000000, [](Count) { return 25; },
      [&](Count) { return below(random, below(random, 2000000) + 1); }));
  check_against_reference(random, a, Op::transpose, Size::large);
}

#if defined(KOKKOS_ENABLE_CUDA)
TEST_CASE("spmv: a graph cannot capture a transposed call, or any that takes memory", "[spmv]") {
  if (!on_gpu()) SKIP("needs a GPU");
  using detail::check_cuda;
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  {
    const Kokkos::Cuda exec(stream);
    const auto matrix = upload(exec, tridiagonal(40));
    const auto x = upload(exec, std::vector<double>(40, 1));
    const auto y = upload(exec, std::vector<double>(40));
    spmv(exec, matrix, x, y, {.op = Op::transpose});
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK_THROWS_WITH(spmv(exec, matrix, x, y, {.op = Op::transpose}),
                      Catch::Matchers::ContainsSubstring("capture only a plan"));
    CHECK_THROWS_WITH(spmv_plan(exec, matrix), Catch::Matchers::ContainsSubstring("capture only a plan"));
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamEndCapture(stream, &graph));
    check_cuda(cudaGraphDestroy(graph));
  }
  check_cuda(cudaStreamDestroy(stream));
}
#endif

}  // namespace riffle::test
