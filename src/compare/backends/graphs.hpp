// Riffle's trials on a graph: coloring and Gauss-Seidel.
#pragma once

#include <algorithm>
#include <riffle/color.hpp>
#include <riffle/gauss_seidel.hpp>
#include <riffle/independent_set.hpp>

#include "compare/backends/trial.hpp"

namespace riffle::compare {

inline ColorOptions color_options(const Problem& problem) {
  const std::string_view variant = problem.variant;
  ColorOptions options;
  // The peers take the graph's symmetry on trust.
  options.symmetry = variant == "checked" ? Symmetry::check : Symmetry::assume;
  if (problem.kernel == Kernel::color_distance2) options.kind = ColorKind::distance2;
  if (problem.kernel == Kernel::color_columns) options.kind = ColorKind::columns;
  if (variant == "best" || variant == "quick") options.method = ColorMethod::best;
  if (variant == "quick") options.effort = 0;
  if (variant == "greedy") options.method = ColorMethod::greedy;
  if (variant == "random") options.method = ColorMethod::random;
  return options;
}

/// label(labels) writes one label for each of the problem's columns.
template <class Exec, class Label>
TrialPointer trial_labelling(const Problem& problem, Label label) {
  return trial_of(
      [label, size = problem.a.cols, output = Output<int, Exec>()]() mutable {
        const auto& labels = output.sized(size);
        label(labels);
        return Result{{}, array_of(labels), {}};
      },
      std::identity());
}

template <class Exec>
TrialPointer color_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const auto a = operands.matrix(problem.a);
  const ColorOptions options = color_options(problem);
  return trial_labelling<Exec>(problem, [=](const auto& colors) { color_into(exec, a, colors, options); });
}

template <class Exec>
TrialPointer aggregate_trial(Operands<Exec>& operands, const Problem& problem) {
  const Exec exec = operands.exec();
  const auto a = operands.matrix(problem.a);
  return trial_labelling<Exec>(
      problem, [=](const auto& labels) { aggregate_into(exec, a, labels, {.symmetry = Symmetry::assume}); });
}

template <class Exec>
class GaussSeidelTrial : public Trial {
 public:
  GaussSeidelTrial(Operands<Exec>& operands, const Problem& problem)
      : exec_(operands.exec()),
        problem_(problem),
        plan_(gauss_seidel_plan(exec_, operands.matrix(problem.a))) {}

  void reset() override {
    const auto y = Operands<Exec>::template vector<double>(problem_.y);
    if constexpr (Kokkos::is_execution_space_v<Exec>) {
      Kokkos::deep_copy(exec_, y, 0.0);
    } else {
      std::fill_n(y.data(), y.size(), 0.0);  // deep_copy would wake OpenMP's threads
    }
  }
  void run() override {
    plan_.sweep(exec_, problem_.x.as<double>(), problem_.y.as<double>(), {.direction = Sweep::symmetric});
  }
  Result result() override { return {{}, {}, problem_.y}; }

 private:
  Exec exec_;
  Problem problem_;
  GaussSeidelPlan<Exec, typename Operands<Exec>::template Matrix<double>> plan_;
};

template <class Exec>
TrialPointer gauss_seidel_trial(Operands<Exec>& operands, const Problem& problem) {
  return std::make_unique<GaussSeidelTrial<Exec>>(operands, problem);
}

}  // namespace riffle::compare
