#include <riffle/memory.hpp>
#include <thread>

#include "spmv/checks.hpp"

namespace riffle::test {
namespace {

using Vector = std::vector<double>;
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

const Csr<double> two_by_three{2, 3, {0, 2, 3}, {0, 2, 1}, {1, 2, 3}};

Csr<double> with_row_lengths(Random& random, const std::vector<Count>& lengths, Count cols = 5000) {
  return matrix_from<double>(
      random, std::ssize(lengths), cols, [&](Count row) { return lengths[row]; },
      [&](Count) { return below(random, cols); });
}

}  // namespace

TEST_CASE("spmv: alpha and beta, which at zero never reads y", "[spmv]") {
  check_product(two_by_three, Vector{1, 1, 1}, {nan, nan}, {}, {3, 3});
  check_product(two_by_three, Vector{1, 1, 1}, {10, 20}, {.alpha = 2, .beta = 0.5}, {11, 16});
}

TEST_CASE("spmv: zero dimensions", "[spmv]") {
  check_product(Csr<double>{3, 0, {0, 0, 0, 0}}, Vector{}, {1, 2, 3}, {.beta = 2}, {2, 4, 6}, IndexBase::one);
  check_product(Csr<double>{0, 3}, Vector{1, 2, 3}, {}, {}, {});
  check_product(Csr<double>{0, 3}, Vector{}, {1, 2, 3}, {.beta = 2, .op = Op::transpose}, {2, 4, 6});
}

TEST_CASE("spmv: an infinity reaches only the rows that use it", "[spmv]") {
  const double infinity = std::numeric_limits<double>::infinity();
  check_product(two_by_three, Vector{1, infinity, 1}, {0, 0}, {}, {3, infinity});
  check_product(two_by_three, Vector{infinity, 1, 1}, {0, 0}, {}, {infinity, 3});
}

TEST_CASE("spmv: float values with double vectors are summed in double", "[spmv]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    using Scalar = typename TestValue<detail::Wide<detail::KernelType<Value>>>::type;
    check_product<Offset, Index>(Csr<Value>{1, 4, {0, 4}, {0, 1, 2, 3}, {1 << 24, 1, 1, 1}},
                                 std::vector<Scalar>(4, 1), {0}, {}, {16777219});
    Random random(8);
    check_against_reference<Offset, Index, Scalar>(random, random_matrix<Value>(random, 300, 200, 30));
  });
}

TEST_CASE("spmv: random matrices of every type have the reference's bits", "[spmv]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(2);
    for (int round = 0; round < 16; ++round) {
      const Count mean_length = std::array{1, 4, 20, 150}[round / 4];
      const Count rows = 1 + below(random, 12000 / (mean_length + 2));
      const auto a = random_matrix<Value>(random, rows, 1 + below(random, 3000), mean_length);
      check_against_reference<Offset, Index>(random, a, static_cast<Op>(round % 4));
    }
  });
}

TEST_CASE("spmv: rows on both sides of every level of runs and every tile size", "[spmv]") {
  Random random(3);
  for (const Count power : {32, 128, 256, 1024, 2048, 4096, 8192, 32768}) {
    INFO("rows of about " << power);
    check_against_reference(random, with_row_lengths(random, {power - 1, power, 0, power, 3, power - 1}));
    check_against_reference(random,
                            with_row_lengths(random, {power + 1, power + 1, 1, power + 33, power, 0}));
  }
  check_against_reference(random, with_row_lengths(random, {2, (1 << 20) + 1057, 40000}), Op::none,
                          Size::large);
}

TEST_CASE("spmv: stretches of nearly equal rows of each length, which a CPU sums side by side", "[spmv]") {
  Random random(19);
  std::vector<Count> lengths;
  for (Count length = 1; length <= 70; ++length) {
    for (int row = 0; row < 12; ++row) lengths.push_back(length - (row < 8 ? 0 : below(random, 2)));
  }
  check_against_reference(random, with_row_lengths(random, lengths), Op::none, Size::large);
}

