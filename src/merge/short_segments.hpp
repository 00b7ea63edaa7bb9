// Segments that fit a tile. The array is cut into windows somewhat smaller than a tile, and a team takes
// the segments that start in its window. Only the last of them can be too long to join the others.
#pragma once

#include "merge/long_segments.hpp"

namespace riffle::detail {

/// The first segment that starts in a window or after it.
struct WindowStart {
  Count segment;
  Count begin;
  Count previous_begin;
};

/// A segment takes a fraction of an entry's room in a window, so that empty ones are shared out too.
inline constexpr int segments_per_entry = 8;

/// A warp finds the start of one window, and lists the tiles of a long segment that ends the one before.
template <class Device, class Order>
struct FindWindows {
  using Team = TeamOf<Device, Device::Tuning::Merge::search_lanes>;
  using Scratch = NoScratch;
  static constexpr int starts_per_tile = Team::lanes == 1 ? 256 : Team::warps;

  Segments segments;
  Count windows;
  int window_size;
  WindowStart* starts;
  LongTile* long_tiles;
  LongWork* long_work;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const auto warp = team.warp();
    const auto window_of_is_below = [&](Count segment, Count window) {
      return segments.begin(segment) + segment / segments_per_entry < window * window_size;
    };
    const Count last = smaller(windows + 1, (tile + 1) * starts_per_tile);
    for (Count window = tile * starts_per_tile + team.warp_index(); window < last; window += Team::warps) {
      const Count first = partition_point(warp, Count{0}, segments.count,
                                          [&](Count segment) { return window_of_is_below(segment, window); });
      const WindowStart start{first, segments.begin(first), segments.begin(larger<Count>(first - 1, 0))};
      if (warp.lane() == 0) starts[window] = start;
      if (start.begin - start.previous_begin > MergeTile<Device, Order>::capacity &&
          !window_of_is_below(first - 1, window - 1)) {
        LongSegments<Device, Order>::list(warp, segments, first - 1, long_tiles, long_work);
      }
    }
  }
};

template <class Device, class Order>
struct MergeWindows {
  using Tile = MergeTile<Device, Order>;
  using Team = typename Tile::Team;
  using Scratch = typename Tile::Scratch;
  static constexpr int resident_teams = Tile::resident_teams;
  static constexpr bool vectorised = true;

  MergeJob<Order> job;
  const WindowStart* starts;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count window) const {
    Count segment = starts[window].segment;
    Count begin = starts[window].begin;
    const WindowStart next = starts[window + 1];
    RIFFLE_NO_UNROLL
    while (begin < next.begin) {
      const bool all_fit = next.begin - begin <= Tile::capacity;
      const Count end = all_fit ? next.begin : next.previous_begin;
      const Count end_segment = all_fit ? next.segment : next.segment - 1;
      if (end == begin) return;  // Only a long segment is left.
      Tile::merge(
          team, scratch, job, static_cast<int>(end - begin), [&](int slot) { return begin + slot; },
          static_cast<int>(end_segment - segment),
          [&](int i) { return static_cast<int>(job.segments.begin(segment + i) - begin); }, begin);
      if (all_fit) return;
      segment = end_segment;
      begin = end;
      team.sync();
    }
  }
};

}  // namespace riffle::detail
