#pragma once

#include <riffle/backends/host/tuning.hpp>

namespace riffle::detail {

struct HostTuning::RowDots {
  /// Rows whose sums are open at once. A wider window returns to each key less often, and takes more scratch.
  static constexpr int window = 8192;
  /// Postings that a lane has in flight.
  static constexpr int batch = 1;
  /// Enough tiles to even out queries of very different cost.
  static constexpr int tiles_per_worker = 16;
  /// The queries of a tile share the cost of clearing its window.
  static constexpr int most_queries_per_tile = 32;
};

}  // namespace riffle::detail
