#pragma once

#include <riffle/backends/cuda/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

struct CudaTuning::Spmv {
  /// A tile's entries. Larger tiles search less often, but leave fewer teams to hide the search.
  static constexpr int lanes = 128;
  static constexpr int window = 2048;
  static constexpr int resident_teams = 6;
  /// Row offsets that a lane reads at once.
  static constexpr int row_batch = 3;
  /// Rows up to this length stay in one tile, which leaves that much of each tile's window unused.
  static constexpr int whole_row = 256;
  /// One team reads the rest of a split row up to this length, sooner than it would hear from the others.
  static constexpr int own_row = 1024;
  /// Tiles of equally many rows need no search, which pays if they fill this share of their windows.
  static constexpr double least_even_fill = 0.6;

  /// A lane to a row. Longer rows spread a warp's loads over too many lines, and x then evicts them.
  struct Direct {
    static constexpr int longest_row = 8;
    static constexpr int lanes = 256;
  };

  /// Slices pay on a small matrix only if its rows are short, since each lane walks one alone, and long rows
  /// take a second launch.
  static constexpr bool slices_pay(Count rows, Count nnz, Count longest_row) {
    return rows + nnz >= (nnz <= 20 * rows && longest_row <= 1 << 14 ? 1 << 19 : 1 << 21);
  }
  static constexpr int slice_height = 32;
  static constexpr int long_rows_per_tile = 128;

  /// The shapes of a sliced product. A batch is the steps whose loads are in flight together.
  struct Cold {
    static constexpr int lanes = 128;
    static constexpr int resident_teams = 12;
    static constexpr int batch = 4;
    static constexpr int hot_bytes = 0;
  };
  struct Hot {
    static constexpr int lanes = 1024;
    static constexpr int resident_teams = 1;
    static constexpr int batch = 8;
    static constexpr int hot_bytes = 39 << 10;
  };

  /// Hot columns pay when x outgrows the nearest cache, the matrix dwarfs them, and they are well used.
  static constexpr Count cached_columns = 1 << 14;
  static constexpr Count least_hot_entries = 1 << 23;
  static constexpr double least_hot_share = 0.15;
};

}  // namespace riffle::detail
