#pragma once

#include <riffle/backends/cuda/tuning.hpp>

namespace riffle::detail {

struct CudaTuning::Spgemm {
  // Register merge. More ways take longer rows of A, and cost registers and time for every output.
  static constexpr int few_ways = 4;
  static constexpr int some_ways = 8;
  static constexpr int many_ways = 16;
  /// The widest merge is used only if B's rows are shorter than this on average.
  static constexpr int many_ways_mean_length = 9;
  /// A lane with more products would hold up its warp.
  static constexpr int short_row_products(int ways) { return 12 * ways; }
  static constexpr int count_lanes = 128;
  static constexpr int merge_lanes = 64;
  static constexpr int short_rows_per_lane = 1;
  /// Outputs that a lane stages before its warp stores them. More make whole stores and cost residency.
  static constexpr int staged_outputs(int ways) { return ways <= 4 ? 8 : 16; }

  // Bitmap rows.
  static constexpr int bitmap_lanes = 128;
  static constexpr int resident_bitmap_teams = 9;
  /// Half of them can be used. A larger table takes more rows from the pieces and costs residency.
  static constexpr int table_slots = 512;
  static constexpr int rows_per_turn = 1;
  static constexpr int teams_per_worker = 64;
  /// Rows of B are packed into words from this mean length, and up to this length each.
  static constexpr int packing_mean_length = 9;
  static constexpr int longest_packed_row = 1024;
  static constexpr int packed_rows_per_lane = 1;

  // Pieces.
  static constexpr int piece_lanes = 256;
  /// Words of scratch for a piece's bitmap: the smaller size is used when it spans all the columns.
  static constexpr int few_cells = 3072;
  static constexpr int many_cells = 9728;
  static constexpr int resident_piece_teams(int cells) { return cells == few_cells ? 5 : 4; }
  /// A row with more products is cut by sampling, which costs a read-back, and runs on many teams.
  static constexpr int uncut_products = 1 << 20;
  static constexpr int products_per_piece = 1 << 17;
  /// A longer row of A is too long a chain for one warp, and is a candidate for segmented merge.
  static constexpr int deep_row = 2048;

  // Values. A task's outputs and the buckets of its directory fill a warp's scratch.
  static constexpr int short_task = 128;
  static constexpr int long_task = 512;
  static constexpr int buckets = 1024;
  static constexpr int value_lanes = 64;
  static constexpr int resident_value_teams(int task) { return task == short_task ? 20 : 0; }
  /// Loads run this many steps ahead of the ordered additions.
  static constexpr int steps_ahead = 4;
  /// Rows of B shorter than this on average share a step.
  static constexpr int shared_step_length = 10;
  /// Tasks for a longer row of A start first, so that they do not finish last.
  static constexpr int slow_row = 256;
};

}  // namespace riffle::detail
