// Steps in which a whole warp works on each item.
#pragma once

#include "team/arithmetic.hpp"

namespace riffle::detail {

template <class Device, class Step>
struct ForEachWarp {
  using Team = TeamOf<Device, 128>;
  using Scratch = NoScratch;
  static constexpr bool vectorised = is_vectorised<Step>;

  Count size;
  Count items_per_tile;
  Step step;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count end = smaller(size, (tile + 1) * items_per_tile);
    for (Count item = tile * items_per_tile + team.warp_index(); item < end; item += Team::warps)
      step(team.warp(), item);
  }
};

/// Calls step(warp, i) for each i below `size`. A CPU's threads take consecutive items, in tiles of a few
/// dozen, or fewer if a step has thousands of `entries`.
template <class Device, class Step>
void for_each_warp(const Device& device, const char* label, Count size, const Step& step, Count entries = 0) {
  using Kernel = ForEachWarp<Device, Step>;
  const Count items_per_tile = has_one_lane<Device> ? 64 / (entries / 256 + 1) + 1 : Kernel::Team::warps;
  launch(device, label, divide_up(size, items_per_tile), Kernel{size, items_per_tile, step});
}

}  // namespace riffle::detail
