// The calls with dense results: SpMV, SpMM, SDDMM, vectors and row dots.
#include <riffle/dense.hpp>
#include <riffle/row_dots.hpp>
#include <riffle/sddmm.hpp>
#include <riffle/spmm.hpp>
#include <riffle/spmv_plan.hpp>

#include "handles.hpp"

namespace riffle::detail::c {
namespace {

/// Calls work(Tag<Scalar>) for y's type if that is the double-precision form of Value, and else for Value.
template <class Value, class Work>
void with_vector_type(Tag<Value> value, const riffle_array& y, const Work& work) {
  using Double = Public<Wide<KernelType<Value>>>;
  y.type == type_code<Double> ? work(Tag<Double>()) : work(value);
}

/// A whole call on the rows of two real matrices.
template <class Work>
riffle_status on_rows(const riffle_context* context, const riffle_matrix* a, const riffle_matrix* b,
                      riffle_similarity similarity, const Work& work) {
  return on_matrix("row_dots", context, a, [&]<class C>(const C& call) {
    if constexpr (std::is_floating_point_v<typename C::Matrix::value_type>) {
      work(call, jagged_rows(call.exec, call.matrix("a", a)), jagged_rows(call.exec, call.matrix("b", b)),
           RowDotOptions{enumerator(call.name, "similarity", similarity, Similarity::cosine)});
    } else {
      refuse("row_dots: the values must be real; use spgemm for complex ones");
    }
  });
}

}  // namespace

extern "C" {

riffle_status riffle_spmv(const riffle_context* context, const riffle_matrix* a, riffle_op op, riffle_array x,
                          riffle_array y, const riffle_scaling* scaling) {
  return on_matrix("spmv", context, a, [&](const auto& call) {
    with_vector_type(call.value, y, [&](auto scalar) {
      const auto factors = call.scaling(scalar, scaling);
      riffle::spmv(call.exec, call.matrix("a", a), call.array(scalar, "x", x), call.array(scalar, "y", y),
                   {.alpha = factors.alpha, .beta = factors.beta, .op = call.op(op)});
    });
  });
}

riffle_status riffle_spmv_plan(const riffle_context* context, const riffle_matrix* a, riffle_op op,
                               riffle_plan** plan) {
  return on_matrix("spmv", context, a, [&](const auto& call) {
    call.give(plan, [&] { return spmv_plan(call.exec, call.matrix("a", a), {.op = call.op(op)}); });
  });
}

riffle_status riffle_spmv_run(const riffle_context* context, riffle_plan* plan, riffle_array x,
                              riffle_array y, const riffle_scaling* scaling) {
  return on_plan("spmv", context, plan, [&]<class C>(const C& call) {
    auto& planned = plan_of<SpmvPlan<typename C::Exec, typename C::Matrix>>(call, plan);
    with_vector_type(call.value, y, [&](auto scalar) {
      planned.run(call.exec, call.array(scalar, "x", x), call.array(scalar, "y", y),
                  call.scaling(scalar, scaling));
    });
  });
}

riffle_status riffle_spmm(const riffle_context* context, const riffle_matrix* a, riffle_op op, riffle_dense x,
                          riffle_dense y, const riffle_scaling* scaling) {
  return on_matrix("spmm", context, a, [&](const auto& call) {
    const auto factors = call.scaling(call.value, scaling);
    riffle::spmm(call.exec, call.matrix("a", a), call.dense(call.value, "x", x),
                 call.dense(call.value, "y", y),
                 {.alpha = factors.alpha, .beta = factors.beta, .op = call.op(op)});
  });
}

riffle_status riffle_spmm_plan(const riffle_context* context, const riffle_matrix* a, riffle_op op,
                               riffle_plan** plan) {
  return on_matrix("spmm", context, a, [&](const auto& call) {
    call.give(plan, [&] { return spmm_plan(call.exec, call.matrix("a", a), {.op = call.op(op)}); });
  });
}

riffle_status riffle_spmm_run(const riffle_context* context, riffle_plan* plan, riffle_dense x,
                              riffle_dense y, const riffle_scaling* scaling) {
  return on_plan("spmm", context, plan, [&]<class C>(const C& call) {
    auto& planned = plan_of<SpmmPlan<typename C::Exec, typename C::Matrix>>(call, plan);
    planned.run(call.exec, call.dense(call.value, "x", x), call.dense(call.value, "y", y),
                call.scaling(call.value, scaling));
  });
}

riffle_status riffle_sddmm(const riffle_context* context, const riffle_matrix* pattern, riffle_dense g,
                           riffle_dense x, riffle_op op, riffle_array values, const riffle_scaling* scaling) {
  return on_values("sddmm", context, pattern, values, [&](const auto& call) {
    const auto factors = call.scaling(call.value, scaling);
    riffle::sddmm(call.exec, call.pattern("pattern", pattern), call.dense(call.value, "g", g),
                  call.dense(call.value, "x", x), call.values("values", values),
                  {.alpha = factors.alpha, .beta = factors.beta, .op = call.op(op)});
  });
}

riffle_status riffle_dot(const riffle_context* context, riffle_array x, riffle_array y, double* real,
                         double* imag) {
  return on_backend("dot", context, [&](const auto& call) {
    required(call.name, "real", real);
    if (x.type == RIFFLE_COMPLEX_FLOAT || x.type == RIFFLE_COMPLEX_DOUBLE) required(call.name, "imag", imag);
    with_value_type_of(call.name, "x", x, [&](auto value) {
      const auto dot = riffle::dot(call.exec, call.array(value, "x", x), call.array(value, "y", y));
      *real = std::real(dot);
      if (imag != nullptr) *imag = std::imag(dot);
    });
  });
}

riffle_status riffle_norm2(const riffle_context* context, riffle_array x, double* norm) {
  return on_backend("norm2", context, [&](const auto& call) {
    with_value_type_of(call.name, "x", x, [&](auto value) {
      required(call.name, "norm", norm) = riffle::norm2(call.exec, call.array(value, "x", x));
    });
  });
}

riffle_status riffle_axpby(const riffle_context* context, riffle_array x, riffle_array y,
                           const riffle_scaling* scaling) {
  return on_backend("axpby", context, [&](const auto& call) {
    with_value_type_of(call.name, "x", x, [&](auto value) {
      const auto factors = call.scaling(value, scaling, 1);
      riffle::axpby(call.exec, factors.alpha, call.array(value, "x", x), factors.beta,
                    call.array(value, "y", y));
    });
  });
}

riffle_status riffle_row_dots(const riffle_context* context, const riffle_matrix* a, riffle_array a_rows,
                              const riffle_matrix* b, riffle_array b_rows, riffle_similarity similarity,
                              riffle_array dots) {
  return on_rows(context, a, b, similarity,
                 [&](const auto& call, const auto& left, const auto& right, const RowDotOptions& options) {
                   riffle::row_dots(call.exec, left, call.indices("a_rows", a_rows), right,
                                    call.indices("b_rows", b_rows), call.values("dots", dots), options);
                 });
}

riffle_status riffle_top_row_dots(const riffle_context* context, const riffle_matrix* a,
                                  const riffle_matrix* b, riffle_similarity similarity, riffle_dense rows,
                                  riffle_dense scores) {
  return on_rows(context, a, b, similarity,
                 [&](const auto& call, const auto& left, const auto& right, const RowDotOptions& options) {
                   riffle::top_row_dots(call.exec, left, right, call.dense(Tag<Count>(), "rows", rows),
                                        call.dense(call.value, "scores", scores), options);
                 });
}

}  // extern "C"
}  // namespace riffle::detail::c
