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
