#pragma once

#include <riffle/backends/cuda/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

struct CudaTuning::Assemble {
  /// Lanes to a team, and triplets to a lane. More items keep more loads in flight.
  static constexpr int lanes = 256;
  static constexpr int items = 8;
  /// Up to this many triplets, launches and waits cost more than radix passes over the columns do.
  static constexpr Count few_triplets = Count{1} << 22;
  /// Sorting runs of triplets with one row, and not the triplets, pays from this mean length on.
  static constexpr int least_mean_run = 2;
};

}  // namespace riffle::detail
