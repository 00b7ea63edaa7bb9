#pragma once

#include <riffle/backends/host/tuning.hpp>

namespace riffle::detail {

struct HostTuning::Add {
  /// A tile is lanes * items steps of the merge path. Its result waits in the second-level cache until the
  /// tiles before it have been counted.
  static constexpr int lanes = 1;
  static constexpr int items = 16384;
  static constexpr int resident_teams = 0;
  static constexpr int search_lanes = 1;
  /// The sum of many: the terms taken in one pass, and a lane's items, each of which takes more scratch.
  static constexpr int ways = 64;
  static constexpr int many_items = 4096;
};

}  // namespace riffle::detail
