// Riffle's trials that multiply sparse matrices.
#pragma once

#include <riffle/galerkin.hpp>
#include <riffle/spgemm.hpp>
#include <riffle/spgemm_plan.hpp>

#include "compare/backends/trial.hpp"

namespace riffle::compare {

template <class Exec, class Value, class Index>
TrialPointer spgemm_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const auto a = operands.template matrix<Value, Index>(problem.a);
  const auto b = operands.template matrix<Value, Index>(problem.b);
  SpgemmOptions options;
  if (problem.variant == "merge") options.method = SpgemmMethod::segmented_merge;
  if (!problem.planned) return trial_of([=] { return spgemm(exec, a, b, options); });
  return trial_refilling<Value, Exec>(spgemm_plan(exec, a, b),
                                      [=](auto& plan, const auto& values) { plan.run(exec, a, b, values); });
}

template <class Exec>
TrialPointer masked_trial(Operands<Exec>& operands, const Problem& problem) {
  return trial_of([exec = operands.exec(), a = operands.matrix(problem.a), b = operands.matrix(problem.b),
                   mask = operands.matrix(problem.c)] { return masked_spgemm(exec, a, b, mask); },
                  [](const auto& c) { return Result{{}, {}, array_of(c.values())}; });
}

template <class Exec>
TrialPointer galerkin_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const auto r = operands.matrix(problem.a);
  const auto a = operands.matrix(problem.b);
  const auto p = operands.matrix(problem.c);
  if (!problem.planned) return trial_of([=] { return galerkin(exec, r, a, p); });
  return trial_refilling<double, Exec>(
      galerkin_plan(exec, r, a, p), [=](auto& plan, const auto& values) { plan.run(exec, r, a, p, values); });
}

}  // namespace riffle::compare
