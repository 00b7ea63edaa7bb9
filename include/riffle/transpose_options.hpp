// Options of the transpose.
#pragma once

#include <riffle/types.hpp>

namespace riffle {

/// All methods give the same result.
enum class TransposeMethod : std::uint8_t {
  /// The quickest for the matrix's shape and the backend.
  automatic,
  /// A stable partition of the entries by column. Does not wait if the matrix is canonical.
  partition,
  /// Collect each column's entries in any order, then merge their sorted runs by segmented merge.
  collect_and_merge,
};

/// Options of `transpose` and `conjugate_transpose`.
struct TransposeOptions {
  TransposeMethod method = TransposeMethod::automatic;
};

}  // namespace riffle
