#pragma once

#include <riffle/backends/host/tuning.hpp>

namespace riffle::detail {

struct HostTuning::GaussSeidel {
  static constexpr int lanes = 1;
  /// A class of one tile runs on the calling thread, so a tile should outweigh waking the others.
  static constexpr int tile_entries = 3072;
  /// A longer row gets a tile of its own. Tiles keep this much room for their last row.
  static constexpr int longest_short_row = 1024;
  /// With a launch for each class, a thread gets the same rows in every sweep, and finds them in its cache.
  static constexpr int small_class_tiles = 0;
};

}  // namespace riffle::detail
