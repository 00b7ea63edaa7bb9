#pragma once

#include <riffle/backends/cuda/tuning.hpp>

namespace riffle::detail {

struct CudaTuning::RowDots {
  /// Rows whose sums are open at once. A wider window returns to each key less often, and takes more scratch.
  static constexpr int window = 1024;
  /// Postings that a lane has in flight.
  static constexpr int batch = 4;
  /// Enough tiles to even out queries of very different cost.
  static constexpr int tiles_per_worker = 80;
  /// The queries of a tile share the cost of clearing its window.
  static constexpr int most_queries_per_tile = 1;
};

}  // namespace riffle::detail
