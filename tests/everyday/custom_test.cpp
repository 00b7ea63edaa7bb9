#include <riffle/custom_entries.hpp>

#include "everyday/samples.hpp"
#if RIFFLE_HAS_EMULATOR
#include "emulator/launch.hpp"
#endif

namespace riffle::test {

struct AddPlace {
  KOKKOS_FUNCTION double operator()(int row, int column, double value) const {
    return value + (3 * row - column);
  }
};

struct OnChequer {
  KOKKOS_FUNCTION bool operator()(int row, int column, double value) const {
    return (row + column) % 2 == 0 && value > 0;
  }
};

struct Subtract {
  KOKKOS_FUNCTION double operator()(double a, double b) const { return a - b; }
};

/// A polynomial hash of the signs, which changes if any two terms swap.
struct SignHash {
  unsigned hash = 0;
  unsigned power = 1;

  KOKKOS_FUNCTION SignHash operator+(SignHash later) const {
    return {hash * later.power + later.hash, power * later.power};
  }
  KOKKOS_FUNCTION void operator+=(SignHash later) { *this = *this + later; }
  bool operator==(const SignHash&) const = default;
};

struct HashOfSign {
  KOKKOS_FUNCTION SignHash operator()(double value) const { return {value > 0 ? 1U : 2U, 31}; }
};

TEST_CASE("everyday: the general steps take the caller's own functors", "[everyday]") {
  Random random(10);
  for (const auto& sample : everyday_samples<double>(random)) {
    const Table<double> x(sample);
    const Table<double> y(overlapping(random, x));
    const Table<double> differences(x.rows, x.cols, [&](Count i, Count j) {
      return x(i, j) || y(i, j) ? std::optional(x.dense(i, j) - y.dense(i, j)) : std::nullopt;
    });
    std::vector<SignHash> of_rows(x.rows), of_columns(x.cols), of_matrix(1);
    const auto placed = x.map([&](Count i, Count j, double v) {
      for (SignHash* total : {&of_rows[i], &of_columns[j], &of_matrix[0]}) *total += HashOfSign{}(v);
      return AddPlace{}(i + 1, j + 1, v);
    });
    for_each_backend([&](const auto& exec) {
      const auto a = upload(exec, sample, IndexBase::one);
      const auto b = upload(exec, y.csr());
      require_table(exec, "transform", transform_entries(exec, a, AddPlace{}), placed);
      require_table(exec, "filter", filter_entries(exec, a, OnChequer{}),
                    x.map([](Count i, Count j, double v) {
                      return OnChequer{}(i, j, v) ? std::optional(v) : std::nullopt;
                    }));
      require_table(exec, "union", combine_union(exec, a, b, Subtract{}), differences);
      require_table(exec, "intersection", combine_intersection(exec, a, b, Subtract{}),
                    differences.map([&](Count i, Count j, double v) {
                      return x(i, j) && y(i, j) ? std::optional(v) : std::nullopt;
                    }));
      const auto hashes = [&](Per per) {
        return download(exec, reduce_entries<SignHash>(exec, a, HashOfSign{}, per));
      };
      REQUIRE(hashes(Per::row) == of_rows);
      REQUIRE(hashes(Per::column) == of_columns);
      REQUIRE(hashes(Per::matrix) == of_matrix);
    });
  }
}

}  // namespace riffle::test
