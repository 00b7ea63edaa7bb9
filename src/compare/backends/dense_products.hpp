// Riffle's trials with a dense result: SpMV, SpMM, the sampled product and row dots.
#pragma once

#include <riffle/row_dots.hpp>
#include <riffle/sddmm.hpp>
#include <riffle/spmm.hpp>
#include <riffle/spmv.hpp>
#include <riffle/spmv_plan.hpp>

#include "compare/backends/trial.hpp"
#include "compare/traffic.hpp"

namespace riffle::compare {

inline Op op_of(const Problem& problem) { return problem.transposed ? Op::transpose : Op::none; }

template <class Exec, class Plan, class Value>
class PlannedSpmvTrial : public TrialWithTraffic {
 public:
  PlannedSpmvTrial(const Exec& exec, Plan plan, const Problem& problem)
      : exec_(exec),
        plan_(std::move(plan)),
        x_(Operands<Exec>::template vector<const Value>(problem.x)),
        y_(Operands<Exec>::template vector<Value>(problem.y)) {}

  void run() override { plan_.run(exec_, x_, y_); }
  Result result() override { return {{}, {}, array_of(y_)}; }
  [[nodiscard]] Traffic traffic() const override {
    const auto summary = plan_.summary();
    return {static_cast<double>(summary.matrix_bytes), summary.vector_reads_saved};
  }

 private:
  Exec exec_;
  Plan plan_;
  Kokkos::View<const Value*, typename Exec::memory_space> x_;
  Kokkos::View<Value*, typename Exec::memory_space> y_;
};

template <class Exec, class Value>
TrialPointer spmv_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const auto a = operands.template matrix<Value>(problem.a);
  const Op op = op_of(problem);
  if (problem.planned) {
    auto plan = spmv_plan(exec, a, {.op = op});
    return std::make_unique<PlannedSpmvTrial<Exec, decltype(plan), Value>>(exec, std::move(plan), problem);
  }
  const auto x = Operands<Exec>::template vector<const Value>(problem.x);
  const auto y = Operands<Exec>::template vector<Value>(problem.y);
  return trial_filling({{}, {}, problem.y}, [=] { spmv(exec, a, x, y, {.op = op}); });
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

/// The index stands for the transpose that a peer is given.
template <class Exec>
TrialPointer top_row_dots_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  return trial_of(
      [exec, problem, queries = jagged_rows(exec, operands.matrix(problem.a)),
       index = inverted_index(exec, jagged_rows(exec, operands.matrix(problem.c))),
       output = Output<Count, Exec>()]() mutable {
        const Array rows = array_of(output.sized(problem.y.size));
        top_row_dots(exec, queries, index, Operands<Exec>::template dense<Count>(rows, problem.columns),
                     Operands<Exec>::template dense<double>(problem.y, problem.columns));
        return Result{{}, rows, problem.y};
      },
      std::identity());
}

}  // namespace riffle::compare
