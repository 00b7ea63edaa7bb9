// Bins the rows by their number of entries, and cuts the long ones into tasks that fit a warp's scratch.
#pragma once

#include "primitives/for_each.hpp"
#include "spgemm/rows.hpp"
#include "team/scan.hpp"

namespace riffle::detail {

/// The counted rows of a result, or the rows of a mask.
template <class Offset, class Index>
struct RowSizes {
  Count rows;
  const Index* counts;
  const RowMethod* methods;
  PatternRef<Offset, Index> mask;  ///< Used when there are no counts.

  [[nodiscard]] RIFFLE_INLINE Index entries(Count row) const {
    return counts != nullptr ? counts[row] : static_cast<Index>(mask.row_length(row));
  }
  /// The merges write their own values.
  [[nodiscard]] RIFFLE_INLINE bool needs_tasks(Count row) const {
    return counts == nullptr ||
           (methods[row] != RowMethod::short_row && methods[row] != RowMethod::segmented_merge);
  }
};

template <class Device, class Offset, class Index>
struct TallyRows {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  static constexpr int tile_size = Team::lanes * Device::Tuning::scan_items;
  struct Scratch {
    ResultTally parts[Team::warps];
  };

  RowSizes<Offset, Index> sizes;
  ResultTally* tally;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    ResultTally own{};
    const Count end = smaller(sizes.rows, (tile + 1) * tile_size);
    for (Count row = tile * tile_size + team.lane(); row < end; row += Team::lanes) {
      const Index entries = sizes.entries(row);
      const Index to_sum = sizes.needs_tasks(row) ? entries : 0;
      own.nnz += entries;
      own.short_nnz += entries - to_sum;
      own.longest_row = larger<Count>(own.longest_row, entries);
      own.short_tasks += to_sum > 0 && to_sum <= Tuning::short_task ? 1 : 0;
      own.long_tasks += to_sum > Tuning::short_task ? divide_up<Index>(to_sum, Tuning::long_task) : 0;
    }
    const auto warp = team.warp();
    own = {warp_sum(warp, own.nnz), warp_sum(warp, own.short_nnz), warp_max(warp, own.longest_row),
           warp_sum(warp, own.short_tasks), warp_sum(warp, own.long_tasks)};
    if (warp.lane() == 0) scratch.parts[team.warp_index()] = own;
    team.sync();
    if (team.lane() != 0) return;
    for (int other = 1; other < Team::warps; ++other) {
      const ResultTally& part = scratch.parts[other];
      own = {own.nnz + part.nnz, own.short_nnz + part.short_nnz, larger(own.longest_row, part.longest_row),
             own.short_tasks + part.short_tasks, own.long_tasks + part.long_tasks};
    }
    team.atomic_add(&tally->nnz, own.nnz);
    team.atomic_add(&tally->short_nnz, own.short_nnz);
    team.atomic_max(&tally->longest_row, own.longest_row);
    if (own.short_tasks > 0) team.atomic_add(&tally->short_tasks, own.short_tasks);
    if (own.long_tasks > 0) team.atomic_add(&tally->long_tasks, own.long_tasks);
  }
};

/// Fills the list of tasks. The long tasks of slow rows grow from its front and the other long ones
/// from their end, so the slow ones start first. Neighbouring rows stay together.
template <class Device, class Offset, class Index>
struct ListTasks {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  static constexpr int rows_per_lane = Team::lanes == 1 ? 4096 : 1;
  static constexpr int tile_size = Team::lanes * rows_per_lane;
  enum Bin : std::uint8_t { slow_long, other_long, all_short, bins };
  struct Scratch {
    ScanScratch<Team, Count> scans[bins];
    Count places[bins];
  };

  RowSizes<Offset, Index> sizes;
  PatternRef<Offset, Index> a;
  ValueTask<Index>* tasks;
  Count long_tasks;
  Count* made;

  struct Binned {
    int bin;
    Index tasks;
  };

  RIFFLE_INLINE Binned bin_of(Count row) const {
    const Index entries = sizes.needs_tasks(row) ? sizes.entries(row) : 0;
    if (entries <= Tuning::short_task) return {all_short, entries > 0 ? 1 : 0};
    return {a.row_length(row) > Tuning::slow_row ? slow_long : other_long,
            divide_up<Index>(entries, Tuning::long_task)};
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count begin = tile * tile_size + Count{team.lane()} * rows_per_lane;
    const Count end = smaller(sizes.rows, begin + rows_per_lane);
    Count places[bins] = {};
    for (Count row = begin; row < end; ++row) {
      const Binned own = bin_of(row);
      RIFFLE_UNROLL
      for (int bin = 0; bin < bins; ++bin) places[bin] += bin == own.bin ? own.tasks : 0;
    }
    RIFFLE_UNROLL
    for (int bin = 0; bin < bins; ++bin) {
      if (!team.sync_any(places[bin] > 0)) continue;
      const Prefix<Count> prefix = team_prefix(team, scratch.scans[bin], places[bin]);
      if (team.lane() == 0) {
        const Count before = team.atomic_add(made + bin, prefix.total);
        scratch.places[bin] = bin == slow_long    ? before
                              : bin == other_long ? long_tasks - before - prefix.total
                                                  : long_tasks + before;
      }
      team.sync();
      places[bin] = scratch.places[bin] + prefix.before;
    }
    for (Count row = begin; row < end; ++row) {
      const Binned own = bin_of(row);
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
  launch(device, "riffle::spgemm::tally_rows", divide_up<Count>(sizes.rows, Kernel::tile_size),
         Kernel{sizes, &tally->result});
}

template <class Device, class Offset, class Index>
void list_tasks(const Device& device, const RowSizes<Offset, Index>& sizes,
                const PatternRef<Offset, Index>& a, const ResultTally& totals, ProductTally* tally,
                ProductSchedule<Index>& schedule) {
  using Kernel = ListTasks<Device, Offset, Index>;
  schedule.long_tasks = totals.long_tasks;
  schedule.short_tasks = totals.short_tasks;
  schedule.tasks = Buffer<ValueTask<Index>>(device, totals.long_tasks + totals.short_tasks);
  if (schedule.tasks.size() == 0) return;
  launch(device, "riffle::spgemm::list_tasks", divide_up<Count>(sizes.rows, Kernel::tile_size),
         Kernel{sizes, a, schedule.tasks.data(), totals.long_tasks, &tally->tasks_made[0]});
}

}  // namespace riffle::detail
