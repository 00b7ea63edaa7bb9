// Launches a kernel on the emulator: one tile at a time, in shuffled order, on poisoned scratch.
#pragma once

#include <memory>
#include <riffle/backends/kernel.hpp>

#include "emulator/device.hpp"
#include "emulator/team.hpp"

namespace riffle::detail {

template <class Kernel>
void launch(const EmulatedDevice& /*device*/, const char* /*label*/, std::int64_t tiles,
            const Kernel& kernel) {
  using Team = typename Kernel::Team;
  using Scratch = typename Kernel::Scratch;
  static_assert(sizeof(Scratch) + sizeof(double) * (Team::lanes + 2) <= (48 << 10),
                "too large for a GPU's scratch");
  const auto scratch = std::make_unique<Scratch>();
  emulator::for_each_tile(
      tiles, has_ordered_tiles<Kernel> ? emulator::TileOrder::ascending : emulator::TileOrder::shuffled,
      [&](std::int64_t tile) {
        EmulatedDevice::set_bytes(scratch.get(), EmulatedDevice::poison, sizeof(Scratch));
        emulator::run_team(Team::lanes, [&](int) { kernel(Team{}, *scratch, tile); });
      });
}

}  // namespace riffle::detail
