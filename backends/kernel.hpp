// What `launch(device, label, tiles, kernel)` asks of a kernel, on every backend.
//
//   using Team = TeamOf<Device, 128>;     the lanes that run one tile together
//   struct Scratch { ... };               their shared memory, uninitialised (or NoScratch)
//   void operator()(const Team&, Scratch&, Count tile) const;
//
// Optional `static constexpr` members:
//   int resident_teams    GPU: limits registers so that this many teams fit one multiprocessor.
//   bool ordered_tiles    Tiles start in order, so a tile may wait for an earlier one.
//   bool vectorised       CPU: also compile for wider vector units, and choose at run time.
//   bool wide             CPU: compile for vectors of 64 bytes alone; the driver checks that they exist.
#pragma once

namespace riffle::detail {

template <class Device, int Lanes>
using TeamOf = typename Device::template Team<Lanes>;

template <class Device>
inline constexpr bool has_one_lane = TeamOf<Device, 32>::lanes == 1;

struct NoScratch {};

template <class Kernel>
constexpr bool has_ordered_tiles = requires { requires Kernel::ordered_tiles; };

template <class Kernel>
constexpr bool is_vectorised = requires { requires Kernel::vectorised; };

template <class Kernel>
constexpr bool is_wide = requires { requires Kernel::wide; };

template <class Kernel>
constexpr int resident_teams_of() {
  if constexpr (requires { Kernel::resident_teams; }) {
    return Kernel::resident_teams;
  } else {
    return 0;
  }
}

}  // namespace riffle::detail
