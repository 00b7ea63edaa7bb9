#pragma once

#include <algorithm>
#include <riffle/backends/host/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

struct HostTuning::Spmv {
  /// The tiles for some rows plus entries. More tiles even out the threads' times, and each costs two
  /// searches. Under 2,048 do not repay waking a thread.
  static Count tiles_for(int workers, Count work) {
    const Count per_worker = std::min<Count>(work / workers / 12288 + 1, 16);
    return std::min(per_worker * workers, work / 2048 + 1);
  }
  /// How far ahead the matrix is prefetched.
  static constexpr int prefetch_entries = 512;
  /// How far ahead x is prefetched, if the columns are scattered.
  static constexpr int x_lead = 64;
  /// Four rows are summed together if that forms at most about twice their terms. A longer row has enough
  /// runs of its own.
  static constexpr int longest_packed_row = 256;
  static constexpr bool packs_pay(Count longest, Count entries) { return 2 * longest <= entries + 16; }
  /// One thread sums a row up to this length. Threads share a longer one.
  static constexpr int own_row = 2048;
  static constexpr int whole_row = own_row;

  /// Beyond this a core's cache cannot hold x.
  static constexpr Count cached_columns = 1 << 18;
  /// Slices of scattered columns are no smaller than CSR past 2^16 columns. They still pay on short rows,
  /// until x needs prefetching.
  static constexpr Count widest_sliced(Count rows, Count nnz) {
    return nnz < 16 * rows ? cached_columns : 1 << 16;
  }
  /// Pieces summed at once. More hide more latency, but need more padding and registers.
  static constexpr int slice_height = 8;
  /// How far ahead the slices are prefetched. A slice's columns follow its values, so this spans a whole one.
  static constexpr int prefetch_bytes = 16384;
  /// A core's cache holds this much of them, and prefetching would then only evict x.
  static constexpr Count cached_bytes = 1 << 20;

  /// Hot columns pay when x outgrows a core's cache, the matrix dwarfs them, and they are well used.
  struct Hot {
    static constexpr int hot_bytes = 512 << 10;
  };
  static constexpr Count least_hot_entries = 1 << 22;
  static constexpr double least_hot_share = 0.3;
};

}  // namespace riffle::detail
