// Riffle's trials with a dense result: SpMV, SpMM, the sampled product and row dots.
#pragma once

#include <riffle/spmv.hpp>
#include <riffle/spmv_plan.hpp>

#include "compare/backends/trial.hpp"

namespace riffle::compare {

inline Op op_of(const Problem& problem) { return problem.transposed ? Op::transpose : Op::none; }

template <class Exec, class Value>
TrialPointer spmv_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const auto a = operands.template matrix<Value>(problem.a);
  const auto x = Operands<Exec>::template vector<const Value>(problem.x);
  const auto y = Operands<Exec>::template vector<Value>(problem.y);
  const Op op = op_of(problem);
  const Result result{{}, {}, problem.y};
  if (!problem.planned) return trial_filling(result, [=] { spmv(exec, a, x, y, {.op = op}); });
  return trial_filling(result,
                       [=, plan = spmv_plan(exec, a, {.op = op})]() mutable { plan.run(exec, x, y); });
}

}  // namespace riffle::compare
