// Neighbouring rows of A with one pattern, as finite elements with several unknowns a node have them, give
// rows of the result with one pattern too. The first of such a group finds the pattern and sums for all.
#pragma once

#include "spgemm/rows.hpp"

namespace riffle::detail {

/// Marks as `twin` the rows, among those not yet counted, that repeat the one before.
template <class Device, class Offset, class Index>
struct MarkTwins {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::twin_lanes>;
  using Warp = typename Team::Warp;
  static constexpr int tile_size = Tuning::twin_tile;
  struct Scratch {
    bool repeats[tile_size];
  };

  PatternRef<Offset, Index> a;
  RowStates<Index> states;

  [[nodiscard]] RIFFLE_INLINE bool may_repeat(Count row) const {
    const Offset length = a.row_length(row);
    if (states.counts[row] >= 0 || length != a.row_length(row - 1) || length > Tuning::deep_row) return false;
    const Index* last = a.columns + a.row_end(row) - 1;
    return last[0] == last[-length];
  }

  [[nodiscard]] RIFFLE_INLINE bool repeats(const Warp& warp, Count row) const {
    const Offset length = a.row_length(row);
    const Index* own = a.columns + a.row_begin(row);
    Index difference = 0;
    for (Offset at = warp.lane(); at < length; at += Warp::lanes) difference |= own[at] ^ own[at - length];
    return warp.ballot(difference != 0) == 0;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count first = tile * tile_size;
    const int size = static_cast<int>(smaller<Count>(tile_size, a.rows - first));
    bool any = false;
    for (int item = team.lane(); item < size; item += Team::lanes)
      any |= scratch.repeats[item] = item > 0 && may_repeat(first + item);
    if (!team.sync_any(any)) return;
    const Warp warp = team.warp();
    for (int item = team.warp_index(); item < size; item += Team::warps) {
      if (!scratch.repeats[item]) continue;
      const bool equal = repeats(warp, first + item);
      warp.sync();
      if (warp.lane() == 0) scratch.repeats[item] = equal;
    }
    team.sync();
    for (int item = team.lane(); item < size; item += Team::lanes) {
      if (!scratch.repeats[item] || (item > 0 && scratch.repeats[item - 1])) continue;
      for (int place = 1; item + place <= size && scratch.repeats[item + place - 1]; ++place) {
        if (place % Tuning::most_twins != 0) states.methods[first + item + place - 1] = RowMethod::twin;
      }
    }
  }
};

template <class Device, class Offset, class Index>
void mark_twins(const Device& device, const PatternRef<Offset, Index>& a, const RowStates<Index>& states) {
  using Kernel = MarkTwins<Device, Offset, Index>;
  launch(device, "riffle::spgemm::mark_twins", divide_up<Count>(a.rows, Kernel::tile_size),
         Kernel{a, states});
}

/// Copies the columns of each task of a group's first row to the group's other rows.
template <class Device, class Offset, class Index>
struct CopyTwinColumns {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::twin_lanes>;
  using Scratch = NoScratch;
  static constexpr int tile_size = Team::lanes == 1 ? 16 : Team::warps;

  const ValueTask<Index>* tasks;
  Count size;
  RowGroups groups;
  PatternOutput<Offset, Index> output;

  RIFFLE_INLINE void copy(const typename Team::Warp& warp, ValueTask<Index> task) const {
    Index* row = output.row(task.row);
    const auto length = static_cast<Index>(output.row(task.row + 1) - row);
    const auto [skipped, entries] = part_of<Tuning::twin_task>(length, task.part);
    const int twins = groups.size(task.row);
    for (int twin = 1; twin < twins; ++twin) {
      const Index* __restrict from = row + skipped;
      Index* __restrict to = row + Count{twin} * length + skipped;
      for (int item = warp.lane(); item < entries; item += Team::Warp::lanes) to[item] = from[item];
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count end = smaller(size, (tile + 1) * tile_size);
    for (Count item = tile * tile_size + team.warp_index(); item < end; item += Team::warps)
      copy(team.warp(), tasks[item]);
  }
};

template <class Device, class Offset, class Index>
void copy_twin_columns(const Device& device, const ProductSchedule<Index>& schedule,
                       const PatternOutput<Offset, Index>& output) {
  using Kernel = CopyTwinColumns<Device, Offset, Index>;
  launch(device, "riffle::spgemm::copy_twin_columns",
         divide_up<Count>(schedule.twin_tasks, Kernel::tile_size),
         Kernel{schedule.first_twin_task(), schedule.twin_tasks, RowGroups(schedule.methods), output});
}

}  // namespace riffle::detail
