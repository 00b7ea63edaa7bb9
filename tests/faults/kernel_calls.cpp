// The kernels and their plans, with options picked by the seed.
#include <riffle/riffle.hpp>

#include "faults/instantiate.hpp"
#include "merge/shapes.hpp"

namespace riffle::test {
namespace {

template <class Exec>
struct Kernels {
  using S = Stage<Exec>;
  using Action = typename S::Action;

  static Op any_op(S& s) { return s.pick({Op::none, Op::transpose}); }

  static Action validate(S& s) {
    return [&s, a = s.matrix()] {
      const auto again = csr_matrix(s.exec(), a.rows(), a.cols(), a.row_offsets(), a.columns(), a.values(),
                                    {.base = a.base()});
      s.keep(again.is_canonical(), equal_patterns(s.exec(), a, again));
    };
  }

  static Action merge(S& s) {
    Random random(s.below(1 << 30));
    Shape shape;
    shape.add_segments(random, s.dimension(), s.pick({1, 3, 12}), s.pick({1, 4, 20}));
    shape.add_segment(random, s.below(100), 0, s.dimension() / 10);
    const Count distinct = s.pick({3, 1000, 1 << 30});
    std::vector<int> host(shape.entries());
    for (int& key : host) key = static_cast<int>(s.below(distinct));
    host = reference::gathered(host, reference::stable_order(shape.run_offsets, host, std::less<>()));
    const auto segments = s.input(shifted<int>(shape.segment_offsets, 0));
    const auto runs = s.input(shifted<int>(shape.run_offsets, 0));
    const auto entries = s.input(shifted<int>(shape.entry_offsets(), 0));
    const auto keys = s.input(host);
    const auto values = s.vector(shape.entries());
    const auto keys_out = s.template room<int>(shape.entries());
    const auto values_out = s.room(shape.entries());
    const MergeOptions options{.method = s.pick({MergeMethod::tiles, MergeMethod::rounds})};
    const Count form = s.below(3);
    if (form == 0)
      return
          [=, &s] { segmented_merge(s.exec(), segments, runs, keys, values, keys_out, values_out, options); };
    if (form == 1)
      return [=, &s] {
        segmented_sort(s.exec(), entries, keys, values, keys_out, values_out,
                       {.order = SortOrder::descending});
      };
    const auto offsets = s.template room<int>(std::ssize(shape.segment_offsets));
    return [=, &s] {
      s.keep(segmented_merge_combine(s.exec(), segments, runs, keys, values, offsets, keys_out, values_out,
                                     options));
    };
  }

  static Action canonical(S& s) {
    const auto a = s.matrix();
    return [&s, a, to = s.storage(a.rows(), canonical_nnz(s.exec(), a))] { canonicalize(s.exec(), a, to); };
  }

  static Action transposed(S& s) {
    using enum TransposeMethod;
    const auto a = s.matrix();
    const auto to = s.storage(a.cols(), canonical_nnz(s.exec(), a));
    const TransposeOptions options{s.pick({automatic, partition, collect_and_merge})};
    if (s.below(3) == 0) return [=, &s] { transpose_plan(s.exec(), a).run(s.exec(), a, to.values); };
    return [=, &s] { transpose(s.exec(), a, to, options); };
  }

  static Action summed(S& s) {
    std::vector terms{s.matrix()};
    std::vector factors{s.factor()};
    for (Count more = s.pick({1, 1, 4}); more > 0; --more) {
      terms.push_back(s.matrix(terms[0].rows(), terms[0].cols()));
      factors.push_back(s.factor());
    }
    const auto to = s.storage(terms[0].rows(), sum_nnz(s.exec(), terms));
    if (s.below(3) == 0)
      return [=, &s] { sum_plan(s.exec(), terms).run(s.exec(), factors, terms, to.values); };
    if (s.below(2) == 0) return [=, &s] { s.keep(sum(s.exec(), factors, terms)); };
    return [=, &s] { sum(s.exec(), factors, terms, to); };
  }

