#pragma once

#include <riffle/backends/host/tuning.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

struct HostTuning::Transpose {
  /// The fewest entries that are worth another thread.
  static constexpr Count least_chunk = 8192;
  /// A bucket should fit the L2 cache, and so should one line of each bucket while they are filled.
  static constexpr Count bucket_entries = 16384;
  static constexpr Count most_buckets = 1024;
  /// Buckets are skipped for this many keys or entries, if each thread has several entries for each key.
  static constexpr Count cached_keys = 1 << 16;
  static constexpr Count cached_entries = 1 << 17;
  static constexpr Count least_share_of_key = 8;
};

}  // namespace riffle::detail
