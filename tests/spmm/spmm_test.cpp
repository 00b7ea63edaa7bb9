#include <riffle/spmm.hpp>

#include "reference/spmv.hpp"
#include "support/dense.hpp"
#include "support/support.hpp"

namespace riffle::test {
namespace {

using Vector = std::vector<double>;

const Csr<double> two_by_three{2, 3, {0, 2, 3}, {0, 2, 1}, {1, 2, 3}};

/// Each column of op(a) x, or each row of x op(a), is one SpMV.
template <class Value>
Dense<Value> reference_spmm(const Csr<Value>& a, Side side, const Dense<Value>& x, Dense<Value> y,
                            const ProductOptions<Value>& options) {
  const bool left = side == Side::left;
  Csr<Value> applied = transposes(options.op) == left ? reference::transposed(a) : a;
  if (conjugates(options.op)) applied = reference::conjugated(applied);
  for (Count line = 0; line < (left ? y.cols : y.rows); ++line) {
    const auto place = [&](const Dense<Value>& m, Count i) {
      return left ? m.place(i, line) : m.place(line, i);
    };
    std::vector<Value> input(applied.cols);
    std::vector<Value> output(applied.rows);
    for (Count i = 0; i < applied.cols; ++i) input[i] = x.elements[place(x, i)];
    for (Count i = 0; i < applied.rows; ++i) output[i] = y.elements[place(y, i)];
    output = reference::spmv(applied, input, output, options.alpha, options.beta);
    for (Count i = 0; i < applied.rows; ++i) y.elements[place(y, i)] = output[i];
  }
  return y;
}

template <class Offset = int, class Index = int, class Value>
void check_spmm(Random& random, const Csr<Value>& a, Op op, Side side, Count width, Storage x_storage,
                Storage y_storage, Size size = Size::small) {
  INFO("op " << int(op) << ", side " << int(side) << ", width " << width << ", storage " << int(x_storage)
             << ' ' << int(y_storage));
  const Count rows = transposes(op) ? a.cols : a.rows;
  const Count cols = transposes(op) ? a.rows : a.cols;
  const bool left = side == Side::left;
  const auto x = random_dense<Value>(random, left ? cols : width, left ? width : rows, x_storage);
  const auto y = random_dense<Value>(random, left ? rows : width, left ? width : cols, y_storage);
  const ProductOptions<Value> options{random_value<Value>(random),
                                      below(random, 2) == 0 ? Value(0) : random_value<Value>(random), op};
  const auto expected = reference_spmm(a, side, x, y, options).elements;
  const auto base = static_cast<IndexBase>(below(random, 2));
  const bool planned = below(random, 2) == 0;
  for_each_backend(size, [&](const auto& exec) {
    const auto matrix = upload<Offset, Index>(exec, a, base);
    const auto x_array = upload(exec, x.elements);
    const auto y_array = upload(exec, y.elements);
    if (planned) {
      spmm_plan(exec, matrix, {op, side})
          .run(exec, x.over(x_array), y.over(y_array), {options.alpha, options.beta});
    } else if (left) {
      spmm(exec, matrix, x.over(x_array), y.over(y_array), options);
    } else {
      spmm(exec, x.over(x_array), matrix, y.over(y_array), options);
    }
    REQUIRE_SAME_BITS(download(exec, y_array), expected);
  });
}

}  // namespace

TEST_CASE("spmm: every orientation, layout and type has the bits of SpMV", "[spmm]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(1);
    for (int round = 0; round < 32; ++round) {
      const auto a =
          random_matrix<Value>(random, 1 + below(random, 150), 1 + below(random, 150), 1 + below(random, 30));
      const auto storage = static_cast<Storage>(round / 8);
      check_spmm<Offset, Index>(random, a, static_cast<Op>(round % 4), static_cast<Side>(round / 4 % 2),
                                1 + below(random, 72), storage,
                                round % 5 == 0 ? static_cast<Storage>(below(random, 4)) : storage);
    }
  });
}

TEST_CASE("spmm: widths from 0 to 1,024, and zero dimensions", "[spmm]") {
  Random random(2);
  const auto a = random_matrix<double>(random, 60, 50, 8);
  for (const Count width : {0, 1, 2, 7, 8, 12, 32, 34, 128, 1024}) {
    check_spmm(random, a, Op::none, Side::left, width, Storage::by_rows, Storage::by_rows);
  }
  for (const Side side : {Side::left, Side::right}) {
    check_spmm(random, Csr<double>{3, 0, {0, 0, 0, 0}}, Op::none, side, 40, Storage::by_rows,
               Storage::by_rows);
  }
}

TEST_CASE("spmm: every narrow width, whose last packs overlap, on short and shared rows", "[spmm]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(61);
    const auto a = matrix_from<Value>(
        random, 40, 50, [&](Count row) { return row == 20 ? 4500 : below(random, 45); },
        [&](Count) { return below(random, 50); });
    for (Count width = 1; width <= 36; ++width) {
      const Storage storage = width % 5 == 0 ? Storage::shifted_rows : Storage::by_rows;
      check_spmm<Offset, Index>(random, a, Op::none, Side::left, width, storage, storage, Size::large);
    }
  });
}

