#include <riffle/jacobian.hpp>

#include "color/sample_graphs.hpp"
#include "reference/spmv.hpp"

namespace riffle::test {
namespace {

template <class Layout, class View>
auto as_matrix(const View& elements, Count rows, Count cols) {
  return Kokkos::View<typename View::value_type**, Layout, typename View::memory_space>(elements.data(), rows,
                                                                                        cols);
}

/// The canonical value at the first of each set of duplicates, and zero at the others.
template <class Value>
Csr<Value> with_one_value_each(Csr<Value> a) {
  for (std::int64_t row = 0; row < a.rows; ++row) {
    reference::NumberSet seen;
    for (std::int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      if (!seen.insert(a.columns[entry]).second) a.values[entry] = Value{};
    }
  }
  return a;
}

}  // namespace

TEST_CASE("jacobian: one product for each color recovers every value", "[jacobian]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(sizeof(Value));
    for (int trial = 0; trial < 8; ++trial) {
      const Csr<Value> a =
          with_one_value_each(random_matrix<Value>(random, trial * 20, 1 + below(random, 150), 3));
      const ColorKind kind = trial % 2 == 0 ? ColorKind::columns : ColorKind::rows;
      const Csr<Value> applied = kind == ColorKind::columns ? a : reference::transposed(a);
      const auto base = static_cast<IndexBase>(below(random, 2));
      for_each_backend([&](const auto& exec) {
        const auto matrix = upload<Offset, Index>(exec, a, base);
        const auto coloring = color(exec, matrix, {.kind = kind});
        const auto seed = upload(exec, std::vector<Value>(applied.cols * coloring.count, 7));
        jacobian_seed(exec, matrix, coloring,
                      as_matrix<Kokkos::LayoutRight>(seed, applied.cols, coloring.count));
        const std::vector<Value> seed_rows = download(exec, seed);
        std::vector<Value> products;
        for (Count column = 0; column < coloring.count; ++column) {
          const auto seed_column = upload(exec, std::vector<Value>(applied.cols, 7));
          jacobian_seed(exec, matrix, coloring, column + static_cast<int>(base), seed_column);
          const std::vector<Value> direction = download(exec, seed_column);
          std::vector<Value> from_matrix;
          for (Count row = 0; row < applied.cols; ++row)
            from_matrix.push_back(seed_rows[row * coloring.count + column]);
          REQUIRE_SAME_BITS(from_matrix, direction);
          const auto product =
              reference::spmv(applied, direction, std::vector<Value>(applied.rows), Value(1), Value(0));
          products.insert(products.end(), product.begin(), product.end());
        }
        const auto compressed = upload(exec, products);
        const auto values = upload(exec, std::vector<Value>(a.nnz(), 7));
        recover_jacobian(exec, matrix, coloring,
                         as_matrix<Kokkos::LayoutLeft>(compressed, applied.rows, coloring.count), values);
        REQUIRE_SAME_BITS(download(exec, values), a.values);
      });
    }
  });
}

TEST_CASE("jacobian: wrong shapes and kinds are refused", "[jacobian]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, tridiagonal(5));
    const auto coloring = color(exec, a, {.kind = ColorKind::columns});
    const auto room = upload(exec, std::vector<double>(15));
    const auto values = upload(exec, std::vector<double>(13));
    const auto shaped = [&](Count rows, Count cols) {
      return as_matrix<Kokkos::LayoutLeft>(room, rows, cols);
    };
    CHECK_THROWS_WITH(jacobian_seed(exec, a, coloring, shaped(5, 2)),
                      "jacobian_seed: there are 3 colors but seed has 2 columns");
    CHECK_THROWS_WITH(jacobian_seed(exec, a, coloring, shaped(4, 3)), ContainsSubstring("seed has 4 rows"));
    CHECK_THROWS_WITH(jacobian_seed(exec, a, coloring, 3, values), ContainsSubstring("color is 3"));
    CHECK_THROWS_WITH(recover_jacobian(exec, a, coloring, shaped(3, 5), values),
                      "recover_jacobian: compressed is 3 by 5 but must be 5 by 3");
    CHECK_THROWS_WITH(recover_jacobian(exec, a, coloring, shaped(5, 3), room),
                      ContainsSubstring("values has 15"));
    CHECK_THROWS_WITH(recover_jacobian(exec, a, color(exec, a), shaped(5, 2), values),
                      ContainsSubstring("kind columns or rows"));
  });
}

}  // namespace riffle::test
