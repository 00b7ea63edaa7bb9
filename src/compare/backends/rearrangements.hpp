// Riffle's trials that move entries about: merge, transpose, add and assembly.
#pragma once

#include <riffle/add.hpp>
#include <riffle/assemble.hpp>
#include <riffle/segmented_merge.hpp>
#include <riffle/transpose.hpp>

#include "compare/backends/trial.hpp"

namespace riffle::compare {

template <class Exec>
TrialPointer merge_trial(Operands<Exec>& operands, const Problem& problem) {
  const MergeOptions options{
      .check = SegmentCheck::skip,
      .method = problem.variant == "rounds" ? MergeMethod::rounds : MergeMethod::tiles};
  return trial_of(
      [exec = operands.exec(), a = operands.matrix(problem.a), options,
       segments = Operands<Exec>::template vector<const int>(problem.segment_runs),
       key_output = Output<int, Exec>(), value_output = Output<double, Exec>()]() mutable {
        const auto& keys = key_output.sized(a.nnz());
        const auto& values = value_output.sized(a.nnz());
        segmented_merge(exec, segments, a.row_offsets(), a.columns(), a.values(), keys, values, options);
        return Result{{}, array_of(keys), array_of(values)};
      },
      std::identity());
}

template <class Exec, class Value>
TrialPointer add_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const auto a = operands.template matrix<Value>(problem.a);
  const auto b = operands.template matrix<Value>(problem.b);
  if (!problem.planned) return trial_of([=] { return add(exec, a, b); });
  return trial_refilling<Value, Exec>(add_plan(exec, a, b), [=](auto& plan, const auto& values) {
    plan.run(exec, Value(1), a, Value(1), b, values);
  });
}

template <class Exec, class Value>
TrialPointer transpose_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const auto a = operands.template matrix<Value>(problem.a);
  TransposeOptions options;
  if (problem.variant == "merge") options.method = TransposeMethod::collect_and_merge;
  if (!problem.planned) return trial_of([=] { return transpose(exec, a, options); });
  return trial_refilling<Value, Exec>(transpose_plan(exec, a),
                                      [=](auto& plan, const auto& values) { plan.run(exec, a, values); });
}

template <class Exec>
TrialPointer assemble_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const Csr a = problem.a;
  const auto rows = Operands<Exec>::template vector<const int>(problem.entry_rows);
  const auto columns = Operands<Exec>::template vector<const int>(a.indices);
  const auto terms = Operands<Exec>::template vector<const double>(a.values);
  if (!problem.planned) return trial_of([=] { return assemble(exec, a.rows, a.cols, rows, columns, terms); });
  return trial_refilling<double, Exec>(
      assembly_plan(exec, a.rows, a.cols, rows, columns),
      [=](auto& plan, const auto& values) { plan.run(exec, terms, values); });
}

}  // namespace riffle::compare
