// Exclusive prefix sums of whole arrays of counts, in one pass.
#pragma once

#include "primitives/workspace.hpp"
#include "team/chained_scan.hpp"

namespace riffle::detail {

template <class Device>
inline constexpr int scan_tile_size =
    TeamOf<Device, Device::Tuning::array_lanes>::lanes * Device::Tuning::scan_items;

template <class Device, class Sum, class Read, class Write>
struct ExclusiveScan {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  static constexpr bool ordered_tiles = true;
  // Odd on a GPU, so that lanes reading their own runs hit different banks.
  static constexpr int items = Device::Tuning::scan_items;
  static constexpr int tile_size = scan_tile_size<Device>;
  struct Scratch {
    Sum sums[tile_size];
    ScanScratch<Team, Sum> scan;
    Count before;
  };

  Count size;
  Read read;
  Write write;
  ChainLink* links;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count begin = tile * tile_size;
    const int outputs = static_cast<int>(smaller<Count>(tile_size, size + 1 - begin));
    const int steps = Team::lanes == 1 ? outputs : items;
    RIFFLE_UNROLL
    for (int step = 0; step < steps; ++step) {
      const int slot = step * Team::lanes + team.lane();
      scratch.sums[slot] = begin + slot < size ? static_cast<Sum>(read(begin + slot)) : 0;
    }
    team.sync();

    Sum* own = scratch.sums + team.lane() * items;
    Sum own_total = 0;
    for (int step = 0; step < steps; ++step) own_total += own[step];
    const Prefix<Sum> prefix = team_prefix(team, scratch.scan, own_total);
    const Count before =
        links == nullptr ? 0 : sum_of_earlier_tiles(team, scratch.before, links, tile, prefix.total);
    Sum running = static_cast<Sum>(before) + prefix.before;
    for (int step = 0; step < steps; ++step) {
      const Sum count = own[step];
      own[step] = running;
      running += count;
    }
    team.sync();

    for (int slot = team.lane(); slot < outputs; slot += Team::lanes) write(begin + slot, scratch.sums[slot]);
  }
};

/// The links of a scan, taken apart from the scan so that a driver can allocate before it writes.
template <class Device>
class ScanWorkspace {
 public:
  ScanWorkspace(const Device& device, Count size)
      : links_(device, size < scan_tile_size<Device> ? 0 : size / scan_tile_size<Device> + 1) {}

  /// Calls write(i, read(0) + ... + read(i - 1)) for each i up to and including `size`, so the last call
  /// has the total. The counts are not negative and their total fits Sum. write(i) may overwrite what
  /// read(i) reads.
  template <class Sum, class Read, class Write>
  void scan(const Device& device, const char* label, Count size, const Read& read, const Write& write) const {
    zero(device, links_.data(), links_.size());
    launch(device, label, size / scan_tile_size<Device> + 1,
           ExclusiveScan<Device, Sum, Read, Write>{size, read, write, links_.data()});
  }

 private:
  Buffer<ChainLink> links_;
};

template <class Sum, class Device, class Read, class Write>
void exclusive_scan(const Device& device, const char* label, Count size, const Read& read,
                    const Write& write) {
  ScanWorkspace<Device>(device, size).template scan<Sum>(device, label, size, read, write);
}

template <class T>
struct ReadArray {
  const T* items;
  RIFFLE_INLINE T operator()(Count i) const { return items[i]; }
};

template <class Offset>
struct WriteOffsets {
  Offset* offsets;
  int base;
  RIFFLE_INLINE void operator()(Count i, Offset sum) const { offsets[i] = sum + base; }
};

/// Turns `size` counts into size + 1 offsets that start at `base`. The two arrays may be the same.
template <class Device, class T, class Offset>
void counts_to_offsets(const Device& device, const T* counts, Count size, Offset* offsets, int base = 0) {
  exclusive_scan<Offset>(device, "riffle::scan", size, ReadArray<T>{counts},
                         WriteOffsets<Offset>{offsets, base});
}

}  // namespace riffle::detail
