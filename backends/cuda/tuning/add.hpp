#pragma once

#include <riffle/backends/cuda/tuning.hpp>

namespace riffle::detail {

struct CudaTuning::Add {
  /// A tile is lanes * items steps of the merge path. More items spread the cost of a lane's search and
  /// of the chained scan, but
  /// take registers. Odd, so that lanes hit different banks.
  static constexpr int lanes = 256;
  static constexpr int items = 11;
  static constexpr int resident_teams = 3;
  /// Lanes to a team whose warps each search for one cut.
  static constexpr int search_lanes = 128;
  /// The sum of many: the terms taken in one pass, and a lane's items, each of which takes more scratch.
  static constexpr int ways = 64;
  static constexpr int many_items = 4;
};

}  // namespace riffle::detail
