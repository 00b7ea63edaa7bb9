// riffle._core: the C interface and the everyday operations, one function for each. The package allocates
// dense results, and chooses types and contexts.
#include <nanobind/stl/array.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "everyday.hpp"
#include "handles.hpp"

namespace riffle::python {
namespace {

/// How Python gives a parameter of this C type. Outputs are arrays that the package has just allocated.
template <class Parameter>
struct Argument {
  using Given = Parameter;
  static Parameter pass(const Context& /*context*/, Given given) { return given; }
};
template <>
struct Argument<riffle_array> {
  using Given = const Array&;
  static riffle_array pass(const Context& context, Given given) { return vector_of(context, given); }
};
template <>
struct Argument<riffle_dense> {
  using Given = const Array&;
  static riffle_dense pass(const Context& context, Given given) { return dense_of(context, given); }
};
template <>
struct Argument<MatrixRef> {
  using Given = const Matrix&;
  static MatrixRef pass(const Context& /*context*/, Given given) { return given.handle.get(); }
};
template <>
struct Argument<std::vector<MatrixRef>> {
  using Given = const std::vector<const Matrix*>&;
  static std::vector<MatrixRef> pass(const Context& /*context*/, Given given) {
    std::vector<MatrixRef> handles;
    for (const Matrix* part : given) handles.push_back(part->handle.get());
    return handles;
  }
};

template <class... Parameters, class Function>
auto filling(Function function) {
  return [function](const Context& context, typename Argument<Parameters>::Given... given) {
    context.run(function, Argument<Parameters>::pass(context, given)...);
  };
}

template <class Function, class... Arguments>
Matrix make_matrix(const Context& context, Function function, const Arguments&... arguments) {
  riffle_matrix* made = nullptr;
  context.run(function, arguments..., &made);
  return {made, context.on_gpu()};
}

/// Binds a function whose last parameter takes the matrix that it makes.
template <class... Parameters, class Function>
auto making(Function function) {
  return [function](const Context& context, typename Argument<Parameters>::Given... given) {
    Matrix result = make_matrix(context, function, Argument<Parameters>::pass(context, given)...);
    (
        [&] {
          if constexpr (std::is_same_v<Parameters, MatrixRef>) result.inherit(given);
        }(),
        ...);
    return result;
  };
}

/// The same for a plan.
template <class... Parameters, class Function>
auto planning(Function function) {
  return [function](const Context& context, typename Argument<Parameters>::Given... given) {
    riffle_plan* made = nullptr;
    context.run(function, Argument<Parameters>::pass(context, given)..., &made);
    Plan plan{{}, {made, &riffle_plan_destroy}};
    (
        [&] {
          if constexpr (std::is_same_v<Parameters, MatrixRef>) plan.patterns.push_back(given.pattern);
        }(),
        ...);
    return plan;
  };
}

/// The same for a plan with a sparse result.
template <class... Parameters, class Function>
auto planning_sparse(Function function) {
  return [function](const Context& context, typename Argument<Parameters>::Given... given) {
    Plan plan = planning<Parameters...>(function)(context, given...);
    riffle_matrix* made = nullptr;
    check(riffle_plan_pattern(plan.handle.get(), &made));
    plan.result.emplace(made, context.on_gpu());
    return plan;
  };
}

/// Binds a function of a plan.
template <class... Parameters, class Function>
auto running(Function function) {
  return [function](const Context& context, const Plan& plan, typename Argument<Parameters>::Given... given) {
    const auto in_turn = [&](ContextRef handle, Parameters... passed) {
      const std::lock_guard lock(*plan.turn);
      return function(handle, plan.handle.get(), passed...);
    };
    context.run(in_turn, Argument<Parameters>::pass(context, given)...);
  };
}

/// The C function with a null pointer, which means the defaults, as its last argument.
template <auto function>
constexpr auto unscaled = [](auto... arguments) { return function(arguments..., nullptr); };

riffle_scaling scaling_of(Number alpha, Number beta) {
  return {alpha.real(), beta.real(), alpha.imag(), beta.imag()};
}

/// Binds a function that makes a matrix or plan of op(a) op(b) under a mask.
template <auto function>
constexpr auto masked = [](ContextRef context, MatrixRef a, MatrixRef b, MatrixRef mask, riffle_op op_a,
                           riffle_op op_b, auto result) {
  const riffle_spgemm_options options{op_a, op_b, mask, 0};
  return function(context, a, b, &options, result);
};

/// The same with no mask.
template <auto function>
constexpr auto unmasked =
    [](ContextRef context, MatrixRef a, MatrixRef b, riffle_op op_a, riffle_op op_b, auto result) {
      return masked<function>(context, a, b, nullptr, op_a, op_b, result);
    };

void bind_classes(nb::module_& module) {
  nb::class_<Context>(module, "Context").def(nb::init<riffle_backend, int, std::uintptr_t>());
  nb::class_<Matrix>(module, "Matrix")
      .def_ro("shares_pattern", &Matrix::shares_pattern)
      .def_prop_ro("shape", [](const Matrix& a) { return std::tuple(a.csr.rows, a.csr.cols); })
      .def_prop_ro("nnz", [](const Matrix& a) { return a.csr.nnz; })
      .def("arrays", [](const Matrix& a) {
        const nb::object self = nb::find(a);
        return nb::make_tuple(exported(a.csr.row_offsets, a.on_gpu, self),
                              exported(a.csr.columns, a.on_gpu, self),
                              exported(a.csr.values, a.on_gpu, self));
      });
  nb::class_<Plan>(module, "Plan")
      .def("with_values",
           [](const Plan& plan, const Context& context, const Array& values) {
             Matrix result = make_matrix(context, &riffle_with_values, plan.result.value().handle.get(),
                                         vector_of(context, values));
             // The plan's pattern may be that of an input.
             for (const BorrowedPattern& input : plan.patterns)
               result.pattern.insert(result.pattern.end(), input.begin(), input.end());
             result.values = values;
             return result;
           })
      .def_prop_ro("nnz", [](const Plan& plan) { return plan.result.value().csr.nnz; });
}

Matrix wrap(const Context& context, Count rows, Count cols, const Array& row_offsets, const Array& columns,
            const Array& values) {
  Matrix a = make_matrix(context, &riffle_csr_matrix, rows, cols, vector_of(context, row_offsets),
                         vector_of(context, columns), vector_of(context, values), nullptr);
  a.pattern = {row_offsets, columns};
  a.values = values;
  return a;
}

void bind_matrices(nb::module_& module) {
  module.def("csr_matrix", &wrap);
  module.def("csr_pattern",
             [](const Context& context, Count rows, Count cols, const Array& row_offsets,
                const Array& columns) { return wrap(context, rows, cols, row_offsets, columns, {}); });
  module.def("with_values", [](const Context& context, const Matrix& a, const Array& values) {
    Matrix b = making<MatrixRef, riffle_array>(&riffle_with_values)(context, a, values);
    b.values = values;
    return b;
  });
  module.def("spgemm", making<MatrixRef, MatrixRef, riffle_op, riffle_op>(unmasked<&riffle_spgemm>));
  module.def("masked_spgemm",
             making<MatrixRef, MatrixRef, MatrixRef, riffle_op, riffle_op>(masked<&riffle_spgemm>));
  module.def("release_memory", filling<>(&riffle_release_memory));
  module.def("transpose", making<MatrixRef, riffle_op>(&riffle_transpose));
  module.def("canonicalize", making<MatrixRef>(&riffle_canonicalize));
  module.def("add",
             making<MatrixRef, MatrixRef, Number, Number>([](ContextRef context, MatrixRef a, MatrixRef b,
                                                             Number alpha, Number beta, riffle_matrix** c) {
               const riffle_scaling scaling = scaling_of(alpha, beta);
               return riffle_add(context, a, b, &scaling, c);
             }));
}

void bind_dense_results(nb::module_& module) {
  module.def("spmv", filling<MatrixRef, riffle_op, riffle_array, riffle_array>(unscaled<&riffle_spmv>));
  module.def("spmm", filling<MatrixRef, riffle_op, riffle_dense, riffle_dense>(unscaled<&riffle_spmm>));
  module.def("sddmm", filling<MatrixRef, riffle_dense, riffle_dense, riffle_op, riffle_array>(
                          unscaled<&riffle_sddmm>));
  module.def("row_dots",
             filling<MatrixRef, riffle_array, MatrixRef, riffle_array, riffle_similarity, riffle_array>(
                 &riffle_row_dots));
  module.def("top_row_dots", filling<MatrixRef, MatrixRef, riffle_similarity, riffle_dense, riffle_dense>(
                                 &riffle_top_row_dots));
  module.def("color", [](const Context& context, const Matrix& a, riffle_color_method method,
                         riffle_color_kind kind, std::int64_t seed, const Array& colors) {
    const riffle_color_options options{method, kind, 0, 0, 0, seed};
    std::int64_t count = 0;
    context.run(&riffle_color, a.handle.get(), &options, vector_of(context, colors), &count);
    return count;
  });
  const auto merge = unscaled<&riffle_segmented_merge>;
  using Vector = riffle_array;
  module.def("merge_pairs", filling<Vector, Vector, Vector, Vector, Vector, Vector>(merge));
  module.def("merge_keys",
             filling<Vector, Vector, Vector, Vector>(
                 [merge](ContextRef context, Vector segments, Vector runs, Vector keys, Vector merged) {
                   return merge(context, segments, runs, keys, Vector{}, merged, Vector{});
                 }));
}

void bind_plans(nb::module_& module) {
  module.def("spmv_plan", planning<MatrixRef, riffle_op>(&riffle_spmv_plan));
  module.def("spmv_run", running<riffle_array, riffle_array>(unscaled<&riffle_spmv_run>));
  module.def("spmm_plan", planning<MatrixRef, riffle_op>(&riffle_spmm_plan));
  module.def("spmm_run", running<riffle_dense, riffle_dense>(unscaled<&riffle_spmm_run>));
  module.def("plan_update", running<MatrixRef>(&riffle_plan_update));
  module.def("spgemm_plan",
             planning_sparse<MatrixRef, MatrixRef, riffle_op, riffle_op>(unmasked<&riffle_spgemm_plan>));
  module.def("masked_spgemm_plan", planning_sparse<MatrixRef, MatrixRef, MatrixRef, riffle_op, riffle_op>(
                                       masked<&riffle_spgemm_plan>));
  module.def("spgemm_run", running<MatrixRef, MatrixRef, riffle_array>(&riffle_spgemm_run));
  module.def("transpose_plan", planning_sparse<MatrixRef>(&riffle_transpose_plan));
  module.def("transpose_run", running<MatrixRef, riffle_op, riffle_array>(&riffle_transpose_run));
  module.def("add_plan", planning_sparse<MatrixRef, MatrixRef>(&riffle_add_plan));
  module.def("add_run", running<MatrixRef, MatrixRef, Number, Number, riffle_array>(
                            [](ContextRef context, riffle_plan* plan, MatrixRef a, MatrixRef b, Number alpha,
                               Number beta, riffle_array values) {
                              const riffle_scaling scaling = scaling_of(alpha, beta);
                              return riffle_add_run(context, plan, a, b, &scaling, values);
                            }));
}

void bind_names(nb::module_& module) {
#define RIFFLE_NAME(name) .value(#name, Names::name)
  {
    using Names = Unary;
    nb::enum_<Names>(module, "Unary") RIFFLE_NAME(negate) RIFFLE_NAME(conjugate) RIFFLE_NAME(real)
        RIFFLE_NAME(imag) RIFFLE_NAME(abs) RIFFLE_NAME(square) RIFFLE_NAME(sqrt) RIFFLE_NAME(sign)
            RIFFLE_NAME(relu) RIFFLE_NAME(floor) RIFFLE_NAME(ceil) RIFFLE_NAME(round) RIFFLE_NAME(trunc)
                RIFFLE_NAME(sin) RIFFLE_NAME(tan) RIFFLE_NAME(asin) RIFFLE_NAME(atan) RIFFLE_NAME(sinh)
                    RIFFLE_NAME(tanh) RIFFLE_NAME(asinh) RIFFLE_NAME(atanh) RIFFLE_NAME(expm1)
                        RIFFLE_NAME(log1p) RIFFLE_NAME(exp) RIFFLE_NAME(log) RIFFLE_NAME(cos)
                            RIFFLE_NAME(cosh) RIFFLE_NAME(acos) RIFFLE_NAME(reciprocal);
  }
  {
    using Names = Binary;
    nb::enum_<Names>(module, "Binary") RIFFLE_NAME(multiply) RIFFLE_NAME(divide) RIFFLE_NAME(equal)
        RIFFLE_NAME(not_equal) RIFFLE_NAME(less) RIFFLE_NAME(less_equal) RIFFLE_NAME(greater)
            RIFFLE_NAME(greater_equal) RIFFLE_NAME(min) RIFFLE_NAME(max);
  }
  {
    using Names = Statistic;
    nb::enum_<Names>(module, "Statistic") RIFFLE_NAME(nonzeros) RIFFLE_NAME(sum) RIFFLE_NAME(mean)
        RIFFLE_NAME(sum_of_squares) RIFFLE_NAME(norm1) RIFFLE_NAME(norm2) RIFFLE_NAME(norm_max)
            RIFFLE_NAME(min) RIFFLE_NAME(max) RIFFLE_NAME(variance) RIFFLE_NAME(sample_variance);
  }
  {
    using Names = SortOrder;
    nb::enum_<Names>(module, "SortOrder") RIFFLE_NAME(ascending) RIFFLE_NAME(descending);
  }
  using Names = Per;
  nb::enum_<Names>(module, "Per") RIFFLE_NAME(row) RIFFLE_NAME(column) RIFFLE_NAME(matrix);
#undef RIFFLE_NAME
}

/// Binds one of the calls that share a function, whose third parameter says which.
template <auto function, auto which>
constexpr auto one_of =
    [](ContextRef context, MatrixRef a, auto... rest) { return function(context, a, which, rest...); };

nb::object exported(OwnedArray result, const Context& context) {
  const nb::capsule owner(new std::any(std::move(result.view)),
                          [](void* view) noexcept { delete static_cast<std::any*>(view); });
  return python::exported(result.array, context.on_gpu(), owner);
}

void bind_elementwise(nb::module_& module) {
  module.def("unary", making<MatrixRef, Unary>(&unary));
  module.def("with_number", making<MatrixRef, Binary, Number>(&with_number));
  module.def("with_dense", making<MatrixRef, Binary, riffle_dense>(&with_dense));
  module.def("with_sparse", making<MatrixRef, Binary, MatrixRef>(&with_sparse));
  module.def("scale_rows", making<MatrixRef, riffle_array>(one_of<&with_vector, VectorCall::scale_rows>));
  module.def("scale_columns",
             making<MatrixRef, riffle_array>(one_of<&with_vector, VectorCall::scale_columns>));
  module.def("divide_rows", making<MatrixRef, riffle_array>(one_of<&with_vector, VectorCall::divide_rows>));
  module.def("divide_columns",
             making<MatrixRef, riffle_array>(one_of<&with_vector, VectorCall::divide_columns>));
  module.def("add_to_dense", filling<Number, MatrixRef, riffle_dense>(&add_to_dense));
  module.def("drop", making<MatrixRef, Binary, Number>(&drop));
  module.def("drop_small", making<MatrixRef, double>(&drop_small));
}

void bind_statistics(nb::module_& module) {
  module.def("summarize", filling<MatrixRef, Measure, Per, riffle_array>(&summarize));
  module.def("count_nonzeros",
             filling<MatrixRef, Per, riffle_array>(one_of<&count, CountCall::count_nonzeros>));
  module.def("argmin", filling<MatrixRef, Per, riffle_array>(one_of<&count, CountCall::argmin>));
  module.def("argmax", filling<MatrixRef, Per, riffle_array>(one_of<&count, CountCall::argmax>));
  module.def("sum_of_products", filling<std::vector<MatrixRef>, riffle_array>(&sum_of_products));
  module.def("summarize_groups", making<MatrixRef, Measure, riffle_array, Count>(&summarize_groups));
  module.def("covariance", filling<MatrixRef, riffle_dense>(&covariance));
}

void bind_reorganize(nb::module_& module) {
  module.def("vstack", making<std::vector<MatrixRef>>(&vstack));
  module.def("hstack", making<std::vector<MatrixRef>>(&hstack));
  module.def("reshape", making<MatrixRef, Count, Count>(&reshape));
  module.def("select_rows", making<MatrixRef, riffle_array>(&select_rows));
  module.def("select_columns", making<MatrixRef, riffle_array>(&select_columns));
  module.def("row_order", [](const Context& context, const Matrix& a, const Array& keys, SortOrder order) {
    OwnedArray rows{};
    context.run(&row_order, a.handle.get(), vector_of(context, keys), order, &rows);
    return exported(rows, context);
  });
  module.def("upper_triangle", making<MatrixRef, Count>(&upper_triangle));
  module.def("lower_triangle", making<MatrixRef, Count>(&lower_triangle));
  module.def("diagonal", filling<MatrixRef, Count, riffle_array>(&diagonal));
}

void bind_boundary(nb::module_& module) {
  module.def("zero_rows", making<MatrixRef, riffle_array, Number>(one_of<&zero_lines, ZeroCall::zero_rows>));
  module.def("zero_columns",
             making<MatrixRef, riffle_array, Number>(one_of<&zero_lines, ZeroCall::zero_columns>));
  module.def("zero_rows_and_columns",
             making<MatrixRef, riffle_array, Number>(one_of<&zero_lines, ZeroCall::zero_rows_and_columns>));
  module.def("shift_diagonal", making<MatrixRef, Number>(&shift_diagonal));
}

void bind_convert(nb::module_& module) {
  module.def("from_dense", making<riffle_dense, Types>(&from_dense));
  module.def("to_dense", filling<MatrixRef, riffle_dense>(&to_dense));
  module.def("one_hot", making<riffle_dense, std::vector<Count>, Types>(&one_hot));
  module.def("from_blocks", making<MatrixRef, int, int, riffle_array>(&from_blocks));
  module.def("to_blocks", [](const Context& context, const Matrix& a, int block_rows, int block_cols) {
    BlockArrays blocks{};
    context.run(&to_blocks, a.handle.get(), block_rows, block_cols, &blocks);
    return nb::make_tuple(exported(blocks[0], context), exported(blocks[1], context),
                          exported(blocks[2], context));
  });
  module.def("convert_values", making<MatrixRef, riffle_type>(&convert_values));
  module.def("convert", making<MatrixRef, Types>(&convert));
}

}  // namespace
}  // namespace riffle::python

NB_MODULE(_core, module) {
  using namespace riffle::python;
  nb::set_leak_warnings(false);  // A program may exit with live matrices.
  module.attr("version") = riffle_version();
  module.attr("backends") = compiled_backends();
  module.attr("types") = compiled_types();
  bind_classes(module);
  bind_names(module);
  bind_matrices(module);
  bind_dense_results(module);
  bind_plans(module);
  bind_elementwise(module);
  bind_statistics(module);
  bind_reorganize(module);
  bind_boundary(module);
  bind_convert(module);
}
