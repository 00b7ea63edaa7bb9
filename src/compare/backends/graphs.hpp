// Riffle's trials on a graph: coloring and Gauss-Seidel.
#pragma once

#include <riffle/color.hpp>

#include "compare/backends/trial.hpp"

namespace riffle::compare {

inline ColorOptions color_options(const Problem& problem) {
  const std::string_view variant = problem.variant;
  ColorOptions options;
  // The peers take the graph's symmetry on trust.
  options.symmetry = variant == "checked" ? Symmetry::check : Symmetry::assume;
  if (problem.kernel == Kernel::color_distance2) options.kind = ColorKind::distance2;
  if (variant == "best" || variant == "quick") options.method = ColorMethod::best;
  if (variant == "quick") options.effort = 0;
  if (variant == "greedy") options.method = ColorMethod::greedy;
  if (variant == "random") options.method = ColorMethod::random;
  return options;
}

template <class Exec>
TrialPointer color_trial(Operands<Exec>& operands, const Problem& problem) {
  return trial_of(
      [exec = operands.exec(), a = operands.matrix(problem.a), options = color_options(problem),
       output = Output<int, Exec>()]() mutable {
        const auto& colors = output.sized(a.rows());
        color_into(exec, a, colors, options);
        return Result{{}, array_of(colors), {}};
      },
      std::identity());
}

}  // namespace riffle::compare