TEST_CASE("spmv: rows that nearly all have the length of a plane's stencil", "[spmv]") {
  Random random(22);
  for (const Count length : {5, 9}) {
    std::vector<Count> lengths(6000, length);
    for (std::size_t row = 0; row < lengths.size(); row += 200) lengths[row] = below(random, length);
    check_against_reference(random, with_row_lengths(random, lengths), Op::none, Size::large);
  }
}

TEST_CASE("spmv: scattered columns, whose part of x is prefetched, up to the last entry", "[spmv]") {
  Random random(41);
  std::vector<Count> lengths(9000);
  for (Count& length : lengths) length = below(random, below(random, 30) == 0 ? 600 : 12);
  lengths.back() = 256;
  const Csr<double> a = with_row_lengths(random, lengths, 400000);
  check_against_reference(random, a, Op::none, Size::large);
  const Cpu exec = own_threads(2);
  CHECK(spmv_plan(exec, upload(exec, a)).summary().layout == SpmvLayout::rows);
}

TEST_CASE("spmv: long stretches of empty rows", "[spmv]") {
  Random random(4);
  std::vector<Count> lengths(30000);
  check_against_reference(random, with_row_lengths(random, lengths));
  lengths[9000] = 9000;
  lengths[21000] = 5;
  check_against_reference(random, with_row_lengths(random, lengths));
}

TEST_CASE("spmv: a matrix that skipped validation has the same bits", "[spmv]") {
  Random random(5);
  const auto a = random_matrix<double>(random, 900, 700, 12);
  const auto x = random_values<double>(random, a.cols);
  const auto expected = reference::spmv(a, x, Vector(a.rows), 1.0, 0.0);
  for_each_backend([&](const auto& exec) {
    const auto owner = upload(exec, a);
    const auto matrix = csr_matrix(exec, a.rows, a.cols, owner.row_offsets(), owner.columns(), owner.values(),
                                   {.validation = Validation::skip});
    const auto y = upload(exec, Vector(a.rows));
    spmv(exec, matrix, upload(exec, x), y);
    REQUIRE_SAME_BITS(download(exec, y), expected);
  });
}

TEST_CASE("spmv: arrays need only their elements' alignment", "[spmv]") {
  for_each_backend([](const auto& exec) {
    const auto offsets = upload(exec, std::vector<int>{-1, 0, 2, 5, 7});
    const auto columns = upload(exec, std::vector<int>{-1, 0, 1, 0, 1, 2, 1, 2});
    const auto values = upload(exec, Vector{nan, 2, -1, -1, 2, -1, -1, 2});
    const auto x = upload(exec, Vector{nan, 1, 1, 1});
    const auto two_columns = upload(exec, Vector(6, 9));
    const auto a = csr_matrix(exec, 3, 3, 7, offsets.data() + 1, columns.data() + 1, values.data() + 1);
    spmv(exec, a, x.data() + 1, two_columns.data() + 3);
    CHECK(download(exec, two_columns) == Vector{9, 9, 9, 1, 0, 1});
  });
}

TEST_CASE("spmv: wrong sizes and overlap are refused, and y is untouched", "[spmv]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, two_by_three);
    const auto two = upload(exec, Vector{7, 8});
    const auto three = upload(exec, Vector{1, 2, 3});
    CHECK_THROWS_WITH(spmv(exec, a, upload(exec, Vector(4)), two),
                      "spmv: a has 3 columns but x has 4 elements");
    CHECK_THROWS_WITH(spmv(exec, a, three, upload(exec, Vector(3))),
                      "spmv: a has 2 rows but y has 3 elements");
    CHECK_THROWS_WITH(spmv(exec, a, three, two, {.op = Op::transpose}),
                      "spmv: the transpose of a has 2 columns but x has 3 elements");
    CHECK_THROWS_WITH(spmv(exec, a, three.data(), three.data() + 1), "spmv: x and y overlap");
    CHECK_THROWS_WITH(spmv(exec, a.with_values(three), upload(exec, Vector(3)).data(), three.data()),
                      "spmv: y overlaps the values of a");
    CHECK(download(exec, two) == Vector{7, 8});
    CHECK(download(exec, three) == Vector{1, 2, 3});
  });
}

