// A prefix sum over the tiles of one launch, so that a kernel can count its outputs and place them in
// one pass (decoupled look-back). The kernel needs `ordered_tiles`, and one zeroed link for each tile.
#pragma once

#include <cstdint>

#include "team/scan.hpp"

namespace riffle::detail {

/// A sum shifted left by two, over a state: 0 pending, 1 the tile's own sum, 2 the sum up to its end.
using ChainLink = std::uint64_t;

/// The sum of `total` over all earlier tiles, for every lane of the one warp that calls it.
template <class Warp>
RIFFLE_INLINE Count sum_of_earlier_tiles(const Warp& warp, ChainLink* links, Count tile, Count total) {
  constexpr ChainLink own_sum = 1;
  constexpr ChainLink running_sum = 2;
  const auto link_of = [](Count sum, ChainLink state) { return static_cast<ChainLink>(sum) << 2 | state; };
  if (warp.lane() == 0) warp.atomic_store(links + tile, link_of(total, tile == 0 ? running_sum : own_sum));
  Count before = 0;
  for (Count nearest = tile - 1; nearest >= 0; nearest -= Warp::lanes) {
    const Count other = nearest - warp.lane();
    ChainLink link = other >= 0 ? warp.atomic_load(links + other) : running_sum;
    while (warp.ballot(link == 0) != 0) {
      warp.pause();
      if (link == 0) link = warp.atomic_load(links + other);
    }
    const std::uint32_t complete = warp.ballot((link & running_sum) != 0);
    const bool counts = (complete & warp.lanes_below()) == 0;
    before += warp_sum(warp, counts ? static_cast<Count>(link >> 2) : Count{0});
    if (complete != 0) break;
  }
  if (warp.lane() == 0 && tile > 0) warp.atomic_store(links + tile, link_of(before + total, running_sum));
  return before;
}

/// The same for a whole team, passed through one word of scratch. Takes one barrier.
template <class Team>
RIFFLE_INLINE Count sum_of_earlier_tiles(const Team& team, Count& scratch, ChainLink* links, Count tile,
                                         Count total) {
  if (team.warp_index() == 0) {
    const Count before = sum_of_earlier_tiles(team.warp(), links, tile, total);
    if (team.lane() == 0) scratch = before;
  }
  team.sync();
  return scratch;
}

}  // namespace riffle::detail
