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

TEST_CASE("spmv: symmetric patterns transposed, and those that one entry spoils", "[spmv]") {
  Random random(12);
  const auto band = [&]<class Value>(Count size, Count reach, Count spoilt_row) {
    Csr<Value> a{size, size};
    for (Count row = 0; row < size; ++row) {
      for (Count column = std::max<Count>(row - reach, 0); column < std::min(row + reach + 1, size);
           ++column) {
        if (row * column % 7 != 0 && (row != spoilt_row || column != row + 1))
          a.push(column, random_value<Value>(random));
      }
      a.end_row();
    }
    return a;
  };
  // A pattern is searched only if it has many entries for each multiprocessor.
  const Count scale = on_gpu() ? 50 : 1;
  for_each_type([&]<class Value, class Offset, class Index>() {
    for (const Count spoilt_row : {-1, 151}) {
      check_against_reference<Offset, Index>(
          random, band.template operator()<Value>(8000 * scale, 4, spoilt_row), Op::conjugate_transpose);
    }
  });
  check_against_reference(random, band.operator()<double>(1700 * scale, 20, -1), Op::transpose);
  check_against_reference(random, band.operator()<double>(400 * scale, 120, -1), Op::transpose);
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
    Csr<Value> a{5000, 270000};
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
TEST_CASE("spmv: a graph cannot capture a transposed call, whose workspace would be gone", "[spmv]") {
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
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamEndCapture(stream, &graph));
    check_cuda(cudaGraphDestroy(graph));
  }
  check_cuda(cudaStreamDestroy(stream));
}
#endif

}  // namespace riffle::test
