#pragma once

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

  /// Sums over columns that search for their terms. One lane walks a whole row, a batch of searches at a
  /// time.
  struct Pull {
    static constexpr int lanes = 128;
    static constexpr int samples = 255;
    static constexpr int longest_row = 160;
    /// Long rows need enough lanes to hide their walks.
    static constexpr bool pays(Count rows_per_worker, Count longest) {
      return longest <= longest_row && longest <= 12 + rows_per_worker / 16;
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
