#include <riffle/sddmm.hpp>

#include "reference/spmv.hpp"
#include "support/dense.hpp"
#include "support/support.hpp"

namespace riffle::test {
namespace {

using Vector = std::vector<double>;

template <class Offset = int, class Index = int, class Value>
void check_sddmm(Random& random, const Csr<Value>& a, Count depth, Op op, Storage storage) {
  INFO("depth " << depth << ", op " << int(op) << ", storage " << int(storage));
  const auto g = random_dense<Value>(random, a.rows, depth, storage);
  const auto x =
      random_dense<Value>(random, transposes(op) ? a.cols : depth, transposes(op) ? depth : a.cols, storage);
  const SddmmOptions<Value> options{random_value<Value>(random),
                                    below(random, 2) == 0 ? Value(0) : random_value<Value>(random), op};
  std::vector<Value> expected = a.values;
  for (Count row = 0; row < a.rows; ++row) {
    for (Count entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      std::vector<Value> terms;
      for (Count i = 0; i < depth; ++i) {
        const Value right =
            x.elements[transposes(op) ? x.place(a.columns[entry], i) : x.place(i, a.columns[entry])];
        terms.push_back(reference::times(g.elements[g.place(row, i)],
                                         conjugates(op) ? reference::conjugated(right) : right));
      }
      expected[entry] =
          reference::updated(options.alpha, reference::long_sum(terms), options.beta, a.values[entry]);
    }
  }
  const auto base = static_cast<IndexBase>(below(random, 2));
  for_each_backend([&](const auto& exec) {
    const auto values = upload(exec, a.values);
    sddmm(exec, upload<Offset, Index>(exec, a, base), g.over(upload(exec, g.elements)),
          x.over(upload(exec, x.elements)), values, options);
    REQUIRE_SAME_BITS(download(exec, values), expected);
  });
}

}  // namespace

TEST_CASE("sddmm: every layout and type has the reference's bits", "[sddmm]") {
  for_each_type([]<class Value, class Offset, class Index>() {
    Random random(1);
    for (int round = 0; round < 16; ++round) {
      const auto a =
          random_matrix<Value>(random, 1 + below(random, 400), 1 + below(random, 100), 1 + below(random, 12));
      check_sddmm<Offset, Index>(random, a, (1 + below(random, 18)) * (round < 4 ? 4 : 3),
                                 static_cast<Op>(round % 4), static_cast<Storage>(round / 4));
    }
  });
}

TEST_CASE("sddmm: depths on both sides of every level of runs, and none", "[sddmm]") {
  Random random(2);
  for (const Count depth : {0, 1, 31, 32, 33, 1024, 1025, 2082})
    check_sddmm(random, tridiagonal(12), depth, Op::transpose, Storage::by_rows);
  check_sddmm(random, Csr<double>{0, 3}, 4, Op::transpose, Storage::by_rows);
}

TEST_CASE("sddmm: a sparse gradient stays sparse, however large the pattern", "[sddmm]") {
  for (const Count size : {3, 1000000}) {
    Csr<double> a{size, size, std::vector<Count>(size + 1, 2), {0, size - 1, 1}, {1, 2, 3}};
    a.offsets.front() = 0;
    a.offsets.back() = 3;
    Vector g(2 * size);
    Vector x(2 * size);
    g[0] = x[0] = x[3] = x[2 * size - 2] = x[2 * size - 1] = 1;
    g[1] = 2;
    g[2 * size - 2] = 3;
    g[2 * size - 1] = 4;
    for_each_backend([&](const auto& exec) {
      const auto values = upload(exec, Vector(3, std::numeric_limits<double>::quiet_NaN()));
      sddmm(exec, upload(exec, a), strided(upload(exec, g), 0, size, 2, 2, 1),
            strided(upload(exec, x), 0, size, 2, 2, 1), values);
      CHECK(download(exec, values) == Vector{1, 3, 4});
    });
  }
}

TEST_CASE("sddmm: wrong shapes and overlap are refused", "[sddmm]") {
  for_each_backend([](const auto& exec) {
    const auto a = upload(exec, tridiagonal(2));
    const auto array = upload(exec, Vector(6));
    const auto values = upload(exec, Vector(4, 9));
    const auto square = strided(array, 0, 2, 2, 2, 1);
    const auto tall = strided(array, 0, 3, 2, 2, 1);
    CHECK_THROWS_WITH(sddmm(exec, a, square, tall, values, {.op = Op::none}),
                      "sddmm: g has 2 columns but op(x) has 3 rows");
    CHECK_THROWS_WITH(sddmm(exec, a, square, tall, values),
                      "sddmm: the product is 2 by 3 but the pattern is 2 by 2");
    CHECK_THROWS_WITH(sddmm(exec, a, square, square, array),
                      "sddmm: the pattern has 4 entries but values has 6");
    CHECK_THROWS_WITH(sddmm(exec, a, square, strided(values, 0, 2, 2, 2, 1), values),
                      "sddmm: values overlaps an input");
    CHECK(download(exec, values) == Vector(4, 9));
  });
}

}  // namespace riffle::test
