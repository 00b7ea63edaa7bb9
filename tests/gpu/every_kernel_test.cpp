// The GPU's kernels, each on about the smallest input that reaches it, so that compute-sanitizer gets through
// them in seconds. Plans run through a CUDA graph. With no GPU, the emulator keeps these cases honest.
#include <riffle/riffle.hpp>

#include "color/sample_graphs.hpp"
#include "gpu/through_graph.hpp"
#include "merge/shapes.hpp"
#include "reference/add.hpp"
#include "reference/assemble.hpp"
#include "reference/gauss_seidel.hpp"
#include "reference/spgemm.hpp"
#include "reference/spmv.hpp"
#include "support/dense.hpp"

namespace riffle::test {
namespace {

using Matrix = Csr<double>;
using Vector = std::vector<double>;
using reference::canonical;

#if defined(KOKKOS_ENABLE_CUDA)
using Gpu = Kokkos::Cuda;
#else
using Gpu = Emulator;
#endif

class OnGpu {
 protected:
  OnGpu() {
    if (!on_gpu() && !std::is_same_v<Gpu, Emulator>) SKIP("needs --gpu");
  }

  /// Unsorted, with duplicates. The last row has `longest` entries, if that is not zero.
  Matrix scattered(Count rows, Count cols, Count length, Count longest = 0) {
    return matrix_from<double>(
        random, rows, cols, [&](Count row) { return row == rows - 1 && longest > 0 ? longest : length; },
        [&](Count) { return below(random, cols); });
  }
  Matrix symmetric(const Matrix& a) {
    return reference::sum(Vector{1, 2}, std::vector{a, reference::transposed(a)});
  }
  Vector values(Count size) { return random_values<double>(random, size); }

  [[nodiscard]] auto room(Count size) const { return upload(exec, Vector(size, 7)); }
  [[nodiscard]] auto indices(const Numbers& items) const { return upload(exec, shifted<int>(items, 0)); }
  template <class View>
  [[nodiscard]] Numbers numbers(const View& view) const {
    return shifted<Count>(download(exec, view), 0);
  }

  template <class Plan, class... Inputs>
  Matrix replayed(Plan&& plan, const Inputs&... inputs) const {
    const auto result = room(plan.nnz());
    through_graph(exec, [&] { plan.run(exec, inputs..., result); });
    return download(exec, CsrMatrix(plan.pattern(), result));
  }

