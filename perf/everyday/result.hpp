// What a timed call leaves, so that it can be checked once the clock has stopped.
#pragma once

#include <cstdint>
#include <functional>

namespace riffle::perf {

struct Digest {
  std::int64_t entries;    ///< Of a sparse result, or -1.
  double magnitude;        ///< The sum of the values' magnitudes, which a peer must match but for rounding.
  std::uint64_t checksum;  ///< Of Riffle's bits, which must be the same on every backend.
};

/// Owns a finished result.
using Result = std::function<Digest()>;
using Call = std::function<Result()>;

}  // namespace riffle::perf