  static Action assembled(S& s) {
    const Count rows = s.dimension();
    const Count cols = s.dimension();
    const Count size = 8 * s.dimension();
    const auto i = s.list(size, rows);
    const auto j = s.list(size, cols);
    const auto v = s.vector(size);
    const AssemblyOptions options{s.base()};
    const auto a = assemble(s.exec(), rows, cols, i, j, v, options);
    const auto to = s.storage(rows, a.nnz());
    const Count form = s.below(3);
    if (form == 0) return [=, &s] { assemble(s.exec(), rows, cols, i, j, v, to, options); };
    if (form == 1) return [=, &s] { add_triplets(s.exec(), a, i, j, v, to.values); };
    return [=, &s] { assembly_plan(s.exec(), rows, cols, i, j, options).run(s.exec(), v, to.values); };
  }

  static Action product(S& s) {
    SpgemmOptions options{.op_a = any_op(s)};
    if (s.below(5) == 0) options.method = SpgemmMethod::segmented_merge;
    if (s.below(4) == 0) options.workspace_bytes = s.pick({0, 50000});
    const auto a = s.matrix();
    const Count rows = transposes(options.op_a) ? a.cols() : a.rows();
    const auto b = s.matrix(transposes(options.op_a) ? a.rows() : a.cols());
    const auto to = s.storage(rows, spgemm_nnz(s.exec(), a, b, options));
    const double alpha = s.factor();
    const Count form = s.below(4);
    if (form == 0) return [=, &s] { spgemm(s.exec(), alpha, a, b, to, options); };
    if (form == 1)
      return [=, &s] { spgemm_plan(s.exec(), a, b, options).run(s.exec(), alpha, a, b, to.values); };
    if (form == 2)
      return [=, &s] {
        s.keep(spgemm_pattern(s.exec(), a, b, options), spgemm_estimate(s.exec(), a, b, options).nnz);
      };
    return [=, &s, d = s.matrix(rows, b.cols())] { s.keep(spgemm(s.exec(), alpha, a, b, 2.0, d, options)); };
  }

  static Action masked(S& s) {
    const auto a = s.matrix();
    const auto b = s.matrix(a.cols());
    const auto mask = s.matrix(a.rows(), b.cols());
    if (s.below(2) == 0) return [=, &s] { s.keep(masked_spgemm(s.exec(), a, b, mask)); };
    return [=, &s, to = s.room(canonical_nnz(s.exec(), mask))] {
      masked_spgemm_plan(s.exec(), a, b, mask).run(s.exec(), a, b, to);
    };
  }

  static Action coarse(S& s) {
    const auto a = s.square();
    const auto p = s.matrix(a.rows(), a.rows() / 20 + 1);
    if (s.below(2) == 0) return [=, &s] { s.keep(galerkin(s.exec(), a, p)); };
    return [=, &s, to = s.room(galerkin(s.exec(), a, p).nnz())] {
      galerkin_plan(s.exec(), a, p).run(s.exec(), a, p, to);
    };
  }

  static Action times_vector(S& s) {
    using enum SpmvLayout;
    const auto a = s.matrix();
    const ProductOptions<double> options{s.factor(), s.factor(), any_op(s)};
    const auto x = s.vector(transposes(options.op) ? a.rows() : a.cols());
    const auto y = s.room(transposes(options.op) ? a.cols() : a.rows());
    if (s.below(2) == 0) return [=, &s] { spmv(s.exec(), a, x, y, options); };
    return [=, &s, layout = s.pick({automatic, rows, slices, slices_with_hot_columns})] {
      spmv_plan(s.exec(), a, {options.op, layout}).run(s.exec(), x, y, {options.alpha, options.beta});
    };
  }

  static Action times_dense(S& s) {
    const auto a = s.matrix();
    const ProductOptions<double> options{s.factor(), s.factor(), any_op(s)};
    const Count width = s.pick({1, 3, 8, 37});
    const auto x = s.dense(transposes(options.op) ? a.rows() : a.cols(), width);
    const auto y = s.dense_room(transposes(options.op) ? a.cols() : a.rows(), width);
    if (s.below(2) == 0) return [=, &s] { spmm(s.exec(), a, x, y, options); };
    return
        [=, &s] { spmm_plan(s.exec(), a, {options.op}).run(s.exec(), x, y, {options.alpha, options.beta}); };
  }

  static Action sampled(S& s) {
    const auto a = s.matrix();
    const Count width = s.pick({1, 5, 40});
    const auto g = s.dense(a.rows(), width);
    const auto x = s.dense(a.cols(), width);
    return [=, &s, to = s.room(a.nnz())] { sddmm(s.exec(), a, g, x, to); };
  }