  // NOLINTBEGIN(*-non-private-member-variables-in-classes): the test cases derive from this class
  Gpu exec{};
  Random random{1};
  // NOLINTEND(*-non-private-member-variables-in-classes)
};

Vector times(const Matrix& a, const Vector& x) { return reference::spmv(a, x, Vector(a.rows), 1.0, 0.0); }

Vector row_of(const Vector& dense, Count row, Count length) {
  return {dense.begin() + row * length, dense.begin() + (row + 1) * length};
}

}  // namespace

TEST_CASE_METHOD(OnGpu, "kernels: segmented merge and sort", "[kernels]") {
  Shape shape;
  shape.add_segments(random, 300, 4, 3);
  shape.add_segments(random, 4, 40, 80);
  shape.add_segment(random, 3, 2000, 3000);
  shape.add_segment(random, 1200, 0, 9);
  Matrix a{std::ssize(shape.segment_offsets) - 1, 5000, shape.entry_offsets()};
  while (std::ssize(a.columns) < shape.entries()) a.push(below(random, a.cols), random_value<double>(random));
  const auto order_within = [&](const Numbers& offsets) {
    return reference::stable_order(offsets, a.columns, std::less<>());
  };
  const auto keys_out = indices(a.columns);
  const auto values_out = room(a.nnz());
  segmented_sort(exec, indices(a.offsets), indices(a.columns), upload(exec, a.values), keys_out, values_out);
  REQUIRE_SAME_BITS(download(exec, values_out), reference::gathered(a.values, order_within(a.offsets)));

  Numbers lone = scattered(1, 400, 9000).columns;
  const auto sorted = indices(lone);
  segmented_sort(exec, indices({0, std::ssize(lone)}), indices(lone), sorted);
  std::ranges::sort(lone);
  REQUIRE_SAME_BITS(numbers(sorted), lone);

  a.columns = reference::gathered(a.columns, order_within(shape.run_offsets));
  const auto segments = indices(shape.segment_offsets);
  const auto runs = indices(shape.run_offsets);
  for (const MergeMethod method : {MergeMethod::tiles, MergeMethod::rounds}) {
    segmented_merge(exec, segments, runs, indices(a.columns), upload(exec, a.values), keys_out, values_out,
                    {.method = method});
    REQUIRE_SAME_BITS(numbers(keys_out), reference::gathered(a.columns, order_within(a.offsets)));
    REQUIRE_SAME_BITS(download(exec, values_out), reference::gathered(a.values, order_within(a.offsets)));
  }
  const Matrix combined = canonical(a);
  const auto sums = room(combined.nnz());
  segmented_merge_combine(exec, segments, runs, indices(a.columns), upload(exec, a.values),
                          indices(a.offsets), keys_out, sums);
  REQUIRE_SAME_BITS(download(exec, sums), combined.values);
  CHECK_THROWS_WITH(segmented_merge(exec, indices({0, 1}), indices({0, 2}), indices({2, 1}), indices({0, 0})),
                    ContainsSubstring("not sorted"));
}

TEST_CASE_METHOD(OnGpu, "kernels: every accumulator of the sparse product", "[kernels]") {
  const auto check = [&](const Matrix& a, const Matrix& b, const SpgemmOptions& options = {}) {
    INFO(a.rows << " by " << a.cols << " by " << b.cols);
    const auto left = upload(exec, canonical(a));
    const auto right = upload(exec, canonical(b));
    const Matrix expected = reference::product(a, b);
    REQUIRE_SAME_BITS(download(exec, spgemm(exec, left, right, options)), expected);
    REQUIRE_SAME_BITS(replayed(spgemm_plan(exec, left, right, options), left, right), expected);
  };
  for (const Count length : {3, 7, 14, 40}) check(scattered(130, 100, length), scattered(100, 500, 4));
  for (const auto& [ways, length] : {std::pair{3, 4}, {7, 2}, {7, 5}})
    check(scattered(130, 100, ways), scattered(100, 20000000, length));
  check(scattered(14, 20, 300), scattered(20, 1500, 40));  // Full rows, so twins.
  Matrix band{70, 100};
  for (Count row = 0; row < band.rows; ++row) {
    for (Count column = row; column < row + 21; ++column) band.push(column, 1);
    band.end_row();
  }
  check(band, reference::product(reference::transposed(band), band));
  check(scattered(12, 30, 25), scattered(30, 1500, 40));
  check(scattered(12, 30, 25), scattered(30, 1500, 40), {.workspace_bytes = 0});
  check(scattered(12, 60, 25), scattered(60, 3000000, 12));
  check(scattered(2, 6, 12), scattered(6, 2147483647, 2500));
  check(scattered(2, 6, 12), scattered(6, 200000, 2500));
  check(scattered(1, 4000, 6000), scattered(4000, 40, 1), {.workspace_bytes = 0});
  check(scattered(2, 4000, 3, 6000), scattered(4000, 40, 1));
  check(scattered(20, 30, 6), scattered(30, 200, 9), {.method = SpgemmMethod::segmented_merge});
}

TEST_CASE_METHOD(OnGpu, "kernels: the other forms of the sparse product", "[kernels]") {
  const Matrix a = canonical(scattered(1500, 1500, 2));
  const Matrix p = scattered(1500, 30, 1);
  const Matrix mask = scattered(1500, 1500, 2, 900);
  const Matrix square = reference::product(a, a);
  const auto matrix = upload(exec, a);
  const auto prolongation = upload(exec, p);
  REQUIRE_SAME_BITS(download(exec, masked_spgemm(exec, matrix, matrix, upload(exec, mask))),
                    reference::under_mask(square, mask));
  REQUIRE_SAME_BITS(replayed(galerkin_plan(exec, matrix, prolongation), matrix, prolongation),
                    reference::product(reference::transposed(p), reference::product(a, p)));
  CHECK(std::abs(spgemm_estimate(exec, matrix, matrix).nnz - square.nnz()) < square.nnz() / 10);
}

TEST_CASE_METHOD(OnGpu, "kernels: transpose and canonical form", "[kernels]") {
  const Matrix square = canonical(scattered(1200, 1200, 4));
  const Count size =
      on_gpu() ? 140000 : 3200;  // The mirror search waits for 8,192 entries to a multiprocessor.
  const Matrix mirrored = symmetric(canonical(scattered(size, size, 4)));
  for (const Matrix& a : {square, mirrored, scattered(40, 300, 9, 5000)}) {
    const auto matrix = upload(exec, a);
    const Matrix expected = reference::transposed(a);
    for (const auto method : {TransposeMethod::automatic, TransposeMethod::collect_and_merge}) {
      REQUIRE_SAME_BITS(download(exec, transpose(exec, matrix, {.method = method})), expected);
    }
    auto plan = transpose_plan(exec, matrix);
    REQUIRE_SAME_BITS(replayed(plan, matrix), expected);
    CHECK(equal_patterns(exec, plan.pattern(), upload(exec, expected).pattern()));
    REQUIRE_SAME_BITS(download(exec, canonicalize(exec, matrix)), canonical(a));
  }
}

TEST_CASE_METHOD(OnGpu, "kernels: sums of two and of many", "[kernels]") {
  for (const Count count : {2, 5}) {
    const Vector factors = values(count);
    std::vector<Matrix> terms{scattered(300, 4000, 3)};
    std::vector matrices{upload(exec, terms[0])};
    while (std::ssize(terms) < count) {
      matrices.push_back(upload(exec, terms.emplace_back(canonical(scattered(300, 4000, 3, 3000)))));
    }
    const Matrix expected = reference::sum(factors, terms);
    REQUIRE_SAME_BITS(download(exec, sum(exec, factors, matrices)), expected);
    REQUIRE_SAME_BITS(replayed(sum_plan(exec, matrices), factors, matrices), expected);
  }
}

TEST_CASE_METHOD(OnGpu, "kernels: assembly", "[kernels]") {
  constexpr Count size = 200;
  for (const Count run : {1, 6}) {
    reference::Triplets<double> t{size, size};
    while (t.values.size() < 4500) {
      const Count row = below(random, size);
      for (const double value : values(run)) t.push(row, below(random, size), value);
    }
    const Matrix expected = reference::assembled(t);
    REQUIRE_SAME_BITS(download(exec, assemble(exec, size, size, indices(t.row_indices),
                                              indices(t.column_indices), upload(exec, t.values))),
                      expected);
    t.push(-1, 0, 1);
    const auto rows = indices(t.row_indices);
    const auto columns = indices(t.column_indices);
    const auto terms = upload(exec, t.values);
    auto plan = assembly_plan(exec, size, size, rows, columns, {.negative = NegativeIndices::skip});
    REQUIRE_SAME_BITS(replayed(plan, terms), expected);
    const auto sums = upload(exec, expected.values);
    add_triplets(exec, plan.pattern(), rows, columns, terms, sums, NegativeIndices::skip);
    REQUIRE_SAME_BITS(download(exec, sums), reference::added_into(expected, expected).values);
  }
}

TEST_CASE_METHOD(OnGpu, "kernels: products with a vector", "[kernels]") {
  const Matrix hot = matrix_from<double>(
      random, 1500, 40000, [](Count) { return 12; }, [&](Count) { return 800 * below(random, 50); });
  const Matrix wide = reference::canonical(scattered(40, 270000, 1800));
  for (const Matrix& a : {tridiagonal(700), scattered(90, 900, 30), scattered(20, 900, 200, 9000), hot,
                          reference::canonical(hot), wide}) {
    const auto matrix = upload(exec, a);
    for (const Op op : {Op::none, Op::transpose}) {
      const Matrix applied = op == Op::none ? a : reference::transposed(a);
      const Vector x = values(applied.cols);
      const auto y = room(applied.rows);
      spmv(exec, matrix, upload(exec, x), y, {.op = op});
      REQUIRE_SAME_BITS(download(exec, y), times(applied, x));
    }
    for (const auto layout : {SpmvLayout::rows, SpmvLayout::slices, SpmvLayout::slices_with_hot_columns}) {
      const Vector x = values(a.cols);
      const auto input = upload(exec, x);
      const auto y = room(a.rows);
      auto plan = spmv_plan(exec, matrix, {.layout = layout});
      through_graph(exec, [&] { plan.run(exec, input, y); });
      REQUIRE_SAME_BITS(download(exec, y), times(a, x));
    }
  }
}

TEST_CASE_METHOD(OnGpu, "kernels: products with dense matrices", "[kernels]") {
  const Matrix a = scattered(40, 60, 9, 3000);
  const auto matrix = upload(exec, a);
  auto plan = spmm_plan(exec, matrix);
  for (const Count width : {3, 32}) {
    for (const Storage storage : {Storage::by_rows, Storage::by_columns}) {
      const auto x = random_dense<double>(random, a.cols, width, storage);
      auto y = random_dense<double>(random, a.rows, width, storage);
      const auto x_array = upload(exec, x.elements);
      const auto y_array = upload(exec, y.elements);
      through_graph(exec, [&] { plan.run(exec, x.over(x_array), y.over(y_array)); });
      for (Count column = 0; column < width; ++column) {
        Vector input;
        for (Count row = 0; row < a.cols; ++row) input.push_back(x.elements[x.place(row, column)]);
        const Vector output = times(a, input);
        for (Count row = 0; row < a.rows; ++row) y.elements[y.place(row, column)] = output[row];
      }
      REQUIRE_SAME_BITS(download(exec, y_array), y.elements);

      Vector expected;
      const Matrix few = canonical(a);
      for (Count row = 0; row < few.rows; ++row) {
        for (Count entry = few.offsets[row]; entry < few.offsets[row + 1]; ++entry) {
          Vector terms;
          for (Count i = 0; i < width; ++i) {
            terms.push_back(y.elements[y.place(row, i)] * x.elements[x.place(few.columns[entry], i)]);
          }
          expected.push_back(reference::long_sum(terms));
        }
      }
      const auto sampled = room(few.nnz());
      sddmm(exec, upload(exec, few), y.over(y_array), x.over(x_array), sampled, {.op = Op::transpose});
      REQUIRE_SAME_BITS(download(exec, sampled), expected);
    }
  }
}

TEST_CASE_METHOD(OnGpu, "kernels: dense vectors", "[kernels]") {
  const Vector x = values(40000);
  Vector squares;
  Vector tripled;
  for (const double item : x) {
    squares.push_back(item * item);
    tripled.push_back(item + 2 * item);
  }
  const auto left = upload(exec, x);
  const auto right = upload(exec, x);
  CHECK(dot(exec, left, right) == reference::long_sum(squares));
  CHECK(norm2(exec, left) == std::sqrt(reference::long_sum(squares)));
  CHECK(norm2(exec, upload(exec, Vector{3, 4})) == 5);
  axpby(exec, 1.0, left, 2.0, right);
  REQUIRE_SAME_BITS(download(exec, right), tripled);
}

TEST_CASE_METHOD(OnGpu, "kernels: row dots", "[kernels]") {
  const Matrix a = canonical(scattered(8, 300, 20));
  const Matrix b = canonical(scattered(1500, 300, 4));
  const Matrix dots = reference::product(a, reference::transposed(b));
  const auto left = jagged_rows(exec, upload(exec, a));
  const auto right = jagged_rows(exec, upload(exec, b));
  const auto index = inverted_index(exec, right);
  REQUIRE_SAME_BITS(download(exec, all_row_dots(exec, left, index)), dots);

  CHECK_THROWS(jagged_rows(exec, indices({0, 2}), indices({2, 1}), room(2)));
  CHECK_THROWS(jagged_rows(exec, indices({0, 3, 2}), indices({1, 2}), room(2)));

  const Vector first_row = row_of(dots.values, 0, dots.offsets[1]);
  const auto listed = room(dots.offsets[1]);
  row_dots(exec, left, indices(Numbers(first_row.size())), right,
           indices({dots.columns.begin(), dots.columns.begin() + dots.offsets[1]}), listed);
  REQUIRE_SAME_BITS(download(exec, listed), first_row);

  const Matrix cosines = download(exec, all_row_dots(exec, left, index, {Similarity::cosine}));
  const auto rows = upload(exec, Numbers(3 * a.rows));
  const auto scores = room(3 * a.rows);
  top_row_dots(exec, left, index, strided(rows, 0, a.rows, 3, 3, 1), strided(scores, 0, a.rows, 3, 3, 1),
               {Similarity::cosine});
  Vector ranked = row_of(cosines.values, 0, cosines.offsets[1]);
  std::ranges::sort(ranked, std::greater());
  REQUIRE_SAME_BITS(row_of(download(exec, scores), 0, 3), row_of(ranked, 0, 3));
}

TEST_CASE_METHOD(OnGpu, "kernels: coloring", "[kernels]") {
  const auto check = [&](const Matrix& a, const ColorOptions& options) {
    INFO("method " << int(options.method) << ", kind " << int(options.kind) << ", " << a.rows << " rows");
    const auto matrix = upload(exec, a);
    const auto coloring = color(exec, matrix, options);
    REQUIRE_SAME_BITS(numbers(coloring.colors),
                      reference::color(reference::conflict_graph(a, options.kind), options));
    CHECK(is_valid_coloring(exec, matrix, coloring.colors, options.kind));
  };
  const Matrix with_hub = scattered(500, 500, 3, 900);
  const Matrix small = scattered(60, 70, 3);
  for (const auto method : {ColorMethod::fast, ColorMethod::best, ColorMethod::greedy, ColorMethod::random}) {
    check(with_hub, {.method = method, .effort = 0});
    check(small, {.method = method, .kind = ColorKind::columns, .effort = 0});
  }
  check(small, {.balance = Balance::classes});
  check(small, {.kind = ColorKind::distance2});
  check(stencil(4, 1), {.method = ColorMethod::best});
  check(stencil(4, 1), {.kind = ColorKind::distance2});
  check(canonical(scattered(3, 300, 2000)), {.kind = ColorKind::rows});
  check(scattered(3, 1100, 3, 4000), {.kind = ColorKind::columns});
}

TEST_CASE_METHOD(OnGpu, "kernels: the users of a coloring", "[kernels]") {
  const Matrix a =
      reference::sum(Vector{1e5, 1}, std::vector{tridiagonal(600), scattered(600, 600, 2, 3000)});
  const auto matrix = upload(exec, a);
  for (const Distance distance : {Distance::one, Distance::two}) {
    const IndependentSetOptions options{.distance = distance};
    REQUIRE_SAME_BITS(numbers(aggregate(exec, matrix, options).labels),
                      reference::aggregate(a, reference::independent_set(a, options)));
  }

  const Numbers colors = reference::color(reference::conflict_graph(a, ColorKind::distance1), {});
  const Vector b = values(a.rows);
  const auto right_side = upload(exec, b);
  const auto x = upload(exec, b);
  auto plan = gauss_seidel_plan(exec, matrix, indices(colors));
  through_graph(exec, [&] { plan.sweep(exec, right_side, x); });
  REQUIRE_SAME_BITS(download(exec, x), reference::gauss_seidel(a, colors, b, b, {}));

  const Matrix jacobian = tridiagonal(50);
  const auto pattern = upload(exec, jacobian);
  const auto coloring = color(exec, pattern, {.kind = ColorKind::columns});
  const auto seed = room(50 * coloring.count);
  const auto products = room(50 * coloring.count);
  const auto as_matrix = [&](const auto& array) { return strided(array, 0, 50, 1, coloring.count, 50); };
  const auto recovered = room(jacobian.nnz());
  jacobian_seed(exec, pattern, coloring, as_matrix(seed));
  spmm(exec, pattern, as_matrix(seed), as_matrix(products));
  recover_jacobian(exec, pattern, coloring, as_matrix(products), recovered);
  REQUIRE_SAME_BITS(download(exec, recovered), jacobian.values);
}

}  // namespace riffle::test
