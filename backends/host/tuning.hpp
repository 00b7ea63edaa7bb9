// The CPU's tile sizes. Each operation defines its part in tuning/. Tuning changes time, never bits.
#pragma once

namespace riffle::detail {

struct HostTuning {
  /// Element-wise steps and scans: lanes to a team and items to a lane. A tile must outweigh waking a thread.
  static constexpr int array_lanes = 1;
  static constexpr int array_items = 8192;
  static constexpr int scan_items = 16384;

  /// A result this large would not stay in the caches, so it is written past them.
  static constexpr long least_streamed_bytes = 32L << 20;

  /// Sums over columns scatter into one band of columns for each thread. Finer blocks of rows let a band skip
  /// more of the rows that miss it. Past some visits to rows, transposing is quicker.
  struct Scatter {
    static constexpr int least_band_entries = 16384;
    static constexpr int least_band_columns = 256;  ///< Narrower bands contend for the lines at their ends.
    static constexpr int row_blocks_per_band = 16;
    static constexpr int most_block_rows = 4096;
    static constexpr int row_visits_per_entry = 2;
    /// The sums of more columns than a core's cache holds are prefetched this many entries ahead.
    static constexpr int cached_columns = 1 << 15;
    static constexpr int lead = 48;
  };

  struct Add;
  struct Assemble;
  struct Color;
  struct Dense;
  struct GaussSeidel;
  struct Merge;
  struct RowDots;
  struct Sddmm;
  struct Spgemm;
  struct Spmm;
  struct Spmv;
  struct Transpose;
};

}  // namespace riffle::detail
