// The value phase for rows whose pattern is known: a warp sums each task.
#pragma once

#include "spgemm/lane_sums.hpp"
#include "spgemm/warp_sums.hpp"

namespace riffle::detail {

template <class Device, int Capacity, int Rows, Entries entries, class Value, class Offset, class Index>
struct SumTasks {
  using Team = TeamOf<Device, Rows == 1 ? SpgemmTuning<Device>::value_lanes : 32>;
  using Sums =
      std::conditional_t<Team::lanes == 1, LaneSums<Device, Capacity, Rows, entries, Value, Offset, Index>,
                         WarpSums<Device, Capacity, Rows, entries, Value, Offset, Index>>;
  static constexpr bool vectorised = true;
  static constexpr int resident_teams = SpgemmTuning<Device>::resident_value_teams(Capacity);
  struct Scratch {
    typename Sums::Scratch warps[Team::warps];
  };

  ValueJob<Value, Offset, Index> job;
  DenseWindows<Value> windows;
  RowGroups groups;
  const ValueTask<Index>* tasks;
  Count size;
  Count tile_size;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto span = [&](Count item) {
      return span_of<Capacity, entries>(job, tasks[item], Rows == 1 ? 1 : groups.size(tasks[item].row));
    };
    if constexpr (Team::lanes == 1) {
      const Count end = smaller(size, (tile + 1) * tile_size);
      for (Count item = tile * tile_size; item < end; ++item)
        Sums::run(team, scratch.warps[0], job, span(item), windows);
    } else if (const Count item = tile * Team::warps + team.warp_index(); item < size) {
      Sums::run(team.warp(), scratch.warps[team.warp_index()], job, span(item));
    }
  }
};

template <Entries entries, class Device, class Value, class Offset, class Index>
void sum_tasks(const Device& device, const ValueJob<Value, Offset, Index>& job,
               const ProductSchedule<Index>& schedule, const DenseWindows<Value>& windows) {
  using Tuning = SpgemmTuning<Device>;
  const auto run = [&](auto capacity, auto rows, const char* label, Count first, Count size) {
    using Kernel =
        SumTasks<Device, decltype(capacity)::value, decltype(rows)::value, entries, Value, Offset, Index>;
    const Count tile_size =
        has_one_lane<Device> ? size / (Count{256} * device.workers()) + 1 : Kernel::Team::warps;
    launch(device, label, divide_up(size, tile_size),
           Kernel{job, windows, RowGroups(schedule.methods), schedule.tasks.data() + first, size, tile_size});
  };
  if constexpr (entries == Entries::all) {
    run(Constant<Tuning::twin_task>{}, Constant<Tuning::most_twins>{}, "riffle::spgemm::sum_twin_tasks",
        schedule.long_tasks + schedule.short_tasks, schedule.twin_tasks);
  }
  // Short tasks need less scratch, so more of them run at once. That matters only if they are many.
  const bool together = Tuning::short_task == Tuning::long_task ||
                        (schedule.long_tasks > 0 && schedule.short_tasks < Count{256} * device.workers());
  const Count long_tasks = schedule.long_tasks + (together ? schedule.short_tasks : 0);
  run(Constant<Tuning::long_task>{}, Constant<1>{}, "riffle::spgemm::sum_long_tasks", 0, long_tasks);
  if (together) return;
  run(Constant<Tuning::short_task>{}, Constant<1>{}, "riffle::spgemm::sum_short_tasks", long_tasks,
      schedule.short_tasks);
}

}  // namespace riffle::detail
