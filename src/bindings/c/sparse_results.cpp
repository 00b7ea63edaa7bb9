// The calls with sparse results: products, sums, transposes and assembly.
#include <riffle/assemble.hpp>
#include <riffle/galerkin.hpp>
#include <riffle/transpose.hpp>

#include "handles.hpp"

namespace riffle::detail::c {
namespace {

template <template <class...> class Plan, class C>
using PlanForMatrices = Plan<typename C::Matrix::value_type, typename C::Pattern::offset_type,
                             typename C::Pattern::index_type, typename C::Space>;
template <template <class...> class Plan, class C>
using PlanForPatterns =
    Plan<typename C::Pattern::offset_type, typename C::Pattern::index_type, typename C::Space>;

template <class Exec>
SpgemmOptions spgemm_options(const Call<Exec>& call, const riffle_spgemm_options& given) {
  SpgemmOptions options{.op_a = call.op(given.op_a), .op_b = call.op(given.op_b)};
  if (given.workspace_bytes != 0) options.workspace_bytes = given.workspace_bytes;
  return options;
}

template <class Exec>
AssemblyOptions assembly_options(const Call<Exec>& call, const riffle_assembly_options* options) {
  const auto given = or_zeros(options);
  return {call.base(given.base), given.skip_negative != 0 ? NegativeIndices::skip : NegativeIndices::refuse};
}

riffle_csr assembled_types(const riffle_array& row_indices, const riffle_assembly_options* options) {
  check_array("assemble", "row_indices", row_indices);
  const riffle_type offset = or_zeros(options).offset_type;
  return types_of(0, offset != 0 ? offset : row_indices.type, row_indices.type);
}

}  // namespace

extern "C" {

riffle_status riffle_spgemm(const riffle_context* context, const riffle_matrix* a, const riffle_matrix* b,
                            const riffle_spgemm_options* options, riffle_matrix** c) {
  return on_matrix("spgemm", context, a, [&](const auto& call) {
    const auto given = or_zeros(options);
    const auto& left = call.matrix("a", a);
    const auto& right = call.matrix("b", b);
    call.give(c, [&] {
      if (given.mask == nullptr) return riffle::spgemm(call.exec, left, right, spgemm_options(call, given));
      return masked_spgemm(call.exec, left, right, call.pattern("mask", given.mask),
                           spgemm_options(call, given));
    });
  });
}

riffle_status riffle_spgemm_plan(const riffle_context* context, const riffle_matrix* a,
                                 const riffle_matrix* b, const riffle_spgemm_options* options,
                                 riffle_plan** plan) {
  return on_matrix("spgemm", context, a, [&](const auto& call) {
    const auto given = or_zeros(options);
    const auto& left = call.matrix("a", a);
    const auto& right = call.matrix("b", b);
    call.give(plan, [&] {
      if (given.mask == nullptr) return spgemm_plan(call.exec, left, right, spgemm_options(call, given));
      return masked_spgemm_plan(call.exec, left, right, call.pattern("mask", given.mask),
                                spgemm_options(call, given));
    });
  });
}

riffle_status riffle_spgemm_run(const riffle_context* context, riffle_plan* plan, const riffle_matrix* a,
                                const riffle_matrix* b, riffle_array values) {
  return on_matrix("spgemm", context, a, [&]<class C>(const C& call) {
    auto& planned = plan_of<PlanForMatrices<SpgemmPlan, C>>(call, plan);
    planned.run(call.exec, call.matrix("a", a), call.matrix("b", b), call.values("values", values));
  });
}

riffle_status riffle_galerkin(const riffle_context* context, const riffle_matrix* r, const riffle_matrix* a,
                              const riffle_matrix* p, riffle_matrix** c) {
  return on_matrix("galerkin", context, a, [&](const auto& call) {
    call.give(c, [&] {
      if (r == nullptr) return riffle::galerkin(call.exec, call.matrix("a", a), call.matrix("p", p));
      return riffle::galerkin(call.exec, call.matrix("r", r), call.matrix("a", a), call.matrix("p", p));
    });
  });
}

riffle_status riffle_galerkin_plan(const riffle_context* context, const riffle_matrix* r,
                                   const riffle_matrix* a, const riffle_matrix* p, riffle_plan** plan) {
  return on_matrix("galerkin", context, a, [&](const auto& call) {
    call.give(plan, [&] {
      if (r == nullptr) return galerkin_plan(call.exec, call.matrix("a", a), call.matrix("p", p));
      return galerkin_plan(call.exec, call.matrix("r", r), call.matrix("a", a), call.matrix("p", p));
    });
  });
}

riffle_status riffle_galerkin_run(const riffle_context* context, riffle_plan* plan, const riffle_matrix* r,
                                  const riffle_matrix* a, const riffle_matrix* p, riffle_array values) {
  return on_matrix("galerkin", context, a, [&]<class C>(const C& call) {
    auto& planned = plan_of<PlanForMatrices<GalerkinPlan, C>>(call, plan);
    const auto coarse = call.values("values", values);
    if (r == nullptr) return planned.run(call.exec, call.matrix("a", a), call.matrix("p", p), coarse);
    planned.run(call.exec, call.matrix("r", r), call.matrix("a", a), call.matrix("p", p), coarse);
  });
}

riffle_status riffle_add(const riffle_context* context, const riffle_matrix* a, const riffle_matrix* b,
                         const riffle_scaling* scaling, riffle_matrix** c) {
  return on_matrix("add", context, a, [&](const auto& call) {
    const auto factors = call.scaling(call.value, scaling, 1);
    call.give(c, [&] {
      return riffle::add(call.exec, factors.alpha, call.matrix("a", a), factors.beta, call.matrix("b", b));
    });
  });
}

riffle_status riffle_add_plan(const riffle_context* context, const riffle_matrix* a, const riffle_matrix* b,
                              riffle_plan** plan) {
  return on_pattern("add", context, a, [&](const auto& call) {
    call.give(plan, [&] { return add_plan(call.exec, call.pattern("a", a), call.pattern("b", b)); });
  });
}

riffle_status riffle_add_run(const riffle_context* context, riffle_plan* plan, const riffle_matrix* a,
                             const riffle_matrix* b, const riffle_scaling* scaling, riffle_array values) {
  return on_matrix("add", context, a, [&]<class C>(const C& call) {
    auto& planned = plan_of<PlanForPatterns<AddPlan, C>>(call, plan);
    const auto factors = call.scaling(call.value, scaling, 1);
    planned.run(call.exec, factors.alpha, call.matrix("a", a), factors.beta, call.matrix("b", b),
                call.values("values", values));
  });
}

riffle_status riffle_transpose(const riffle_context* context, const riffle_matrix* a, riffle_op op,
                               riffle_matrix** c) {
  return on_matrix("transpose", context, a, [&](const auto& call) {
    if (!transposes(call.op(op))) refuse("transpose: op must be the transpose or the conjugate transpose");
    call.give(c, [&] {
      if (op == RIFFLE_OP_TRANSPOSE) return riffle::transpose(call.exec, call.matrix("a", a));
      return conjugate_transpose(call.exec, call.matrix("a", a));
    });
  });
}

riffle_status riffle_transpose_plan(const riffle_context* context, const riffle_matrix* a,
                                    riffle_plan** plan) {
  return on_pattern("transpose", context, a, [&](const auto& call) {
    call.give(plan, [&] { return transpose_plan(call.exec, call.pattern("a", a)); });
  });
}

riffle_status riffle_transpose_run(const riffle_context* context, riffle_plan* plan, const riffle_matrix* a,
                                   riffle_op op, riffle_array values) {
  return on_matrix("transpose", context, a, [&]<class C>(const C& call) {
    auto& planned = plan_of<PlanForPatterns<TransposePlan, C>>(call, plan);
    planned.run(call.exec, call.matrix("a", a), call.values("values", values), call.op(op));
  });
}

riffle_status riffle_canonicalize(const riffle_context* context, const riffle_matrix* a, riffle_matrix** c) {
  return on_matrix("canonicalize", context, a, [&](const auto& call) {
    call.give(c, [&] { return riffle::canonicalize(call.exec, call.matrix("a", a)); });
  });
}

riffle_status riffle_assemble(const riffle_context* context, int64_t rows, int64_t cols,
                              riffle_array row_indices, riffle_array column_indices, riffle_array values,
                              const riffle_assembly_options* options, riffle_matrix** a) {
  const auto types = [&] { return types_with("assemble", assembled_types(row_indices, options), values); };
  return on_matrix_types("assemble", context, types, [&]<class C>(const C& call) {
    call.give(a, [&] {
      return riffle::assemble<typename C::Pattern::offset_type>(
          call.exec, rows, cols, call.indices("row_indices", row_indices),
          call.indices("column_indices", column_indices), call.values("values", values),
          assembly_options(call, options));
    });
  });
}

riffle_status riffle_assemble_plan(const riffle_context* context, int64_t rows, int64_t cols,
                                   riffle_array row_indices, riffle_array column_indices,
                                   const riffle_assembly_options* options, riffle_plan** plan) {
  const auto types = [&] { return assembled_types(row_indices, options); };
  return on_pattern_types("assemble", context, types, [&]<class C>(const C& call) {
    call.give(plan, [&] {
      return assembly_plan<typename C::Pattern::offset_type>(
          call.exec, rows, cols, call.indices("row_indices", row_indices),
          call.indices("column_indices", column_indices), assembly_options(call, options));
    });
  });
}

riffle_status riffle_assemble_run(const riffle_context* context, riffle_plan* plan,
                                  riffle_array triplet_values, riffle_array values) {
  return on_planned_values("assemble", context, plan, values, [&]<class C>(const C& call) {
    auto& planned = plan_of<PlanForPatterns<AssemblyPlan, C>>(call, plan);
    planned.run(call.exec, call.values("triplet_values", triplet_values), call.values("values", values));
  });
}

}  // extern "C"
}  // namespace riffle::detail::c
