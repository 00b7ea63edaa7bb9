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

struct LongWork {
  Count tiles;
  Count passes;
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

  /// A pass reads what the one before wrote, and a segment's last pass writes the output.
  struct Pass {
    MergeJob<Order> job;
    typename Order::Key* spare_keys;
    void* spare_values;
    const LongTile* tiles;
    Count tile_count;
    Count* cuts;  ///< Where each tile starts in each run.
    int number;

    [[nodiscard]] RIFFLE_INLINE MergeJob<Order> job_for(const LongTile& tile) const {
      MergeJob<Order> own = job;
      const bool writes_output = (tile.passes - number) % 2 == 1;
      if (number > 0) {
        own.keys = writes_output ? spare_keys : job.keys_out;
        own.payload.from = writes_output ? spare_values : job.payload.to;
      }
      if (!writes_output) {
        own.keys_out = spare_keys;
        own.payload.to = spare_values;
      }
      return own;
    }
  };

  struct FindCuts {
    using Team = TeamOf<Device, Device::Tuning::Merge::search_lanes>;
    using Scratch = NoScratch;
    static constexpr int held = ways / Team::Warp::lanes;

    Pass pass;

    RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count team_index) const {
      const auto warp = team.warp();
      const Count tile = team_index * Team::warps + team.warp_index();
      if (tile >= pass.tile_count || pass.number >= pass.tiles[tile].passes) return;
      const Group group(pass.tiles[tile], pass.number);
      const MergeJob<Order> job = pass.job_for(group.tile);
      MultiwayCut<typename Team::Warp, held> cut;
      RIFFLE_UNROLL
      for (int i = 0; i < held; ++i) {
        cut.low[i] = group.run_begin(job.segments, warp.lane() * held + i);
        cut.high[i] = group.run_begin(job.segments, warp.lane() * held + i + 1);
      }
      cut.find(
          warp, job.order, [&](Count position) { return job.order.rank(job.keys[position]); },
          group.outputs_before_tile(), slack);
      RIFFLE_UNROLL
      for (int i = 0; i < held; ++i) pass.cuts[tile * ways + warp.lane() * held + i] = cut.low[i];
    }
  };

  struct MergeSlices {
    using Tile = MergeTile<Device, Order>;
    using Team = typename Tile::Team;
    static constexpr int resident_teams = Tile::resident_teams;
    static constexpr bool vectorised = true;
    static constexpr int held = ways / Team::Warp::lanes;
    struct Scratch {
      typename Tile::Scratch merge;
      Count shifts[ways];  // From a slot of a slice to its position.
      int slice_starts[ways + 1];
      std::uint8_t slices[Tile::capacity];
      Count out;
    };

    Pass pass;

    RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
      if (pass.number >= pass.tiles[tile].passes) return;
      if (team.warp_index() == 0) lay_out_slices(team.warp(), scratch, tile);
      team.sync();
      for (int slice = team.warp_index(); slice < ways; slice += Team::warps) {
        const int end = scratch.slice_starts[slice + 1];
        for (int slot = scratch.slice_starts[slice] + team.warp().lane(); slot < end;
             slot += Team::Warp::lanes) {
          scratch.slices[slot] = static_cast<std::uint8_t>(slice);
        }
      }
      team.sync();
      Tile::merge(
          team, scratch.merge, pass.job_for(pass.tiles[tile]), scratch.slice_starts[ways], 0,
          [&](int slot) { return scratch.shifts[scratch.slices[slot]] + slot; }, 1, [](int) { return 0; },
          scratch.out);
    }

    RIFFLE_INLINE void lay_out_slices(const typename Team::Warp& warp, Scratch& scratch, Count tile) const {
      const Group group(pass.tiles[tile], pass.number);
      const Count* cuts = pass.cuts + tile * ways;
      Count begins[held];
      int sizes[held];
      int own_size = 0;
      Count earlier = 0;
      RIFFLE_UNROLL
      for (int i = 0; i < held; ++i) {
        const int run = warp.lane() * held + i;
        const Count end =
            group.ends_with_tile() ? group.run_begin(pass.job.segments, run + 1) : cuts[ways + run];
        begins[i] = cuts[run];
        sizes[i] = static_cast<int>(end - begins[i]);
        own_size += sizes[i];
        earlier += begins[i] - group.run_begin(pass.job.segments, run);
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
};

}  // namespace riffle::detail
