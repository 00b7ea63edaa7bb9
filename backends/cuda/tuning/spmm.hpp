#pragma once

#include <riffle/backends/cuda/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

struct CudaTuning::Spmm {
  /// A tile's entries. A larger window reuses more rows of x, but its scratch comes out of the same cache.
  static constexpr int lanes = 128;
  static constexpr int window = 512;
  static constexpr int resident_teams = 8;
  /// Rows of x that a lane has in flight. Each takes four registers.
  static constexpr int batch = 4;
  /// Rows up to this length stay in one tile. Longer ones bring a second launch.
  static constexpr int whole_row = 128;
  /// Panels of dense columns that share a launch. Each needs its own workspace for long rows.
  static constexpr Count panels_at_once(Count nnz) { return nnz <= 1 << 22 ? 4 : 1; }
  static constexpr int finish_teams_per_worker = 8;
  /// Tiles of equally many rows need no search, which pays if they fill this share of their windows.
  static constexpr double least_even_fill = 0.6;
};

}  // namespace riffle::detail
