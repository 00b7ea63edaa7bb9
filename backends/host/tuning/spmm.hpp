#pragma once

#include <algorithm>
#include <riffle/backends/host/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

struct HostTuning::Spmm {
  /// The tiles for some rows plus entries. A tile's entries stay in cache from one strip of columns to the
  /// next.
  static Count tiles_for(int workers, Count work) {
    return std::min((work / workers / 8192 + 1) * workers, work / 256 + 1);
  }
  /// Rows up to this length stay in one tile.
  static constexpr int whole_row = 1024;
  /// A launch takes this much of each dense row. Longer rows need as much workspace for every 512 entries.
  static constexpr int panel_bytes = 4096;
  /// Shorter rows with equal columns gain nothing from being taken as twins.
  static constexpr int shortest_twin = 12;
  /// A plan keeps slices for narrow operands unless more columns than this come at random.
  static constexpr Count widest_sliced = 1 << 17;
  /// How far ahead those slices are prefetched. Further, they would push x out of the first-level cache.
  static constexpr int slice_prefetch_bytes = 4096;
  /// A narrow x whose rows straddle cache lines takes twice the reads. If a core's cache holds it twice, and
  /// its rows are read often, this many tiles each take an aligned copy. Otherwise zero.
  static Count copying_tiles(int workers, Count nnz, Count cols) {
    if (cols > 12000 || nnz < 6 * cols * workers) return 0;
    return (nnz / (64 * cols * workers) + 1) * workers;
  }
  /// Limits on how far ahead the rows of x are prefetched.
  static constexpr int prefetch_bytes = 8 << 10;
  static constexpr int prefetch_entries = 32;
  /// A core's cache holds an x up to this size, and prefetching it would only cost instructions.
  static constexpr int cached_bytes = 1 << 20;
};

}  // namespace riffle::detail
