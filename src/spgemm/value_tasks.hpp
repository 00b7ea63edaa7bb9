// Bins the rows by their number of entries, and cuts the long ones into tasks that fit a warp's scratch.
#pragma once

#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "spgemm/rows.hpp"
#include "team/scan.hpp"

namespace riffle::detail {

/// The long tasks of slow rows come first in the list, so that they do not finish last.
enum TaskBin : std::uint8_t { slow_long_bin, other_long_bin, short_bin, twin_bin, task_bins };

/// The counted rows of a result, or the rows of a mask.
template <class Offset, class Index>
struct RowSizes {
  PatternRef<Offset, Index> a;
  Index* counts;
  const RowMethod* methods;
  RowGroups groups;
  PatternRef<Offset, Index> mask;  ///< Used when there are no counts.

  struct Binned {
    int bin;
    Index tasks;
  };

  [[nodiscard]] RIFFLE_INLINE Index entries(Count row) const {
    return counts != nullptr ? counts[row] : static_cast<Index>(mask.row_length(row));
  }
  [[nodiscard]] RIFFLE_INLINE bool goes_by(Count row, RowMethod method) const {
    return methods != nullptr && methods[row] == method;
  }

  /// Short rows and merged rows write their own values.
  template <class Tuning>
  [[nodiscard]] RIFFLE_INLINE Binned tasks_of(Count row) const {
    if (goes_by(row, RowMethod::short_row) || goes_by(row, RowMethod::segmented_merge) || groups.is_twin(row))
      return {short_bin, 0};
    const Index size = entries(row);
    if (groups.is_twin(row + 1)) return {twin_bin, divide_up<Index>(size, Tuning::twin_task)};
    if (size <= Tuning::short_task) return {short_bin, size > 0 ? 1 : 0};
    return {a.row_length(row) > Tuning::slow_row ? slow_long_bin : other_long_bin,
            divide_up<Index>(size, Tuning::long_task)};
  }
};

RIFFLE_INLINE ResultTally operator+(const ResultTally& a, const ResultTally& b) {
  return {a.nnz + b.nnz,
          a.short_nnz + b.short_nnz,
          larger(a.longest_row, b.longest_row),
          a.short_tasks + b.short_tasks,
          a.long_tasks + b.long_tasks,
          a.twin_tasks + b.twin_tasks,
          a.followers + b.followers};
}

/// Also gives each follower the count of its group's first row.
template <class Device, class Offset, class Index>
struct TallyRows {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  static constexpr int tile_size = Team::lanes * Tuning::tallied_rows_per_lane;
  struct Scratch {
    ResultTally parts[Team::warps];
  };

  RowSizes<Offset, Index> sizes;
  ResultTally* tally;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    ResultTally own{};
    const Count end = smaller(sizes.a.rows, (tile + 1) * tile_size);
    for (Count row = tile * tile_size + team.lane(); row < end; row += Team::lanes) {
      const bool follows = sizes.groups.follows(row);
      if (follows && sizes.counts != nullptr) sizes.counts[row] = sizes.counts[sizes.groups.first_row(row)];
      const Index entries = sizes.entries(row);
      const auto [bin, tasks] = sizes.template tasks_of<Tuning>(row);
      own = own + ResultTally{entries,
                              sizes.goes_by(row, RowMethod::short_row) ? entries : 0,
                              entries,
                              bin == short_bin ? tasks : 0,
                              bin < short_bin ? tasks : 0,
                              bin == twin_bin ? tasks : 0,
                              follows ? 1 : 0};
    }
    const auto warp = team.warp();
    own = {warp_sum(warp, own.nnz),         warp_sum(warp, own.short_nnz),  warp_max(warp, own.longest_row),
           warp_sum(warp, own.short_tasks), warp_sum(warp, own.long_tasks), warp_sum(warp, own.twin_tasks),
           warp_sum(warp, own.followers)};
    if (warp.lane() == 0) scratch.parts[team.warp_index()] = own;
    team.sync();
    if (team.lane() != 0) return;
    for (int other = 1; other < Team::warps; ++other) own = own + scratch.parts[other];
    team.atomic_add(&tally->nnz, own.nnz);
    team.atomic_add(&tally->short_nnz, own.short_nnz);
    team.atomic_max(&tally->longest_row, own.longest_row);
    if (own.short_tasks > 0) team.atomic_add(&tally->short_tasks, own.short_tasks);
    if (own.long_tasks > 0) team.atomic_add(&tally->long_tasks, own.long_tasks);
    if (own.twin_tasks > 0) team.atomic_add(&tally->twin_tasks, own.twin_tasks);
    if (own.followers > 0) team.atomic_add(&tally->followers, own.followers);
  }
};

