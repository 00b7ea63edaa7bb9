#pragma once

#include <riffle/backends/cuda/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

struct CudaTuning::Spmv {
  /// A tile's entries. Larger tiles search less often, but leave fewer teams to hide the search.
  static constexpr int lanes = 256;
  static constexpr int items = 8;
  static constexpr int resident_teams = 5;
  /// Row offsets that a lane reads at once.
  static constexpr int row_batch = 3;
  /// Rows up to this length stay in one tile, which leaves that much of each tile's window unused.
  static constexpr int whole_row = 256;
  /// One team sums a row up to this length in less time than a second launch takes.
  static constexpr int own_row = 4096;

  /// The launch that finishes longer rows.
  static constexpr int finish_lanes = 512;
  static constexpr int finish_window_bytes = 32 << 10;
  static Count finish_teams(int workers, Count /*nnz*/) { return Count{3} * workers; }
};

}  // namespace riffle::detail
