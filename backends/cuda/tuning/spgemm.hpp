#pragma once

#include <riffle/backends/cuda/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

struct CudaTuning::Spgemm {
  // Register merge. More ways take longer rows of A, and cost registers and time for every output.
  static constexpr int few_ways = 4;
  static constexpr int many_ways = 8;
  /// With fewer rows than this for each multiprocessor, lanes would leave most of the device idle.
  static constexpr int merged_rows_per_worker = 384;
  /// A lane with more products would hold up its warp.
  static constexpr int short_row_products(int ways) { return 12 * ways; }
  static constexpr int count_lanes = 128;
  static constexpr int merge_lanes = 64;
  static constexpr int short_rows_per_lane = 1;
  /// Outputs that a lane stages before its warp stores them. More make whole stores and cost residency.
  static constexpr int few_staged = 8;
  static constexpr int some_staged = 16;
  static constexpr int many_staged = 26;

  // Sorted rows. They are not looked for if the mean row has many more products than a warp can sort.
  static constexpr int sorted_mean_products = 400;
  static constexpr int sorted_lanes = 128;
  static constexpr int resident_sorted_counters = 12;
  static constexpr int resident_sorted_writers = 10;
  static constexpr int most_sorted_rows = 8;
  static constexpr int sorted_steps_ahead = 3;

  // Followers are looked for from this mean length of A's rows.
  static constexpr int follower_mean_length = 15;
  static constexpr int most_slid_rows = 32;
  static constexpr int most_twins = 3;
  static constexpr int follower_lanes = 256;
  static constexpr int follower_tile = 96;
  static constexpr int twin_task = 384;
  static constexpr int tallied_rows_per_lane = 4;

  // Bitmap rows.
  static constexpr int bitmap_lanes = 128;
  static constexpr int resident_bitmap_teams = 9;
  /// Half of them can be used. A larger table takes more rows from the pieces and costs residency.
  static constexpr int table_slots = 512;
  static constexpr int rows_per_turn = 16;
  static constexpr int teams_per_worker = 64;
  /// Rows of B are packed into words from this mean length, unless one is too long for a warp.
  static constexpr int packing_mean_length = 9;
  static constexpr int longest_packed_row = 1 << 15;
  static constexpr int packed_entries_per_warp = 240;
  /// Up to this many columns from a warp's words are stored without passing through scratch.
  static constexpr int direct_columns = 64;

  // Pieces.
  static constexpr int piece_lanes = 256;
  /// Words of scratch for a piece's bitmap: the smaller size is used when it spans all the columns.
  static constexpr int few_cells = 3072;
  static constexpr int many_cells = 9728;
  static constexpr int resident_piece_teams = 4;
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
  static constexpr int resident_value_teams(int task) { return task == short_task ? 16 : 0; }
  /// Loads run this many steps ahead of the ordered additions. Twins' scratch leaves them registers to spare.
  static constexpr int steps_ahead(int rows) { return rows == 1 ? 4 : 8; }
  /// Rows of B shorter than this on average share a step.
  static constexpr int shared_step_length = 10;
  static constexpr int shared_steps_ahead = 2;
  /// When more rows than this share a step, only the lanes that meet take turns.
  static constexpr int most_turns = 4;
  /// A long task narrows this many batches of B's rows at once, since each search waits on a chain of loads.
  static constexpr int fetched_batches = 4;
  /// Tasks for a longer row of A start first, so that they do not finish last. A plan lists their terms.
  static constexpr int slow_row = 256;

  // Term lists. A warp owns a tile of terms and stages a little more.
  static constexpr int term_tile = 96;
  static constexpr int term_stage = 128;
  static constexpr int term_lanes = 128;
  static constexpr int resident_term_teams = 16;
  /// The whole device sums about this many terms in the time that a chain takes for one.
  static constexpr int terms_per_chained_term = 2048;
  /// Where many products meet, tasks read B in order and are quicker, unless a row of A is a long chain.
  static constexpr bool terms_pay(Count products, const auto& a, Count results) {
    return products <= 12 * results || a.facts.longest_row > slow_row;
  }
  /// A plan merges up to this many products at a time.
  static constexpr int term_batch = 1 << 25;
};

}  // namespace riffle::detail
