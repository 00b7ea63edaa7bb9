// Segments that are longer than a tile. A pass merges groups of up to `ways` runs: splitters cut a group's
// output into tiles, and each tile merges one slice of every run. A segment with few runs takes one pass.
// One with more is first sorted in tile-sized pieces, which are then its runs.
#pragma once

#include "merge/tile.hpp"
#include "team/multiway_cut.hpp"

namespace riffle::detail {

struct LongTile {
  Count begin;  ///< Of the segment.
  Count end;
  Count first_run;
  Count index;  ///< Of the tile in its segment.
  int runs;     ///< Zero if the segment is sorted in pieces.
  int passes;
};

/// Starts at zero.
struct LongWork {
  Count tiles;
  Count passes;
  Count tasks_drawn;
  Count tasks_done;
};

template <class Device, class Order>
struct LongSegments {
  static constexpr int ways = Device::Tuning::Merge::ways;
  /// A cut may fall short by this much, so tiles are planned that much below their capacity.
  static constexpr int slack = MergeTile<Device, Order>::capacity / 8;
  static constexpr int tile_size = MergeTile<Device, Order>::capacity - slack;

  /// Every long segment has more entries than a tile.
  static Count most_tiles(Count entries) { return 2 * (entries / tile_size); }

  template <class Warp>
  static RIFFLE_INLINE void list(const Warp& warp, const Segments& segments, Count segment, LongTile* tiles,
                                 LongWork* work) {
    LongTile tile{segments.begin(segment), segments.begin(segment + 1), segments.offsets[segment], 0, 0, 1};
    const Count count = divide_up<Count>(tile.end - tile.begin, tile_size);
    const Count runs = segments.offsets[segment + 1] - tile.first_run;
    if (runs <= ways) {
      tile.runs = static_cast<int>(runs);
    } else {
      for (Count merged = 1; merged < count; merged *= ways) ++tile.passes;
    }
    Count first = 0;
    if (warp.lane() == 0) {
      first = warp.atomic_add(&work->tiles, count);
      warp.atomic_max(&work->passes, tile.passes);
    }
    first = warp.shuffle(first, 0);
    for (Count i = warp.lane(); i < count; i += Warp::lanes) {
      tile.index = i;
      tiles[first + i] = tile;
    }
  }

  /// The runs from which one tile draws in one pass.
  struct Group {
    LongTile tile;
    Count begin;
    Count end;
    Count run_size;

    RIFFLE_INLINE Group(const LongTile& of, int pass)
        : tile(of), begin(of.begin), end(of.end), run_size(tile_size) {
      if (tile.runs > 0) return;
      const int tiles_bits = pass * highest_bit(static_cast<unsigned>(ways));
      if (pass > 0) run_size = (Count{tile_size} << tiles_bits) / ways;
      begin += (tile.index >> tiles_bits << tiles_bits) * tile_size;
      end = smaller(end, begin + (Count{tile_size} << tiles_bits));
    }

    [[nodiscard]] RIFFLE_INLINE Count run_begin(const Segments& segments, int run) const {
      return tile.runs > 0 ? segments.run_begin(tile.first_run + smaller(run, tile.runs))
                           : smaller(end, begin + run * run_size);
    }
    [[nodiscard]] RIFFLE_INLINE Count outputs_before_tile() const {
      return tile.begin + tile.index * tile_size - begin;
    }
    [[nodiscard]] RIFFLE_INLINE bool ends_with_tile() const {
      return begin + outputs_before_tile() + tile_size >= end;
    }
  };
};

/// All the passes in one launch, so that the host need not learn whether there are any. Teams draw tasks in
/// order: a pass's cuts, its tiles, then the next pass's. A task waits for the stages before its own, whose
/// tasks have all been drawn by running teams.
template <class Device, class Order>
struct MergeLongSegments {
  using Long = LongSegments<Device, Order>;
  using Group = typename Long::Group;
  using Tile = MergeTile<Device, Order>;
  using Team = typename Tile::Team;
  static constexpr int resident_teams = Tile::resident_teams;
  static constexpr bool vectorised = true;
  static constexpr int ways = Long::ways;
  static constexpr int held = ways / Team::Warp::lanes;

  using Cut = MultiwayCut<typename Team::Warp, held>;

  struct Task {
    Count index;  // In its stage.
    int pass;     // Negative when none are left.
    bool finds_cuts;
    bool is_awaited;
  };
  struct Scratch {
    union {
      typename Tile::Scratch merge;
      typename Cut::template Pivots<Team> pivots;
    };
    Count shifts[ways];  // From a slot of a slice to its position.
    int slice_starts[ways + 1];
    std::uint8_t slices[Tile::capacity];
    Count out;
    Task task;
  };

  MergeJob<Order> job;
  typename Order::Key* spare_keys;
  void* spare_values;
  const LongTile* tiles;
  Count* cuts;  ///< Where each tile starts in each run.
  LongWork* work;
  Count teams;

  /// A cut takes a whole team if there are teams enough, and otherwise a warp.
  [[nodiscard]] RIFFLE_INLINE bool teams_cut() const { return Team::warps > 1 && work->tiles <= 2 * teams; }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count team_index) const {
    if (team_index >= work->tiles) return;
    if (team.lane() == 0) scratch.task.is_awaited = false;
    RIFFLE_NO_UNROLL
    while (true) {
      if (team.lane() == 0) scratch.task = next_task(team, scratch.task.is_awaited);
      team.sync();
      const Task task = scratch.task;
      if (task.pass < 0) return;
      const Count tile =
          task.finds_cuts && !teams_cut() ? task.index * Team::warps + team.warp_index() : task.index;
      if (tile < work->tiles && task.pass < tiles[tile].passes) {
        if (task.finds_cuts) {
          find_cut(team, scratch, tile, task.pass);
        } else {
          merge_slices(team, scratch, tile, task.pass);
        }
      }
      team.sync();
    }
  }