  static Action vectors(S& s) {
    const Count size = 20 * s.dimension();
    const auto x = s.vector(size);
    const auto y = s.vector(size);
    return [=, &s] { s.keep(dot(s.exec(), x, y), norm2(s.exec(), x)); };
  }

  static Action dots(S& s) {
    const auto first = s.matrix(s.dimension() / 20 + 1);
    const auto a = jagged_rows(s.exec(), first);
    const auto b = jagged_rows(s.exec(), s.matrix(s.dimension(), first.cols()));
    const RowDotOptions options{s.pick({Similarity::dot, Similarity::cosine})};
    const Count form = s.below(3);
    if (form == 0) return [=, &s] { s.keep(all_row_dots(s.exec(), a, b, options)); };
    if (form == 1)
      return [=, &s, to = s.room(b.rows())] {
        row_dots(s.exec(), a, static_cast<int>(s.base()), b, to, options);
      };
    const Count k = s.pick({1, 10, 40});
    const auto rows = strided(s.template room<Count>(a.rows() * k), 0, a.rows(), k, k, 1);
    const auto scores = strided(s.room(a.rows() * k), 0, a.rows(), k, k, 1);
    return [=, &s] { top_row_dots(s.exec(), a, b, rows, scores, options); };
  }

  static Action colored(S& s) {
    using enum ColorMethod;
    using enum ColorKind;
    const ColorOptions options{.method = s.pick({fast, best, greedy, random}),
                               .kind = s.pick({distance1, distance1, distance2, columns, rows}),
                               .effort = s.pick({0, 1}),
                               .balance = s.pick({Balance::none, Balance::classes}),
                               .seed = static_cast<std::uint64_t>(s.below(3))};
    const Count size = s.dimension() / (options.kind == distance1 ? 1 : 8) + 1;
    const auto a = s.matrix(size, size + s.below(9));
    if (s.below(2) == 0) {
      return [=, &s, to = s.template room<int>(options.kind == columns ? a.cols() : size)] {
        s.keep(color_into(s.exec(), a, to, options));
      };
    }
    return [=, &s] {
      const auto coloring = color(s.exec(), a, options);
      s.keep(coloring.colors, coloring.class_offsets, coloring.vertices,
             is_valid_coloring(s.exec(), a, coloring.colors, options.kind));
    };
  }

  static Action aggregated(S& s) {
    const auto a = s.square();
    const IndependentSetOptions options{s.pick({Distance::one, Distance::two})};
    const auto to = s.template room<int>(a.rows());
    if (s.below(2) == 0) return [=, &s] { s.keep(independent_set_into(s.exec(), a, to, options)); };
    return [=, &s] { s.keep(aggregate_into(s.exec(), a, to, options)); };
  }

  static Action smoothed(S& s) {
    const auto a = s.dominant();
    const auto b = s.vector(a.rows());
    return [=, &s, x = s.room(a.rows())] {
      gauss_seidel_plan(s.exec(), a, ColorOptions{}).sweep(s.exec(), b, x, {Sweep::symmetric, 0.9});
    };
  }

  static Action recovered(S& s) {
    const auto a = s.matrix(s.dimension() / 20 + 1);
    const auto coloring = color(s.exec(), a, {.kind = ColorKind::columns});
    const auto compressed = s.dense(a.rows(), coloring.count);
    return [=, &s, to = s.room(a.nnz())] { recover_jacobian(s.exec(), a, coloring, compressed, to); };
  }
};

}  // namespace

template <class Exec>
std::vector<Call<Exec>> kernel_calls() {
  using K = Kernels<Exec>;
  return {{"validate", &K::validate},
          {"merge", &K::merge},
          {"canonicalize", &K::canonical},
          {"transpose", &K::transposed},
          {"sum", &K::summed},
          {"assemble", &K::assembled},
          {"spgemm", &K::product},
          {"masked_spgemm", &K::masked},
          {"galerkin", &K::coarse},
          {"spmv", &K::times_vector},
          {"spmm", &K::times_dense},
          {"sddmm", &K::sampled},
          {"dot", &K::vectors},
          {"row_dots", &K::dots},
          {"color", &K::colored},
          {"aggregate", &K::aggregated},
          {"gauss_seidel", &K::smoothed},
          {"jacobian", &K::recovered}};
}

RIFFLE_INSTANTIATE_CALLS(kernel_calls)

}  // namespace riffle::test
