#pragma once

#include <riffle/backends/cuda/tuning.hpp>

namespace riffle::detail {

struct CudaTuning::GaussSeidel {
  static constexpr int lanes = 256;
  /// The entries that a tile holds in registers while it waits for the class before.
  static constexpr int tile_entries = 2048;
  /// A longer row gets a tile of its own. Tiles keep this much room for their last row.
  static constexpr int longest_short_row = 256;
  /// Tiles wait for earlier classes inside one launch, which saves a launch for each class.
  static constexpr bool one_launch = true;
};

}  // namespace riffle::detail
