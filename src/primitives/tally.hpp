// The sum and the largest of an array of counts.
#pragma once

#include "primitives/workspace.hpp"
#include "team/scan.hpp"

namespace riffle::detail {

struct Tally {
  Count sum;
  Count highest;
};

template <class Device, class Read>
struct TallyTiles {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr int tile_size = (Team::lanes == 1 ? 1 : 2 * Team::lanes) * Device::Tuning::array_items;

  Count size;
  Read read;
  Tally* tally;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    Tally own{};
    const Count end = smaller(size, (tile + 1) * tile_size);
    for (Count item = tile * tile_size + team.lane(); item < end; item += Team::lanes) {
      const Count count = read(item);
      own = {own.sum + count, larger(own.highest, count)};
    }
    own = {warp_sum(team.warp(), own.sum), warp_max(team.warp(), own.highest)};
    if (team.warp().lane() != 0 || own.sum == 0) return;
    team.atomic_add(&tally->sum, own.sum);
    if (own.highest > team.atomic_load(&tally->highest)) team.atomic_max(&tally->highest, own.highest);
  }
};

/// Calls read(i), which is not negative, once for each i below `size`. Waits.
template <class Device, class Read>
Tally tally(const Device& device, const char* label, Count size, const Read& read) {
  using Kernel = TallyTiles<Device, Read>;
  const auto result = zeroed<Tally>(device, 1);
  launch(device, label, divide_up<Count>(size, Kernel::tile_size), Kernel{size, read, result.data()});
  return read_back(device, result.data());
}

}  // namespace riffle::detail
