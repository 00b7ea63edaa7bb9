// Coloring and its uses.
#include <riffle/gauss_seidel.hpp>
#include <riffle/independent_set.hpp>
#include <riffle/jacobian.hpp>

#include "handles.hpp"

namespace riffle::detail::c {
namespace {

ColorKind color_kind(const char* operation, riffle_color_kind kind) {
  return enumerator(operation, "kind", kind, ColorKind::rows);
}

ColorOptions color_options(const riffle_color_options& given) {
  ColorOptions options;
  options.method = enumerator("color", "method", given.method, ColorMethod::random);
  options.kind = color_kind("color", given.kind);
  if (given.effort != 0) options.effort = given.effort == RIFFLE_LEAST_EFFORT ? 0 : given.effort;
  if (given.assume_symmetric != 0) options.symmetry = Symmetry::assume;
  if (given.balance != 0) options.balance = Balance::classes;
  options.seed = static_cast<std::uint64_t>(given.seed);
  return options;
}

IndependentSetOptions set_options(const char* operation, int distance, std::int64_t seed) {
  if (distance != 1 && distance != 2) refuse(operation, ": distance is ", distance, " but must be 1 or 2");
  return {.distance = distance == 1 ? Distance::one : Distance::two,
          .seed = static_cast<std::uint64_t>(seed)};
}

/// Keeps a coloring with its pattern, so that recovery never meets a color out of range.
template <class Pattern>
struct JacobianPlan {
  Pattern entries;
  Coloring<typename Pattern::index_type, typename Pattern::memory_space> coloring;

  [[nodiscard]] const Pattern& pattern() const { return entries; }
};

}  // namespace

extern "C" {

riffle_status riffle_color(const riffle_context* context, const riffle_matrix* a,
                           const riffle_color_options* options, riffle_array colors, int64_t* count) {
  return on_pattern("color", context, a, [&](const auto& call) {
    auto& result = required(call.name, "count", count);
    result = color_into(call.exec, call.pattern("a", a), call.indices("colors", colors),
                        color_options(or_zeros(options)));
  });
}

riffle_status riffle_is_valid_coloring(const riffle_context* context, const riffle_matrix* a,
                                       riffle_color_kind kind, riffle_array colors, int* valid) {
  return on_pattern("is_valid_coloring", context, a, [&](const auto& call) {
    auto& result = required(call.name, "valid", valid);
    result = riffle::is_valid_coloring(call.exec, call.pattern("a", a), call.indices("colors", colors),
                                       color_kind(call.name, kind));
  });
}

riffle_status riffle_independent_set(const riffle_context* context, const riffle_matrix* a, int distance,
                                     int64_t seed, riffle_array vertices, int64_t* count) {
  return on_pattern("independent_set", context, a, [&](const auto& call) {
    auto& result = required(call.name, "count", count);
    result = independent_set_into(call.exec, call.pattern("a", a), call.indices("vertices", vertices),
                                  set_options(call.name, distance, seed));
  });
}

riffle_status riffle_aggregate(const riffle_context* context, const riffle_matrix* a, int distance,
                               int64_t seed, riffle_array labels, int64_t* count) {
  return on_pattern("aggregate", context, a, [&](const auto& call) {
    auto& result = required(call.name, "count", count);
    result = aggregate_into(call.exec, call.pattern("a", a), call.indices("labels", labels),
                            set_options(call.name, distance, seed));
  });
}

riffle_status riffle_jacobian_plan(const riffle_context* context, const riffle_matrix* pattern,
                                   const riffle_color_options* options, riffle_plan** plan, int64_t* count) {
  return on_pattern("jacobian", context, pattern, [&]<class C>(const C& call) {
    auto& result = required(call.name, "count", count);
    const ColorOptions chosen = color_options(or_zeros(options));
    if (chosen.kind != ColorKind::columns && chosen.kind != ColorKind::rows)
      refuse("jacobian: the coloring must be of kind columns or rows");
    const auto& entries = call.pattern("pattern", pattern);
    JacobianPlan<typename C::Pattern> planned{entries, riffle::color(call.exec, entries, chosen)};
    call.give(plan, [&] { return planned; });
    result = planned.coloring.count;
  });
}

riffle_status riffle_jacobian_seed(const riffle_context* context, riffle_plan* plan, riffle_dense seed) {
  return on_planned_values("jacobian", context, plan, {seed.data, 0, seed.type}, [&]<class C>(const C& call) {
    const auto& planned = plan_of<JacobianPlan<typename C::Pattern>>(call, plan);
    jacobian_seed(call.exec, planned.entries, planned.coloring, call.dense(call.value, "seed", seed));
  });
}

riffle_status riffle_jacobian_run(const riffle_context* context, riffle_plan* plan, riffle_dense compressed,
                                  riffle_array values) {
  return on_planned_values("jacobian", context, plan, values, [&]<class C>(const C& call) {
    const auto& planned = plan_of<JacobianPlan<typename C::Pattern>>(call, plan);
    riffle::recover_jacobian(call.exec, planned.entries, planned.coloring,
                             call.dense(call.value, "compressed", compressed), call.values("values", values));
  });
}

riffle_status riffle_gauss_seidel_plan(const riffle_context* context, const riffle_matrix* a,
                                       riffle_array colors, riffle_plan** plan) {
  return on_matrix("gauss_seidel", context, a, [&](const auto& call) {
    call.give(plan, [&] {
      if (!is_given(colors)) return gauss_seidel_plan(call.exec, call.matrix("a", a));
      return gauss_seidel_plan(call.exec, call.matrix("a", a), call.indices("colors", colors));
    });
  });
}

riffle_status riffle_gauss_seidel_run(const riffle_context* context, riffle_plan* plan, riffle_array b,
                                      riffle_array x, riffle_sweep direction, double relaxation, int sweeps) {
  return on_plan("gauss_seidel", context, plan, [&]<class C>(const C& call) {
    auto& planned = plan_of<GaussSeidelPlan<typename C::Exec, typename C::Matrix>>(call, plan);
    planned.sweep(call.exec, call.values("b", b), call.values("x", x),
                  {.direction = enumerator(call.name, "direction", direction, Sweep::symmetric),
                   .relaxation = relaxation,
                   .sweeps = sweeps});
  });
}

}  // extern "C"
}  // namespace riffle::detail::c
