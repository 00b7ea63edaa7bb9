// Integer sums over the lanes of a warp or a team. Floating-point sums have a documented order and do
// not come through here.
#pragma once

#include "team/arithmetic.hpp"

namespace riffle::detail {

template <class T>
struct Prefix {
  T before;  ///< The sum over lower lanes.
  T total;   ///< The sum over all lanes.
};

template <class Warp, class T>
RIFFLE_INLINE T warp_inclusive_sum(const Warp& warp, T value) {
  RIFFLE_UNROLL
  for (int distance = 1; distance < Warp::lanes; distance *= 2) {
    const T lower = warp.shuffle_up(value, distance);
    if (warp.lane() >= distance) value += lower;
  }
  return value;
}

template <class Warp, class T>
RIFFLE_INLINE Prefix<T> warp_prefix(const Warp& warp, T value) {
  const T inclusive = warp_inclusive_sum(warp, value);
  return {inclusive - value, warp.shuffle(inclusive, Warp::lanes - 1)};
}

/// Combines the lanes' values with a commutative operation; every lane gets the result.
template <class Warp, class T, class Combine>
RIFFLE_INLINE T warp_reduce(const Warp& warp, T value, Combine combine) {
  RIFFLE_UNROLL
  for (int mask = Warp::lanes / 2; mask > 0; mask /= 2) value = combine(value, warp.shuffle_xor(value, mask));
  return value;
}

template <class Warp, class T>
RIFFLE_INLINE T warp_sum(const Warp& warp, T value) {
  if constexpr (std::is_same_v<T, int>) {
    return warp.reduce_add(value);
  } else {
    return warp_reduce(warp, value, [](T a, T b) { return a + b; });
  }
}

template <class Warp, class T>
RIFFLE_INLINE T warp_min(const Warp& warp, T value) {
  if constexpr (std::is_same_v<T, int>) {
    return warp.reduce_min(value);
  } else {
    return warp_reduce(warp, value, [](T a, T b) { return smaller(a, b); });
  }
}

template <class Warp, class T>
RIFFLE_INLINE T warp_max(const Warp& warp, T value) {
  if constexpr (std::is_same_v<T, int>) {
    return warp.reduce_max(value);
  } else {
    return warp_reduce(warp, value, [](T a, T b) { return larger(a, b); });
  }
}

template <class Team, class T>
struct ScanScratch {
  T warp_totals[Team::warps];
};

/// Takes one barrier. Another must pass before the same scratch is used again.
template <class Team, class T>
RIFFLE_INLINE Prefix<T> team_prefix(const Team& team, ScanScratch<Team, T>& scratch, T value) {
  const auto warp = team.warp();
  if constexpr (Team::warps == 1) {
    team.sync();
    return warp_prefix(warp, value);
  } else {
    const T inclusive = warp_inclusive_sum(warp, value);
    if (warp.lane() == Team::Warp::lanes - 1) scratch.warp_totals[team.warp_index()] = inclusive;
    team.sync();
    if constexpr (std::is_same_v<T, int> && Team::warps > 4) {
      const int part = warp.lane() < Team::warps ? scratch.warp_totals[warp.lane()] : 0;
      return {inclusive - value + warp.reduce_add(warp.lane() < team.warp_index() ? part : 0),
              warp.reduce_add(part)};
    } else {
      Prefix<T> prefix{inclusive - value, 0};
      RIFFLE_UNROLL
      for (int other = 0; other < Team::warps; ++other) {
        const T part = scratch.warp_totals[other];
        if (other < team.warp_index()) prefix.before += part;
        prefix.total += part;
      }
      return prefix;
    }
  }
}

}  // namespace riffle::detail
