// Sorts a few integers that one warp holds in scratch.
#pragma once

#include <algorithm>

#include "team/arithmetic.hpp"

namespace riffle::detail {

template <int Items, class Warp, class Key>
RIFFLE_INLINE void bitonic_sort_in_registers(const Warp& warp, Key* keys, int size) {
  const int lane = warp.lane();
  Key own[Items];
  RIFFLE_UNROLL
  for (int item = 0; item < Items; ++item) {
    const int from = item * Warp::lanes + lane;
    own[item] = from < size ? keys[from] : (std::is_signed_v<Key> ? largest<Key> : ~Key{0});
  }
  // From here a lane holds consecutive keys, so the short exchanges need no shuffle.
  RIFFLE_UNROLL
  for (int run = 2; run <= Items * Warp::lanes; run *= 2) {
    RIFFLE_UNROLL
    for (int distance = run / 2; distance > 0; distance /= 2) {
      RIFFLE_UNROLL
      for (int item = 0; item < Items; ++item) {
        const bool ascending = ((lane * Items + item) & run) == 0;
        if (distance >= Items) {
          const Key other = warp.shuffle_xor(own[item], distance / Items);
          const bool lower = (lane & distance / Items) == 0;
          own[item] = lower == ascending ? smaller(own[item], other) : larger(own[item], other);
        } else if ((item & distance) == 0) {
          const Key low = smaller(own[item], own[item ^ distance]);
          const Key high = larger(own[item], own[item ^ distance]);
          own[item] = ascending ? low : high;
          own[item ^ distance] = ascending ? high : low;
        }
      }
    }
  }
  warp.sync();
  RIFFLE_UNROLL
  for (int item = 0; item < Items; ++item) {
    if (lane * Items + item < size) keys[lane * Items + item] = own[item];
  }
  warp.sync();
}

/// Sorts `size` integer keys, at most Capacity, with the smallest network that holds them.
template <int Capacity, int Items = 1, class Warp, class Key>
RIFFLE_INLINE void bitonic_sort(const Warp& warp, Key* keys, int size) {
  if constexpr (Warp::lanes == 1) {
    std::sort(keys, keys + size);
  } else if constexpr (Items * Warp::lanes >= Capacity) {
    bitonic_sort_in_registers<Items>(warp, keys, size);
  } else if (size <= Items * Warp::lanes) {
    bitonic_sort_in_registers<Items>(warp, keys, size);
  } else {
    bitonic_sort<Capacity, 2 * Items>(warp, keys, size);
  }
}

}  // namespace riffle::detail
