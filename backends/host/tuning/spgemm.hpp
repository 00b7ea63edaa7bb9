#pragma once

#include <riffle/backends/host/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

// The CUDA tuning explains the shared names.
struct HostTuning::Spgemm {
  // Ranking takes time by the square of a row's products, and any number of ways.
  static constexpr int ranked_products = 128;
  /// From this many products, a table finds the distinct columns sooner, if the row before had few.
  static constexpr int least_tabled_products = 24;
  static constexpr int tabled_products = 640;
  /// Tiles of kept rows have about this many products.
  static constexpr int kept_tile_products = 32768;
  /// Products meet often if B is tall. A thread's dense sums must stay near its core, and be worth clearing.
  static constexpr bool dense_columns_pay(Count b_rows, Count b_cols, double products_per_thread) {
    return b_cols <= b_rows / 2 && b_cols <= 1 << 20 &&
           static_cast<double>(b_cols) <= products_per_thread / 4;
  }
  static constexpr int few_ways = 64;
  static constexpr int many_ways = 64;
  static constexpr int short_row_products(int /*ways*/) { return ranked_products; }
  static constexpr int count_lanes = 1;
  static constexpr int merge_lanes = 1;
  static constexpr int short_rows_per_lane = 512;
  static constexpr int few_staged = 0;
  static constexpr int some_staged = 0;
  static constexpr int many_staged = 0;

  static constexpr int follower_mean_length = 15;
  static constexpr int most_slid_rows = 16;
  /// A power of two, which fills a vector register.
  static constexpr int most_twins = 4;
  static constexpr int follower_lanes = 1;
  static constexpr int follower_tile = 480;
  static constexpr int twin_task = 16384;
  static constexpr int tallied_rows_per_lane = 16384;

  static constexpr int bitmap_lanes = 1;
  static constexpr int resident_bitmap_teams = 0;
  static constexpr int table_slots = 1024;
  static constexpr int rows_per_turn = 256;
  static constexpr int teams_per_worker = 64;
  static constexpr int packing_mean_length = 9;
  static constexpr int longest_packed_row = 1 << 30;
  static constexpr int packed_entries_per_warp = 8192;
  static constexpr int direct_columns = 0;
  /// Up to this width each thread has a bitmap of all the columns in place of the hash table.
  static constexpr int widest_dense_bitmap = 1 << 27;

  static constexpr int piece_lanes = 1;
  static constexpr int few_cells = 1 << 15;
  static constexpr int many_cells = 1 << 15;
  static constexpr int resident_piece_teams = 0;
  static constexpr int uncut_products = 1 << 22;
  static constexpr int products_per_piece = 1 << 20;
  /// One lane walks any chain as fast as a merge could.
  static constexpr int deep_row = 1 << 30;

  static constexpr int short_task = 16384;
  static constexpr int long_task = 16384;
  static constexpr int buckets = 16384;
  static constexpr int value_lanes = 1;
  static constexpr int resident_value_teams(int /*task*/) { return 0; }
  static constexpr int slow_row = 1 << 30;
  /// A task whose columns span no more than this sums into a dense array, which must stay near the core.
  static constexpr int dense_window = 1 << 19;
  /// How far ahead the short rows' results are prefetched.
  static constexpr int prefetch_results = 256;
  /// A row of A whose columns span more than this prefetches its rows of B.
  static constexpr int prefetch_span = 1 << 17;

  static constexpr int term_tile = 2048;
  static constexpr int term_stage = 2048;
  static constexpr int term_lanes = 1;
  static constexpr int resident_term_teams = 0;
  /// A dense window is twice as quick for each product, but pays for each entry of A and of the result.
  static constexpr bool terms_pay(Count products, const auto& a, Count results) {
    return products <= 8 * a.nnz + 3 * results;
  }
  static constexpr int term_batch = 1 << 22;
};

}  // namespace riffle::detail
