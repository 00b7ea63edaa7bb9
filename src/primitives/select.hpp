// Lists the numbers that pass a test.
#pragma once

#include "primitives/scan.hpp"

namespace riffle::detail {

template <class Index>
struct Selection {
  Buffer<Index> items;  ///< Ascending, and followed by the number of candidates.
  Count size;
};

template <class Device, class Index, class Test>
struct Select {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  static constexpr bool ordered_tiles = true;
  static constexpr int warp_lanes = Team::Warp::lanes;
  static constexpr int steps = 2 * Device::Tuning::array_items;
  static constexpr int tile_size = steps * Team::lanes;
  struct Scratch {
    std::uint32_t passed[Team::warps][steps];
    ScanScratch<Team, int> scan;
    Count before;
  };

  Count size;
  Test test;
  Index* items;
  ChainLink* links;  ///< One for each tile, then room for the total.

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto warp = team.warp();
    const Count first = tile * tile_size + team.warp_index() * steps * warp_lanes + warp.lane();
    const int own_steps = warp_lanes == 1 ? static_cast<int>(smaller<Count>(steps, size - first)) : steps;
    std::uint32_t* passed = scratch.passed[team.warp_index()];
    int count = 0;
    RIFFLE_UNROLL
    for (int step = 0; step < own_steps; ++step) {
      const Count item = first + Count{step} * warp_lanes;
      const std::uint32_t lanes = warp.ballot(item < size && test(item));
      if (warp.lane() == 0) passed[step] = lanes;
      count += count_bits(lanes);
    }
    const Prefix<int> prefix = team_prefix(team, scratch.scan, warp.lane() == 0 ? count : 0);
    const Count before = sum_of_earlier_tiles(team, scratch.before, links, tile, prefix.total);
    Index* next = items + before + warp.shuffle(prefix.before, 0);
    for (int step = 0; step < own_steps && count > 0; ++step) {
      if ((passed[step] >> warp.lane() & 1) != 0) {
        next[count_bits(passed[step] & warp.lanes_below())] =
            static_cast<Index>(first + Count{step} * warp_lanes);
      }
      next += count_bits(passed[step]);
    }
    if (tile == size / tile_size && team.lane() == 0) {
      items[before + prefix.total] = static_cast<Index>(size);
      links[tile + 1] = before + prefix.total;
    }
  }
};

/// The numbers below `size` for which test(number) holds. Waits.
template <class Index, class Device, class Test>
Selection<Index> select(const Device& device, const char* label, Count size, const Test& test) {
  using Kernel = Select<Device, Index, Test>;
  const Count tiles = size / Kernel::tile_size + 1;
  Buffer<Index> items(device, size + 1);
  const auto links = zeroed<ChainLink>(device, tiles + 1);
  launch(device, label, tiles, Kernel{size, test, items.data(), links.data()});
  return {std::move(items), static_cast<Count>(read_back(device, links.data() + tiles))};
}

}  // namespace riffle::detail
