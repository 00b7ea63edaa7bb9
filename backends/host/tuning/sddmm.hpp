#pragma once

#include <riffle/backends/host/tuning.hpp>

namespace riffle::detail {

struct HostTuning::Sddmm {
  static constexpr int tile_size = 2048;
  /// How many entries ahead the rows of x are prefetched, and how much of each.
  static constexpr int prefetch_entries = 16;
  static constexpr int prefetch_bytes = 256;
};

}  // namespace riffle::detail
