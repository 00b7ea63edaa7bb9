#pragma once

#include <algorithm>
#include <riffle/backends/host/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

struct HostTuning::Transpose {
  /// The fewest entries that are worth another thread.
  static constexpr Count least_chunk = 8192;
  /// A bucket should fit the L2 cache, and so should one line of each bucket while they are filled.
  static constexpr Count bucket_entries = 16384;
  static constexpr Count most_buckets = 1024;
  /// Buckets are skipped for this many keys or entries, if each thread has several entries for each key.
  static constexpr Count cached_keys = 1 << 16;
  static constexpr Count cached_entries = 1 << 17;
  static constexpr Count least_share_of_key = 8;

  /// Sums over columns scatter into one band of columns for each thread. Finer blocks of rows let a band skip
  /// more of the rows that miss it.
  struct Scatter {
    static constexpr Count most_bands(Count nnz, Count cols) { return std::min(nnz / 8192 + 1, cols); }
    /// One thread takes the sample that balances the bands, and needs none if it is alone.
    static constexpr Count samples(int workers, Count nnz) {
      return workers == 1 ? 0 : std::min(nnz / 2048, Count{256} * workers) + (nnz < 8192 ? 0 : 128);
    }
    static constexpr int row_blocks_per_band = 16;
    static constexpr int most_block_rows = 4096;
    /// The sums of more columns than a core's cache holds are prefetched this many entries ahead.
    static constexpr int cached_columns = 1 << 15;
    static constexpr int lead = 48;
    /// Short rows that no cache holds are prefetched this many entries ahead.
    static constexpr int row_lead = 256;
    static constexpr bool prefetches_rows(Count rows, Count nnz, Count bands) {
      return nnz > bands << 17 && nnz < row_lead * rows;
    }

    /// Past this, routing the terms to their bands is quicker than each band's searching the rows.
    static constexpr Count most_row_visits(Count rows, Count nnz) { return 3 * rows / 2 + nnz / 12; }
    /// A round's terms wait in the shared cache. Each thread gets as many blocks of them.
    static constexpr int routed_round = 1 << 22;
    static constexpr Count routed_blocks(int workers, Count terms) {
      return std::min(terms / 8192 + 1, workers * (terms / workers / routed_block + 1));
    }
    static constexpr int routed_block = 1 << 17;
    static constexpr int routed_page = 128;
    /// More bands even out the threads and keep their sums in cache, but each takes less of a block.
    static constexpr Count routed_bands(int workers, Count nnz, Count cols) {
      return std::min(workers * std::clamp<Count>(cols / cached_columns / workers, 2, 4),
                      most_bands(nnz, cols));
    }
    /// The size of the table of bands. A finer one can part a few heavy columns.
    static constexpr Count most_cells(Count nnz) { return std::min<Count>(nnz / 16 + 1, 1 << 18); }
  };
};

}  // namespace riffle::detail