  [[nodiscard]] RIFFLE_INLINE Task next_task(const Team& team, bool last_is_awaited) const {
    if (last_is_awaited) {
      team.memory_fence();
      team.atomic_add(&work->tasks_done, 1);
    }
    const Count cut_tasks = teams_cut() ? work->tiles : divide_up<Count>(work->tiles, Team::warps);
    const Count pass_tasks = cut_tasks + work->tiles;
    const Count ticket = team.atomic_add(&work->tasks_drawn, 1);
    Task task{ticket, 0, false, false};
    for (; task.index >= pass_tasks; task.index -= pass_tasks) ++task.pass;
    if (task.pass >= work->passes) return {0, -1, false, false};
    task.finds_cuts = task.index < cut_tasks;
    task.is_awaited = task.finds_cuts || task.pass + 1 < work->passes;
    if (!task.finds_cuts) task.index -= cut_tasks;
    while (team.atomic_load(&work->tasks_done) < ticket - task.index) team.pause();
    team.memory_fence();
    return task;
  }

  /// A pass reads what the one before wrote, and a segment's last pass writes the output.
  [[nodiscard]] RIFFLE_INLINE MergeJob<Order> job_for(Count tile, int pass) const {
    MergeJob<Order> own = job;
    const bool writes_output = (tiles[tile].passes - pass) % 2 == 1;
    if (pass > 0) {
      own.keys = writes_output ? spare_keys : job.keys_out;
      own.payload.from = writes_output ? spare_values : job.payload.to;
    }
    if (!writes_output) {
      own.keys_out = spare_keys;
      own.payload.to = spare_values;
    }
    return own;
  }

  RIFFLE_INLINE void find_cut(const Team& team, Scratch& scratch, Count tile, int pass) const {
    const auto warp = team.warp();
    const Group group(tiles[tile], pass);
    const auto* keys = job_for(tile, pass).keys;
    Cut cut;
    RIFFLE_UNROLL
    for (int i = 0; i < held; ++i) {
      cut.low[i] = group.run_begin(job.segments, warp.lane() * held + i);
      cut.high[i] = group.run_begin(job.segments, warp.lane() * held + i + 1);
    }
    const auto rank_at = [&](Count position) { return job.order.rank(keys[position]); };
    if (teams_cut()) {
      cut.find_together(team, scratch.pivots, job.order, rank_at, group.outputs_before_tile(), Long::slack);
      if (team.warp_index() > 0) return;
    } else {
      cut.find(warp, job.order, rank_at, group.outputs_before_tile(), Long::slack);
    }
    RIFFLE_UNROLL
    for (int i = 0; i < held; ++i) cuts[tile * ways + warp.lane() * held + i] = cut.low[i];
  }

  RIFFLE_INLINE void merge_slices(const Team& team, Scratch& scratch, Count tile, int pass) const {
    if (team.warp_index() == 0) lay_out_slices(team.warp(), scratch, tile, pass);
    team.sync();
    for (int slice = team.warp_index(); slice < ways; slice += Team::warps) {
      const int end = scratch.slice_starts[slice + 1];
      RIFFLE_NO_UNROLL
      for (int slot = scratch.slice_starts[slice] + team.warp().lane(); slot < end;
           slot += Team::Warp::lanes) {
        scratch.slices[slot] = static_cast<std::uint8_t>(slice);
      }
    }
    team.sync();
    Tile::merge(
        team, scratch.merge, job_for(tile, pass), scratch.slice_starts[ways], 0,
        [&](int slot) { return scratch.shifts[scratch.slices[slot]] + slot; }, 1, [](int) { return 0; },
        scratch.out);
  }

  RIFFLE_INLINE void lay_out_slices(const typename Team::Warp& warp, Scratch& scratch, Count tile,
                                    int pass) const {
    const Group group(tiles[tile], pass);
    const Count* own_cuts = cuts + tile * ways;
    Count begins[held];
    int sizes[held];
    int own_size = 0;
    Count earlier = 0;
    RIFFLE_UNROLL
    for (int i = 0; i < held; ++i) {
      const int run = warp.lane() * held + i;
      const Count end =
          group.ends_with_tile() ? group.run_begin(job.segments, run + 1) : own_cuts[ways + run];
      begins[i] = own_cuts[run];
      sizes[i] = static_cast<int>(end - begins[i]);
      own_size += sizes[i];
      earlier += begins[i] - group.run_begin(job.segments, run);
    }
    int slot = warp_prefix(warp, own_size).before;
    RIFFLE_UNROLL
    for (int i = 0; i < held; ++i) {
      scratch.shifts[warp.lane() * held + i] = begins[i] - slot;
      slot += sizes[i];
      scratch.slice_starts[warp.lane() * held + i + 1] = slot;
    }
    earlier = warp_sum(warp, earlier);
    if (warp.lane() == 0) {
      scratch.slice_starts[0] = 0;
      scratch.out = group.begin + earlier;
    }
  }
};

}  // namespace riffle::detail
