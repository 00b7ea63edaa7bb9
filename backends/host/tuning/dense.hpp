#pragma once

#include <riffle/backends/host/tuning.hpp>

namespace riffle::detail {

struct HostTuning::Dense {
  static constexpr int lanes = 1;
  /// One team sums this many terms in less time than a second launch takes.
  static constexpr int one_team_terms = 16384;
  /// From this size there are enough subtrees of 32,768 terms to keep every team busy.
  static constexpr int deep_subtrees_from = 1 << 21;
};

}  // namespace riffle::detail
