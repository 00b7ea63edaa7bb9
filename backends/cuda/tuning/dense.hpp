#pragma once

#include <riffle/backends/cuda/tuning.hpp>

namespace riffle::detail {

struct CudaTuning::Dense {
  static constexpr int lanes = 128;
  /// One team sums this many terms in less time than a second launch takes.
  static constexpr int one_team_terms = 2048;
  /// From this size there are enough subtrees of 32,768 terms to keep every team busy.
  static constexpr int deep_subtrees_from = 1 << 25;
};

}  // namespace riffle::detail
