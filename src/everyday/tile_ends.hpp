// Searching for a tile's two ends inside the tile's own launch, which spares a launch and its workspace.
#pragma once

#include "team/search.hpp"

namespace riffle::detail::everyday {

/// Sets ends[i] to find(i), which a whole warp calls. Takes one barrier.
template <class Team, class Point, class Find>
RIFFLE_INLINE void find_tile_ends(const Team& team, Point (&ends)[2], const Find& find) {
  for (int end = team.warp_index(); end < 2; end += Team::warps) {
    const Point found = find(end);
    if (team.warp().lane() == 0) ends[end] = found;
  }
  team.sync();
}

}  // namespace riffle::detail::everyday
