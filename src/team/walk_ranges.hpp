// Walks 32 ranges, one from each lane of a warp, with several positions in flight for each lane.
#pragma once

#include "team/spread.hpp"

namespace riffle::detail {

template <class Position>
struct TaggedRange {
  Position begin;
  Position length;
  int tag;  ///< Below 256.
};

/// A position in one of the ranges, with that range's tag.
template <class Position>
struct WalkItem {
  Position position;
  int tag;
  bool valid;
};

template <class Position>
struct WalkScratch {
  std::make_unsigned_t<Position> shifts[32];
  std::uint8_t tags[32];
};

/// Calls visit(items) with `Items` positions for each lane until the ranges are used up. All lanes make
/// each call, so it may hold exchanges. If no range is longer than `OwnLength`, each lane keeps its own.
template <int Items, int OwnLength, class Warp, class Position, class Visit>
RIFFLE_INLINE void walk_ranges(const Warp& warp, WalkScratch<Position>& scratch, TaggedRange<Position> range,
                               const Visit& visit) {
  using Item = std::make_unsigned_t<Position>;
  WalkItem<Position> items[Items];
  const int longest = warp.reduce_max(static_cast<int>(smaller<Position>(range.length, OwnLength + 1)));
  if (longest <= OwnLength) {
    for (int first = 0; first < longest; first += Items) {
      RIFFLE_UNROLL
      for (int item = 0; item < Items; ++item) {
        const Item position = static_cast<Item>(range.begin) + first + item;
        items[item] = {static_cast<Position>(position), range.tag, first + item < range.length};
      }
      visit(items);
    }
    return;
  }
  const Spread<Warp, Position> spread(warp, scratch.shifts, range.begin, range.length);
  if (range.length > 0) scratch.tags[spread.rank()] = static_cast<std::uint8_t>(range.tag);
  warp.sync();
  for (Item first = 0; first < spread.total(); first += Items * Warp::lanes) {
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      const Item step = first + item * Warp::lanes;
      const bool valid = step + warp.lane() < spread.total();
      const int found = spread.segment(warp, step);
      const int rank = valid ? found : 0;
      items[item] = {static_cast<Position>(spread.position(rank, step + warp.lane())), scratch.tags[rank],
                     valid};
    }
    visit(items);
  }
}

}  // namespace riffle::detail