/// Fills the list of tasks. The two long bins grow towards each other. Neighbouring rows stay together.
template <class Device, class Offset, class Index>
struct ListTasks {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  static constexpr int rows_per_lane = Team::lanes == 1 ? 4096 : 1;
  static constexpr int tile_size = Team::lanes * rows_per_lane;
  static constexpr int bins = task_bins;
  struct Scratch {
    ScanScratch<Team, Count> scans[bins];
    Count places[bins];
  };

  RowSizes<Offset, Index> sizes;
  ValueTask<Index>* tasks;
  Count long_tasks;
  Count short_tasks;
  Count* made;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count begin = tile * tile_size + Count{team.lane()} * rows_per_lane;
    const Count end = smaller(sizes.a.rows, begin + rows_per_lane);
    Count places[bins] = {};
    for (Count row = begin; row < end; ++row) {
      const auto own = sizes.template tasks_of<Tuning>(row);
      RIFFLE_UNROLL
      for (int bin = 0; bin < bins; ++bin) places[bin] += bin == own.bin ? own.tasks : 0;
    }
    RIFFLE_UNROLL
    for (int bin = 0; bin < bins; ++bin) {
      if (!team.sync_any(places[bin] > 0)) continue;
      const Prefix<Count> prefix = team_prefix(team, scratch.scans[bin], places[bin]);
      if (team.lane() == 0) {
        const Count before = team.atomic_add(made + bin, prefix.total);
        scratch.places[bin] = bin == slow_long_bin ? before
                              : bin == other_long_bin
                                  ? long_tasks - before - prefix.total
                                  : long_tasks + before + (bin == twin_bin ? short_tasks : 0);
      }
      team.sync();
      places[bin] = scratch.places[bin] + prefix.before;
    }
    for (Count row = begin; row < end; ++row) {
      const auto own = sizes.template tasks_of<Tuning>(row);
      RIFFLE_UNROLL
      for (int bin = 0; bin < bins; ++bin) {
        if (bin != own.bin) continue;
        for (Index part = 0; part < own.tasks; ++part) tasks[places[bin]++] = {static_cast<Index>(row), part};
      }
    }
  }
};

template <class Device, class Offset, class Index>
void tally_rows(const Device& device, const RowSizes<Offset, Index>& sizes, ProductTally* tally) {
  using Kernel = TallyRows<Device, Offset, Index>;
  launch(device, "riffle::spgemm::tally_rows", divide_up<Count>(sizes.a.rows, Kernel::tile_size),
         Kernel{sizes, &tally->result});
}

template <class Device, class Offset, class Index>
void list_tasks(const Device& device, const RowSizes<Offset, Index>& sizes, const ResultTally& totals,
                ProductTally* tally, ProductSchedule<Index>& schedule) {
  using Kernel = ListTasks<Device, Offset, Index>;
  schedule.long_tasks = totals.long_tasks;
  schedule.short_tasks = totals.short_tasks;
  schedule.twin_tasks = totals.twin_tasks;
  schedule.tasks =
      Buffer<ValueTask<Index>>(device, totals.long_tasks + totals.short_tasks + totals.twin_tasks);
  if (schedule.tasks.size() == 0) return;
  launch(device, "riffle::spgemm::list_tasks", divide_up<Count>(sizes.a.rows, Kernel::tile_size),
         Kernel{sizes, schedule.tasks.data(), totals.long_tasks, totals.short_tasks, &tally->tasks_made[0]});
}

/// Both steps, for a result whose pattern is known. Waits.
template <class Device, class Offset, class Index>
ResultTally list_tasks(const Device& device, const PatternRef<Offset, Index>& a,
                       const PatternRef<Offset, Index>& c, ProductSchedule<Index>& schedule) {
  const auto tally = zeroed<ProductTally>(device, 1);
  const RowSizes<Offset, Index> sizes{a, nullptr, schedule.methods.data(), RowGroups(schedule.methods), c};
  tally_rows(device, sizes, tally.data());
  const ResultTally totals = read_back(device, tally.data()).result;
  list_tasks(device, sizes, totals, tally.data(), schedule);
  return totals;
}

}  // namespace riffle::detail
