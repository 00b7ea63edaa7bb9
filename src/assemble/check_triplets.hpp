// Finds the triplets that lie outside the matrix.
#pragma once

#include <riffle/detail/kernels/assemble.hpp>

#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "team/scan.hpp"

namespace riffle::detail {

/// Starts at zero, so the first fault is kept as the greatest distance from the end.
struct TripletReport {
  Count fault_from_end;
  Count skipped;
};

template <class Index>
RIFFLE_INLINE bool is_outside(const Coordinates<Index>& triplets, Index row, Index column) {
  using Unsigned = std::make_unsigned_t<Index>;
  const bool bad_row = static_cast<Unsigned>(row) - triplets.base >= static_cast<Unsigned>(triplets.rows);
  const bool bad_column =
      static_cast<Unsigned>(column) - triplets.base >= static_cast<Unsigned>(triplets.cols);
  return bad_row || bad_column;
}

template <class Index>
RIFFLE_INLINE bool is_skipped(const Coordinates<Index>& triplets, Index row, Index column) {
  return triplets.negative == NegativeIndices::skip && (row | column) < 0;
}

template <class Device, class Index>
struct CheckTriplets {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr bool vectorised = true;
  static constexpr int tile_size = 4 * ForEach<Device, int>::tile_size;

  Coordinates<Index> triplets;
  TripletReport* report;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count begin = tile * tile_size;
    const int size = static_cast<int>(smaller<Count>(tile_size, triplets.size - begin));
    const Index* rows = triplets.row_indices + begin;
    const Index* columns = triplets.column_indices + begin;
    int outside = 0;
    for (int slot = team.lane(); slot < size; slot += Team::lanes) {
      outside += is_outside(triplets, rows[slot], columns[slot]) ? 1 : 0;
    }
    int skipped = 0;
    for (int slot = team.lane(); skipped < outside; slot += Team::lanes) {
      if (is_skipped(triplets, rows[slot], columns[slot])) {
        ++skipped;
      } else if (is_outside(triplets, rows[slot], columns[slot])) {
        team.atomic_max(&report->fault_from_end, triplets.size - begin - slot);
        break;
      }
    }
    skipped = warp_sum(team.warp(), skipped);
    if (skipped > 0 && team.warp().lane() == 0) team.atomic_add(&report->skipped, skipped);
  }
};

/// "assemble: triplet 7 is (2, 9)". Waits.
template <class Device, class Index>
std::string describe_triplet(const Device& device, const Coordinates<Index>& triplets, Count position) {
  return message("assemble: triplet ", position, " is (", read_back(device, triplets.row_indices + position),
                 ", ", read_back(device, triplets.column_indices + position), ")");
}

/// Throws std::invalid_argument for the first triplet that is neither inside nor skipped. Waits.
template <class Device, class Index>
TripletReport check_triplets(const Device& device, const Coordinates<Index>& triplets) {
  using Kernel = CheckTriplets<Device, Index>;
  const auto report = zeroed<TripletReport>(device, 1);
  launch(device, "riffle::check_triplets", divide_up<Count>(triplets.size, Kernel::tile_size),
         Kernel{triplets, report.data()});
  const TripletReport found = read_back(device, report.data());
  if (found.fault_from_end > 0) {
    refuse(describe_triplet(device, triplets, triplets.size - found.fault_from_end), " but the matrix is ",
           triplets.rows, " by ", triplets.cols, ", counted from ", triplets.base);
  }
  return found;
}

}  // namespace riffle::detail
