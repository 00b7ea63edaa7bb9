#pragma once

#include <algorithm>
#include <riffle/backends/cuda/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

struct CudaTuning::Transpose {
  /// A radix pass. A larger tile writes longer runs, and a wider digit saves passes but shortens them.
  static constexpr int radix_lanes = 512;
  static constexpr int radix_items = 8;
  static constexpr int radix_teams = 2;
  static constexpr int digit_bits = 9;
  /// Links of earlier tiles that a lane loads at once. More hide latency and waste bandwidth.
  static constexpr int look_back = 4;

  /// The search for mirror entries. More items keep more searches in flight, and take more registers.
  /// More teams would leave a lane so few that it spills.
  static constexpr int mirror_lanes = 128;
  static constexpr int mirror_items = 4;
  static constexpr int mirror_teams = 12;
  /// Entries to a multiprocessor below which a search that fails wastes more than one that succeeds saves.
  static constexpr Count least_mirrored = 8192;
  /// A matrix of this many entries stays in the cache, so searching it is quick however they scatter.
  static constexpr Count cached_entries = Count{1} << 21;

  /// Sums over the columns of a smaller matrix are dealt in less time than a wait takes.
  static constexpr bool outlasts_a_wait(Count rows, Count nnz, int workers) {
    return rows + nnz >= Count{16384} * workers;
  }
  /// No column is longer than the rows are many.
  static constexpr bool is_worth_a_survey(Count rows, Count nnz, int workers) {
    return outlasts_a_wait(rows, nnz, workers) || rows > 1 << 18;
  }

  /// Sums over the columns of a matrix with few diagonals.
  struct Diagonal {
    /// Each diagonal costs every row and column some time, however few entries it has. Uneven rows rarely
    /// have few.
    static constexpr Count affordable(Count nnz, Count longer_side, Count longest_row) {
      return longest_row <= 2 * nnz / longer_side + 1 ? 3 * nnz / longer_side : 0;
    }
    static constexpr int mask_lanes = 128;
    static constexpr int mask_entries = 4096;
    static constexpr int mask_teams = 10;
    /// A lane loads the terms of a batch of diagonals at once. Requests to the L2 cache bound it, and a
    /// larger team shares more of them.
    template <int Most, int Batch, int Lanes, int Teams>
    struct Shape {
      static constexpr int most = Most;
      static constexpr int batch = Batch;
      static constexpr int lanes = Lanes;
      static constexpr int resident_teams = Teams;
    };
    using Four = Shape<4, 4, 256, 8>;
    using Eight = Shape<8, 8, 512, 2>;
    using Many = Shape<128, 16, 256, 2>;
  };

  /// Sums over columns that deal their terms to hands. More hands keep more teams busy, but each then
  /// collects fewer terms from a tile.
  struct Deal {
    static constexpr int lane_bits = 9;
    static constexpr int lanes = 1 << lane_bits;
    static constexpr int items = 8;
    static constexpr int resident_teams = 2;
    /// A lane's registers hold the sums of up to 2^tier_bits columns.
    static constexpr int tier_bits = 3;
    /// Up to 256 hands run at once, and a hand that fits one chunk is quickest.
    static constexpr bool needs_more(int hands, Count nnz, Count cols) {
      return nnz > Count{hands} * (hands < 128   ? 256
                                   : hands < 256 ? 2560
                                                 : 3900) ||
             cols > Count{hands} * lanes;
    }
    /// Fewer columns are written in no time, and their heavy ones are often neighbours.
    static constexpr int neighbour_bits(Count cols) { return cols > 1 << 19 ? 4 : 0; }
    /// A launch that finds the tiles' rows pays if the tiles run in several waves.
    static constexpr bool prepares(Count tiles, int workers) {
      return tiles > Count{4} * resident_teams * workers;
    }
    /// One tile in so many adds to the hands' weights.
    static constexpr int weighing_step = 7;
    /// Each column takes workspace and time, even an empty one.
    static constexpr bool pays(Count nnz, Count cols) {
      return cols <= lanes * lanes << tier_bits && cols <= 4 * nnz + 4096;
    }
    /// One team sums a hand, about 100 times slower than the device transposes.
    static constexpr Count heaviest_hand(Count nnz) { return 10000 + nnz / 100; }
  };

  /// Sums over columns that search for their terms. One lane walks a whole row, a batch of searches at a
  /// time.
  struct Pull {
    static constexpr int lanes = 128;
    static constexpr int longest_row = 160;
    /// It waits a second time, and one team searches a whole hub.
    static constexpr bool pays(Count rows, Count nnz, Count longest, int workers) {
      return outlasts_a_wait(rows, nnz, workers) && longest <= 1024 + nnz / 1024;
    }
    /// Long rows need enough lanes to hide their walks.
    static constexpr int longest_walk(Count rows, int workers) {
      return static_cast<int>(std::min<Count>(longest_row, 12 + rows / workers / 16));
    }
    /// A long batch uses more of each line that it fetches, and a short one wastes less past a row's end.
    static constexpr int long_mean_row = 12;
    struct Short {
      static constexpr int batch = 4;
      static constexpr int resident_teams = 12;
    };
    struct Long {
      static constexpr int batch = 8;
      static constexpr int resident_teams = 4;
    };
  };
};

}  // namespace riffle::detail
