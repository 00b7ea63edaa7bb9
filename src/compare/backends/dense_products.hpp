// Riffle's trials with a dense result: SpMV, SpMM, the sampled product and row dots.
#pragma once

#include <riffle/row_dots.hpp>
#include <riffle/sddmm.hpp>
#include <riffle/spmm.hpp>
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

template <class Exec, class Value>
TrialPointer spmm_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const auto x = Operands<Exec>::template dense<const Value>(problem.x, problem.columns);
  const auto y = Operands<Exec>::template dense<Value>(problem.y, problem.columns);
  auto plan = spmm_plan(exec, operands.template matrix<Value>(problem.a), {.op = op_of(problem)});
  return trial_filling({{}, {}, problem.y}, [=, plan = std::move(plan)]() mutable { plan.run(exec, x, y); });
}

template <class Exec>
TrialPointer sddmm_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const auto a = operands.matrix(problem.a);
  const auto x = Operands<Exec>::template dense<const double>(problem.x, problem.columns);
  const auto z = Operands<Exec>::template dense<const double>(problem.z, problem.columns);
  const auto y = Operands<Exec>::template vector<double>(problem.y);
  return trial_filling({{}, {}, problem.y}, [=] { sddmm(exec, a, x, z, y, {.op = Op::transpose}); });
}

template <class Exec>
TrialPointer row_dots_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const auto rows = jagged_rows(exec, operands.matrix(problem.a));
  const auto first = Operands<Exec>::template vector<const int>(problem.entry_rows);
  const auto second = Operands<Exec>::template vector<const int>(problem.c.indices);
  const auto y = Operands<Exec>::template vector<double>(problem.y);
  return trial_filling({{}, {}, problem.y}, [=] { row_dots(exec, rows, first, rows, second, y); });
}

}  // namespace riffle::compare