TEST_CASE("spmm: rows on both sides of every level of runs and every tile size", "[spmm]") {
  Random random(3);
  for (const Count power : {32, 128, 256, 1024, 4096, 32768}) {
    const std::vector<Count> lengths{power + 1, 0, power - 1, power, 3, power + 33};
    const auto a = matrix_from<double>(
        random, 6, 90, [&](Count row) { return lengths[row]; }, [&](Count) { return below(random, 90); });
    check_spmm(random, a, Op::none, Side::left, power < 32768 ? 42 : 2, Storage::by_rows, Storage::by_rows);
    check_spmm(random, a, Op::none, Side::left, 3, Storage::by_columns, Storage::spread);
  }
}

TEST_CASE("spmm: neighbouring rows with equal or nearly equal columns, in strips of every width", "[spmm]") {
  Random random(7);
  Csr<double> a{0, 300};
  for (const Count length : {0, 11, 1024, 12, 32, 1025, 33, 64, 97, 3, 20, 255, 256}) {
    for (const int rows : {1, 2, 3, 4, 5, 7}) {
      std::vector<Count> columns(length);
      for (Count& column : columns) column = below(random, a.cols);
      for (int row = 0; row < rows; ++row, ++a.rows) {
        if (length > 0 && below(random, 6) == 0) columns[length / 2] = below(random, a.cols);
        for (const Count column : columns) a.push(column, random_value<double>(random));
        a.end_row();
      }
    }
  }
  const auto x = random_dense<double>(random, a.cols, 184, Storage::by_rows);
  const auto y = random_dense<double>(random, a.rows, 184, Storage::by_rows);
  const auto expected = reference_spmm(a, Side::left, x, y, {2, 3}).elements;
  for_each_backend(Size::large, [&](const auto& exec) {
    const auto x_array = upload(exec, x.elements);
    const auto y_array = upload(exec, y.elements);
    spmm_plan(exec, upload(exec, a)).run(exec, x.over(x_array), y.over(y_array), {2, 3});
    REQUIRE_SAME_BITS(download(exec, y_array), expected);
  });
  for (const Count width : {3, 4, 7, 8, 8, 16, 24})
    check_spmm(random, a, Op::none, Side::left, width, Storage::by_rows, Storage::by_rows, Size::large);
}

TEST_CASE("spmm plan: a cache line of columns, with every kind of slice and an infinity in x", "[spmm]") {
  Random random(8);
  for_each_type([&]<class Value, class Offset, class Index>() {
    for (const Count cols : {0, 200, 3000, 70000}) {
      Count step = 0;
      const auto length = [&](Count row) {
        return cols == 0 ? 3 + row % 2 : row == 9 ? 9000 : below(random, 2) * below(random, 100);
      };
      const auto a = matrix_from<Value>(
          random, 600, cols == 0 ? 700 : cols,
          [&](Count row) {
            step = 0;
            return length(row);
          },
          [&](Count row) { return cols == 0 ? row + 9 * step++ : below(random, cols); });
      auto x = random_dense<Value>(random, a.cols, 64 / sizeof(Value), Storage::by_rows);
      if constexpr (std::is_floating_point_v<Value>) x.elements[x.place(a.columns[0], 1)] = INFINITY;
      const auto y = random_dense<Value>(random, a.rows, x.cols, Storage::by_rows);
      const auto expected = reference_spmm(a, Side::left, x, y, {2, 3}).elements;
      for_each_backend(Size::large, [&](const auto& exec) {
        auto plan = spmm_plan(exec, upload<Offset, Index>(exec, a, IndexBase::one));
        const auto x_array = upload(exec, x.elements);
        for (int run = 0; run < 2; ++run) {
          const auto y_array = upload(exec, y.elements);
          plan.run(exec, x.over(x_array), y.over(y_array), {2, 3});
          REQUIRE_SAME_BITS(download(exec, y_array), expected);
        }
      });
    }
  });
}

TEST_CASE("spmm: rows of x that start at each place in a cache line", "[spmm]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(9);
    constexpr Count line = 64 / sizeof(Value);
    // A plan copies an x of few rows, and reads one of many where it lies.
    for (const Count cols : {20, 3000}) {
      const auto a = matrix_from<Value>(
          random, 300, cols,
          [&](Count row) { return row == 200 ? 2500 : below(random, 3) * below(random, 40); },
          [&](Count) { return below(random, cols); });
      for (Count first = 0; first < line; ++first) {
        const Count width = line * std::array{1, 1, 1, 2, 1, 7, 1, 17}[first % 8];
        INFO(cols << " rows of x with " << width << " columns, from element " << first);
        auto x = random_dense<Value>(random, cols, width, Storage::by_rows);
        x.first = first;
        x.elements.insert(x.elements.begin(), first, Value(std::numeric_limits<float>::quiet_NaN()));
        const auto y = random_dense<Value>(random, a.rows, width, Storage::by_rows);
        const auto expected = reference_spmm(a, Side::left, x, y, {}).elements;
        for_each_backend(Size::large, [&](const auto& exec) {
          const auto matrix = upload<Offset, Index>(exec, a);
          const auto x_array = upload(exec, x.elements);
          const auto plain = upload(exec, y.elements);
          const auto planned = upload(exec, y.elements);
          spmm(exec, matrix, x.over(x_array), y.over(plain));
          spmm_plan(exec, matrix).run(exec, x.over(x_array), y.over(planned));
          REQUIRE_SAME_BITS(download(exec, plain), expected);
          REQUIRE_SAME_BITS(download(exec, planned), expected);
        });
      }
    }
  });
}

