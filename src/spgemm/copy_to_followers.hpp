// Gives followers their columns, from those of their group's first row. That row's value tasks divide the
// work.
#pragma once

#include "spgemm/rows.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
struct CopyToFollowers {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::follower_lanes>;
  using Warp = typename Team::Warp;
  using Scratch = NoScratch;

  const ValueTask<Index>* tasks;
  Count size;
  int tasks_per_warp;
  RowGroups groups;
  PatternOutput<Offset, Index> output;

  RIFFLE_INLINE void copy(const Warp& warp, ValueTask<Index> task) const {
    Index* row = output.row(task.row);
    const auto length = static_cast<Index>(output.row(task.row + 1) - row);
    const bool twins = groups.is_twin(task.row + 1);
    const auto [skipped, entries] =
        twins ? part_of<Tuning::twin_task>(length, task.part) : part_of<Tuning::long_task>(length, task.part);
    const int rows = groups.size(task.row);
    for (int follower = 1; follower < rows; ++follower) {
      const Index* __restrict from = row + skipped;
      Index* __restrict to = row + Count{follower} * length + skipped;
      const int shift = twins ? 0 : follower;
      for (int item = warp.lane(); item < entries; item += Warp::lanes) to[item] = from[item] + shift;
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Warp warp = team.warp();
    const Count first = (tile * Team::warps + team.warp_index()) * tasks_per_warp;
    const Count end = smaller(size, first + tasks_per_warp);
    for (Count item = first + warp.lane(); item - warp.lane() < end; item += Warp::lanes) {
      const ValueTask<Index> task = tasks[smaller(item, end - 1)];
      const bool leads = item < end && !groups.follows(task.row) && groups.follows(task.row + 1);
      for (std::uint32_t owners = warp.ballot(leads); owners != 0; owners &= owners - 1)
        copy(warp, warp.shuffle(task, lowest_bit(owners)));
    }
  }
};

template <class Device, class Offset, class Index>
void copy_to_followers(const Device& device, const ProductSchedule<Index>& schedule,
                       const PatternOutput<Offset, Index>& output) {
  using Kernel = CopyToFollowers<Device, Offset, Index>;
  const Count size = schedule.tasks.size();
  const auto tasks_per_warp =
      static_cast<int>(smaller<Count>(size / (Count{256} * device.workers()) + 1, 16));
  launch(device, "riffle::spgemm::copy_to_followers",
         divide_up<Count>(size, tasks_per_warp * Kernel::Team::warps),
         Kernel{schedule.tasks.data(), size, tasks_per_warp, RowGroups(schedule.methods), output});
}

}  // namespace riffle::detail
