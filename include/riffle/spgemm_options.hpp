// Options of the sparse products, and the estimate of their size.
#pragma once

#include <optional>
#include <riffle/types.hpp>

namespace riffle {

/// Every method gives the same bits.
enum class SpgemmMethod : std::uint8_t {
  /// Each row by the accumulator that suits it.
  automatic,
  /// Expand all products, merge each row's sorted runs and add neighbours. It takes about 20 bytes a
  /// product. With near 2^31 products or entries, or too small a `workspace_bytes`, rows go the automatic
  /// way.
  segmented_merge,
};

/// Options of the sparse products and their plans.
struct SpgemmOptions {
  Op op_a = Op::none;
  Op op_b = Op::none;
  SpgemmMethod method = SpgemmMethod::automatic;
  /// Bounds the workspace that only buys speed; by default, to the size of the inputs plus 128 MiB,
  /// and for a plan the size of the result too.
  /// About 21 bytes a row, and a copy of an input that must be transposed or sorted, are always needed.
  std::optional<Count> workspace_bytes{};
};

/// What `spgemm_estimate` finds.
struct SpgemmEstimate {
  Count products;  ///< The exact number of multiplications, which bounds the result's entries.
  Count nnz;       ///< The result's entries, from a sample of its rows.
};

}  // namespace riffle