TEST_CASE("spmm: a result too large for the caches, wider than a launch takes", "[spmm]") {
  Random random(4);
  const auto a = random_matrix<double>(random, 4200, 30, 2);
  const auto x = random_dense<double>(random, a.cols, 1066, Storage::by_rows);
  const auto y = random_dense<double>(random, a.rows, 1066, Storage::by_rows);
  const auto expected = reference_spmm(a, Side::left, x, y, {}).elements;
  for_each_backend(Size::large, [&](const auto& exec) {
    const auto x_array = upload(exec, x.elements);
    const auto y_array = upload(exec, y.elements);
    spmm(exec, upload(exec, a), x.over(x_array), y.over(y_array));
    REQUIRE_SAME_BITS(download(exec, y_array), expected);
  });
}

TEST_CASE("spmm: x may be some columns of an array, and y others; beta = 0 never reads y", "[spmm]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, two_by_three);
    const auto x = upload(exec, Vector{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
    const auto y = upload(exec, Vector(4, std::nan("")));
    spmm(exec, a, strided(x, 0, 3, 4, 2, 2), strided(y, 0, 2, 2, 2, 1));
    CHECK(download(exec, y) == Vector{16, 22, 12, 18});
    spmm(exec, a, strided(x, 0, 3, 4, 2, 1), strided(x, 2, 2, 4, 2, 1));
    CHECK(download(exec, x) == Vector{0, 1, 16, 19, 4, 5, 12, 15, 8, 9, 10, 11});
  });
}

TEST_CASE("spmm: offsets into x exceed 32 bits", "[spmm]") {
  for_each_backend([](const auto& exec) {
    constexpr Count stride = Count{1} << 30;
    using Array = decltype(upload(exec, Vector{}));
    Array x;
    try {
      // Only three pages of it are touched.
      x = Array(Kokkos::view_alloc(Kokkos::WithoutInitializing, "x"), 2 * stride + 4);
    } catch (const std::exception&) {
      SKIP("the system refuses 16 GB of address space");
    }
    for (Count row = 0; row < 3; ++row) {
      const Vector elements{4.0 * row, 0, 4.0 * row + 2};
      detail::device_of(exec).write_bytes(x.data() + row * stride, elements.data(), 3 * sizeof(double));
    }
    const auto y = upload(exec, Vector(4));
    spmm(exec, upload(exec, two_by_three), strided(x, 0, 3, stride, 2, 2), strided(y, 0, 2, 2, 2, 1));
    CHECK(download(exec, y) == Vector{16, 22, 12, 18});
  });
}

TEST_CASE("spmm: wrong shapes and overlap are refused, and a plan takes only its pattern", "[spmm]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, two_by_three);
    const auto x = upload(exec, Vector(12, 1));
    const auto y = upload(exec, Vector(4, 9));
    const auto three_rows = strided(x, 0, 3, 2, 2, 1);
    const auto square = strided(y, 0, 2, 2, 2, 1);
    CHECK_THROWS_WITH(spmm(exec, a, square, square), "spmm: a has 3 columns but x has 2 rows");
    CHECK_THROWS_WITH(spmm(exec, square, a, square, {.op = Op::transpose}),
                      "spmm: x has 2 columns but the transpose of a has 3 rows");
    CHECK_THROWS_WITH(spmm(exec, three_rows, a, square), "spmm: the product is 3 by 3 but y is 2 by 2");
    CHECK_THROWS_WITH(spmm(exec, a, three_rows, strided(x, 5, 2, 2, 2, 1)), "spmm: x and y overlap");
    CHECK_THROWS_WITH(spmm(exec, a, three_rows, strided(y, 0, 2, 1, 2, 1)),
                      ContainsSubstring("y overlaps itself"));
    CHECK(download(exec, y) == Vector(4, 9));

    auto plan = spmm_plan(exec, a);
    CHECK_THROWS_WITH(plan.update(exec, upload(exec, two_by_three)),
                      ContainsSubstring("spmm: a does not have the pattern"));
    plan.update(exec, a.with_values(upload(exec, Vector{4, 5, 6})));
    plan.run(exec, three_rows, square);
    CHECK(download(exec, y) == Vector{9, 9, 6, 6});
  });
}

}  // namespace riffle::test