TEST_CASE("spmv plan: long rows that several threads share are finished in every run", "[spmv]") {
  Random random(13);
  const auto a = matrix_from<double>(
      random, 900, 500,
      [&](Count row) { return row % 300 == 7 ? 20000 : below(random, 3) * below(random, 300); },
      [&](Count) { return below(random, 500); });
  for_each_backend(Size::large, [&](const auto& exec) {
    auto plan = spmv_plan(exec, upload(exec, a), {.layout = SpmvLayout::slices});
    for (int run = 0; run < 3; ++run) {
      const auto x = random_values<double>(random, a.cols);
      const std::vector<double> old(a.rows, 1);
      const auto y = upload(exec, old);
      plan.run(exec, upload(exec, x), y, {.beta = 1});
      REQUIRE_SAME_BITS(download(exec, y), reference::spmv(a, x, old, 1.0, 1.0));
    }
  });
}

TEST_CASE("spmv plan: neighbouring rows with equal columns, in every code", "[spmv]") {
  Random random(15);
  for (const Count cols : {200, 60000, 70000}) {
    Csr<double> a{0, cols};
    for (int node = 0; node < 120; ++node) {
      std::vector<Count> columns(node % 2 == 0 ? 9 : 40);
      for (Count& column : columns) column = below(random, cols);
      for (Count twins = 1 + below(random, node < 100 ? 4 : 12); twins > 0; --twins, ++a.rows) {
        for (const Count column : columns) a.push(column, random_value<double>(random));
        a.end_row();
      }
    }
    check_against_reference(random, a, Op::none, Size::large);
  }
}

TEST_CASE("spmv plan: every column code, at the limits of its span", "[spmv]") {
  Random random(6);
  for (const Count span : {0, 255, 256, 65535, 65536}) {
    INFO("span " << span);
    const auto a = matrix_from<double>(
        random, 700, 70000, [](Count row) { return row % 97 == 0 ? 2 : 110; },
        [&](Count row) { return span == 0 ? row : 3 + span * below(random, 2); });
    check_against_reference(random, a);
  }
  for (const Count size : {1, 7, 33, 256, 1000}) check_against_reference(random, tridiagonal(size));
}

TEST_CASE("spmv plan: a band needs no indices, and hot columns are found", "[spmv]") {
  Random random(7);
  const auto skewed = matrix_from<double>(
      random, 4000, 80000, [](Count) { return 20; },
      [&](Count) { return below(random, 2) == 0 ? 1600 * below(random, 50) : below(random, 80000); });
  check_against_reference(random, skewed);
  for_each_backend([&](const auto& exec) {
    const auto band = upload(exec, tridiagonal(4096));
    CHECK(spmv_plan(exec, band, {.layout = SpmvLayout::slices}).summary().matrix_bytes <
          spmv_plan(exec, band, {.layout = SpmvLayout::rows}).summary().matrix_bytes * 4 / 5);
    const auto hot =
        spmv_plan(exec, upload(exec, skewed), {.layout = SpmvLayout::slices_with_hot_columns}).summary();
    CHECK(hot.layout == SpmvLayout::slices_with_hot_columns);
    CHECK(hot.vector_reads_saved > 0.45);
  });
}

