// How an SpMV plan stores its matrix. The layout changes time and memory, never bits.
#pragma once

#include <riffle/types.hpp>

namespace riffle {

/// The form of a plan's copy of its matrix.
enum class SpmvLayout : std::uint8_t {
  /// Chosen from the pattern.
  automatic,
  /// CSR, for matrices so small that the launch is most of the time.
  rows,
  /// Rows of like length side by side, with columns as short differences or shared by the whole slice.
  slices,
  /// Slices, with the most used elements of x gathered into scratch before each product.
  slices_with_hot_columns,
};

/// Options of `spmv_plan`.
struct SpmvPlanOptions {
  Op op = Op::none;
  SpmvLayout layout = SpmvLayout::automatic;
};

/// What an SpMV plan chose.
struct SpmvPlanSummary {
  SpmvLayout layout;
  Count matrix_bytes;         ///< The size of the stored matrix, which each run reads at most once.
  double vector_reads_saved;  ///< The share of reads of x that the hot columns take, estimated by sampling.
};

}  // namespace riffle
