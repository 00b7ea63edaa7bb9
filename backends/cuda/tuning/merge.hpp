#pragma once

#include <riffle/backends/cuda/tuning.hpp>
#include <riffle/backends/cuda/tuning/transpose.hpp>

namespace riffle::detail {

struct CudaTuning::Merge {
  /// A tile is lanes * items entries. A larger one leaves fewer segments to be cut, but has more lanes
  /// waiting at each barrier.
  static constexpr int lanes = 256;
  static constexpr int items = 8;
  static constexpr int resident_teams = 4;
  /// Scratch for one copy of a tile's keys. Keys too wide for it get fewer items.
  static constexpr int key_bytes = 16 << 10;
  /// Runs merged in one pass over a long segment. More save passes, but shorten each run's slice.
  static constexpr int ways = 64;
  /// Lanes to a team whose warps each search for one cut.
  static constexpr int search_lanes = 128;
  /// Outputs of one lane in the round-by-round method: each lane pays for one search.
  static constexpr int round_items = 8;
  /// The fewest entries worth a tile when there are too few to give every worker full ones.
  static constexpr int least_window = 2048;
  /// Up to this many waves of windows, waiting for a second batch costs more than starting idle teams.
  static constexpr int paired_waves = 2;
};

}  // namespace riffle::detail
