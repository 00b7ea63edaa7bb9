#pragma once

#include <riffle/backends/cuda/tuning.hpp>

namespace riffle::detail {

struct CudaTuning::Sddmm {
  /// A tile's entries. More of them spread the cost of the search for its rows.
  static constexpr int lanes = 128;
  static constexpr int items = 4;
  static constexpr int resident_teams = 6;
  /// Entries whose dense rows a lane has in flight. Each takes eight registers.
  static constexpr int batch = 4;
};

}  // namespace riffle::detail
