#pragma once

#include <riffle/backends/host/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

struct HostTuning::Spmv {
  /// Rows plus entries to a tile. More tiles even out the threads' times, and each costs two searches.
  static constexpr int tile_work = 16384;
  static constexpr int most_tiles_per_worker = 16;
  /// Less work than this does not repay waking a thread.
  static constexpr int least_tile_work = 2048;
  /// How far ahead the matrix is prefetched.
  static constexpr int prefetch_entries = 256;
  /// One thread sums a row up to this length in less time than a second launch takes.
  static constexpr int own_row = 8192;

  /// The launch that finishes longer rows. One thread does it unless the matrix is large.
  static constexpr int finish_lanes = 1;
  static constexpr int finish_window_bytes = 16 << 10;
  static Count finish_teams(int workers, Count nnz) { return nnz < (1 << 17) ? 1 : workers; }
};

}  // namespace riffle::detail
