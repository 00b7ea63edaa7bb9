#pragma once

#include <riffle/backends/host/tuning.hpp>

namespace riffle::detail {

struct HostTuning::Merge {
  /// A tile is lanes * items entries. Two copies of it should stay in the second-level cache.
  static constexpr int lanes = 1;
  static constexpr int items = 16384;
  static constexpr int resident_teams = 0;
  /// Scratch for one copy of a tile's keys. Keys too wide for it get fewer items.
  static constexpr int key_bytes = 64 << 10;
  /// Short segments are read, sorted and written in batches of about this many entries. Larger ones have
  /// less overhead, but leave the memory idle for longer.
  static constexpr int batch_entries = 256;
  /// Runs merged in one pass over a long segment. More save passes, but shorten each run's slice.
  static constexpr int ways = 64;
  static constexpr int search_lanes = 1;
  /// Outputs of one lane in the round-by-round method: each lane pays for one search.
  static constexpr int round_items = 8192;
  /// The fewest entries worth a tile when there are too few to give every worker full ones.
  static constexpr int least_window = 2048;
  static constexpr int paired_waves = 0;
  /// A matrix's rows up to this length are sorted by counting, whose cost for each entry grows with the row.
  static constexpr int longest_counted_row = 128;
};

}  // namespace riffle::detail
