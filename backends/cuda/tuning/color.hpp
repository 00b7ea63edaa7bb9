#pragma once

#include <riffle/backends/cuda/tuning.hpp>

namespace riffle::detail {

struct CudaTuning::Color {
  /// Lanes to a tile. More read a hub's row sooner; fewer free their slot sooner when one warp waits.
  static constexpr int lanes = 128;
  static constexpr int resident_teams = 10;
  /// Neighbours that a lane has in flight, in a batch and in a hub.
  static constexpr int batch_items = 4;
  static constexpr int hub_items = 8;
  /// Rows up to this length are read by their own lanes, which saves finding each entry's row.
  static constexpr int own_row_length = 32;
  /// Uncolored neighbours that a warp can set aside while it reads on. Trades scratch for overlap.
  static constexpr int pending = 320;
  /// A vertex that visits this many neighbours gets a whole tile; the least applies in skewed graphs.
  static constexpr int least_hub_reach = 64;
  static constexpr int hub_reach = 256;
  static constexpr int hub_reach_through_nets = 1024;
  /// The time of one vertex, and of one entry, in the serial pass over color sets, counted in visits
  /// by one worker of the parallel pass.
  static constexpr int serial_vertex_cost = 4000;
  static constexpr int serial_entry_cost = 100;
  /// Words of colors that the serial pass tries at once.
  static constexpr int serial_words = 32;
  /// How many positions back a hub remembers which neighbours it has set aside. Costs a bit each.
  static constexpr int recent_positions = 4096;

  // First fit by counters.
  /// Neighbours that a lane has in flight, and the longest rows that are read by their own lanes.
  static constexpr int counter_items = 4;
  static constexpr int counter_row_length = 4;
  /// Vertices whose counters a warp sets before it appends the ready ones to the queue.
  static constexpr int counted_per_warp = 64;
  /// A warp claims queue slots for about this many entries. More spare the queue's counts; fewer spread
  /// a narrow front over more warps.
  static constexpr int entries_per_claim = 256;
  static constexpr int widest_claim = 32;
  /// Teams on each multiprocessor that take from the queue.
  static constexpr int draining_teams = 8;
  /// Looks at an empty slot between checks that more can come.
  static constexpr int waits_per_check = 256;
};

}  // namespace riffle::detail
