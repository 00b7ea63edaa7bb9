// The GPU's tile sizes. Each operation defines its part in tuning/. Tuning changes time, never bits.
#pragma once

namespace riffle::detail {

struct CudaTuning {
  /// Element-wise steps and scans: lanes to a team and items to a lane. More items keep more loads in flight.
  static constexpr int array_lanes = 256;
  static constexpr int array_items = 4;
  static constexpr int scan_items = 15;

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
