#pragma once

#include <riffle/backends/host/tuning.hpp>

namespace riffle::detail {

struct HostTuning::Color {
  static constexpr int lanes = 1;
  static constexpr int resident_teams = 0;
  /// A long tile has room to prefetch. But a vertex with a neighbour in a running tile is read twice,
  /// so the running tiles must be a small part of the graph.
  static constexpr int longest_tile = 1024;
  static constexpr int tiles_per_worker = 64;
  /// The same for the long rows that lead the `fast` method.
  static constexpr int longest_leading_tile = 16;
  static constexpr int leading_tiles_per_worker = 8;
  /// How many vertices ahead neighbours are prefetched, and for how many at a time.
  static constexpr int prefetch_distance = 32;
  static constexpr int prefetch_group = 16;
  /// Below this reach, bit masks of the low colors are tried before a table of all.
  static constexpr int longest_masked_reach = 1024;
  /// Looks at an uncolored neighbour before the thread gives up its core.
  static constexpr int spins = 16000;
  /// A vertex that visits this many neighbours gets a whole tile; the least applies in skewed graphs.
  static constexpr int least_hub_reach = 512;
  static constexpr int hub_reach = 512;
  static constexpr int hub_reach_through_nets = 8192;
  /// The time of one vertex, and of one entry, in the serial pass over color sets, counted in visits
  /// by one worker of the parallel pass.
  static constexpr int serial_vertex_cost = 100;
  static constexpr int serial_entry_cost = 100;
  /// Words of colors that the serial pass tries at once.
  static constexpr int serial_words = 4;
  /// The same for one vertex in the serial pass over masks, where an entry costs one visit.
  static constexpr int mask_vertex_cost = 4;
  /// How many vertices ahead that pass prefetches rows.
  static constexpr int mask_prefetch_distance = 8;

  // First fit by counters. The GPU's tuning explains these.
  static constexpr int counter_items = 1;
  static constexpr int counter_row_length = 1 << 20;
  static constexpr int counted_per_warp = 1024;
  static constexpr int entries_per_claim = 2048;
  static constexpr int widest_claim = 256;
  static constexpr int draining_teams = 1;
  static constexpr int waits_per_check = 16;
};

}  // namespace riffle::detail