TEST_CASE("spmv plan: values are copied, and only update or accept changes what it takes", "[spmv]") {
  const Csr<double> other_pattern{2, 3, {0, 2, 3}, {0, 1, 2}, {1, 2, 3}};
  for_each_backend([&](const auto& exec) {
    for (const SpmvLayout layout : layouts) {
      const auto a = upload(exec, two_by_three);
      const auto twin = upload(exec, two_by_three);
      const auto stranger = upload(exec, other_pattern);
      const auto x = upload(exec, Vector{1, 10});
      const auto y = upload(exec, Vector(3));
      auto plan = spmv_plan(exec, a, {Op::transpose, layout});
      const auto product = [&] {
        plan.run(exec, x.data(), y.data());
        return download(exec, y);
      };
      CHECK(product() == Vector{1, 30, 2});
      plan.update(exec, a.with_values(upload(exec, Vector{4, 5, 6})));
      CHECK_THROWS_WITH(plan.update(exec, twin), ContainsSubstring("does not have the pattern"));
      CHECK_THROWS_WITH(plan.accept(exec, stranger), ContainsSubstring("differs"));
      CHECK_THROWS_WITH(plan.run(exec, y, x), ContainsSubstring("x has 3 elements"));
      CHECK(product() == Vector{4, 60, 5});
      plan.accept(exec, twin);
      plan.update(exec, twin);
      CHECK(product() == Vector{1, 30, 2});

      static_assert(!std::is_copy_constructible_v<decltype(plan)>);
      auto moved = std::move(plan);
      CHECK_THROWS_WITH(product(), "spmv: the plan has been moved from");
      moved.run(exec, x, y, {.beta = 1});
      CHECK(download(exec, y) == Vector{2, 60, 4});
    }
  });
}

TEST_CASE("spmv plan: running and updating take no memory", "[spmv]") {
  Random random(9);
  const auto a = with_row_lengths(random, {3, 20000, 40});
  for_each_backend([&](const auto& exec) {
    for (const SpmvLayout layout : layouts) {
      const auto matrix = upload(exec, a);
      auto plan = spmv_plan(exec, matrix, {.layout = layout});
      release_memory(exec);
      plan.update(exec, matrix);
      plan.run(exec, upload(exec, Vector(a.cols, 1)), upload(exec, Vector(a.rows)));
      CHECK(memory_usage(exec).peak_leased == memory_usage(exec).leased);
    }
  });
}

#if defined(KOKKOS_ENABLE_CUDA)
TEST_CASE("spmv: the caller's stream orders the work, and a graph can capture it", "[spmv]") {
  if (!on_gpu()) SKIP("needs a GPU");
  using detail::check_cuda;
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  Random random(10);
  for (const Csr<double>& a : {tridiagonal(4), with_row_lengths(random, {3, 20000, 40})}) {
    const Kokkos::Cuda exec(stream);
    const auto matrix = upload(exec, a);
    const auto x = upload(exec, Vector(a.cols));
    const auto y = upload(exec, Vector(a.rows));
    const auto check_capture = [&](const auto& multiply) {
      const auto fill_x_late = [&](double value) {
        check_cuda(cudaLaunchHostFunc(
            stream, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(5)); }, nullptr));
        Kokkos::deep_copy(exec, x, value);
        return reference::spmv(a, Vector(a.cols, value), Vector(a.rows), 1.0, 0.0);
      };
      Vector expected = fill_x_late(1);
      multiply();
      REQUIRE_SAME_BITS(download(exec, y), expected);

      cudaGraph_t graph = nullptr;
      cudaGraphExec_t replay = nullptr;
      check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
      multiply();
      check_cuda(cudaStreamEndCapture(stream, &graph));
      check_cuda(cudaGraphInstantiate(&replay, graph));
      release_memory(exec);
      expected = fill_x_late(2);
      check_cuda(cudaGraphLaunch(replay, stream));
      REQUIRE_SAME_BITS(download(exec, y), expected);
      check_cuda(cudaGraphExecDestroy(replay));
      check_cuda(cudaGraphDestroy(graph));
    };
    check_capture([&] { spmv(exec, matrix, x, y); });
    for (const SpmvLayout layout : layouts) {
      auto plan = spmv_plan(exec, matrix, {.layout = layout});
      check_capture([&] {
        plan.update(exec, matrix);
        plan.run(exec, x, y);
      });
    }
  }
  check_cuda(cudaStreamDestroy(stream));
}
#endif

}  // namespace riffle::test
