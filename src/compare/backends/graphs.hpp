// Riffle's trials on a graph: coloring and Gauss-Seidel.
#pragma once

#include <riffle/color.hpp>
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

}  // namespace riffle::compare
