#pragma once

#include <riffle/backends/cuda/tuning.hpp>

namespace riffle::detail {

struct CudaTuning::GaussSeidel {
  static constexpr int lanes = 256;
  /// The entries that a tile holds in registers while it waits for the class before.
  static constexpr int tile_entries = 2048;
  /// A longer row gets a tile of its own. Tiles keep this much room for their last row.
  static constexpr int longest_short_row = 256;
  /// Classes of up to this many tiles for each multiprocessor share a launch and wait for each other. That
  /// saves launches, and costs each tile a fence.
  static constexpr int small_class_tiles = 8;
};

}  // namespace riffle::detail
