// Searches of sorted data, by one lane or by a warp.
#pragma once

#include "team/arithmetic.hpp"

namespace riffle::detail {

/// The first position in [begin, end) at which `before` is false, or end. `before` must be true on a
/// prefix of the range and false after it.
template <class Position, class Before>
RIFFLE_INLINE Position partition_point(Position begin, std::type_identity_t<Position> end, Before before) {
  while (begin < end) {
    const Position middle = begin + ((end - begin) >> 1);
    if (before(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

/// The same, with all lanes of a warp probing at once: five bits of the answer for each round trip to
/// memory. Every lane passes the same range and gets the answer.
template <class Warp, class Position, class Before>
RIFFLE_INLINE Position partition_point(const Warp& warp, Position begin, std::type_identity_t<Position> end,
                                       Before before) {
  if constexpr (Warp::lanes == 1) {
    return partition_point(begin, end, before);
  } else {
    while (begin < end) {
      const Count step = divide_up<Count>(end - begin, Warp::lanes);
      const Count probe = begin + (warp.lane() + 1) * step - 1;
      const int passed = count_bits(warp.ballot(probe < end && before(static_cast<Position>(probe))));
      end = static_cast<Position>(smaller<Count>(end, begin + (passed + 1) * step - 1));
      begin += static_cast<Position>(passed * step);
    }
    return begin;
  }
}

/// As partition_point, in time that grows with the distance from `begin` to the answer.
template <class Before>
RIFFLE_INLINE Count nearby_partition_point(Count begin, Count end, Before before) {
  Count step = 1;
  for (; begin + step <= end && before(begin + step - 1); step *= 2) begin += step;
  return partition_point(begin, smaller(end, begin + step - 1), before);
}

/// The nth of a sequence of places that spreads evenly over `size`, however short it is. It steps by the
/// golden ratio, since equal steps could meet rows of one length at one place.
RIFFLE_INLINE Count sampled_place(unsigned nth, Count size) {
  return static_cast<Count>(nth * 0x9E3779B1U * 0x1p-32 * static_cast<double>(size));
}

/// How many of the first `diagonal` outputs of a stable merge come from the left run. Ties go to the
/// left: `right_first(i, j)` tells whether right[j] strictly precedes left[i].
template <class Position, class RightFirst>
RIFFLE_INLINE Position merge_path(Position diagonal, Position left_size, Position right_size,
                                  RightFirst right_first) {
  return partition_point(larger<Position>(0, diagonal - right_size), smaller(diagonal, left_size),
                         [&](Position left) { return !right_first(left, diagonal - 1 - left); });
}

}  // namespace riffle::detail
