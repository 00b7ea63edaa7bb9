// Segments that fit a tile. The array is cut into windows somewhat smaller than a tile, and a team takes
// the segments that start in its window. Only the last of them can be too long to join the others.
#pragma once

#include "merge/long_segments.hpp"
#include "merge/run_pairs.hpp"

namespace riffle::detail {

/// The first segment that starts in a window or after it.
struct WindowStart {
  Count segment;
  Count begin;
  Count previous_begin;
};

/// A segment takes `padding` more room in a window than it has entries: the room that a tile leaves unused
/// after it. Empty segments are thus shared out too.
struct Windows {
  Count count;
  int size;
  int padding;
};

/// A warp finds the start of one window, and lists the tiles of a long segment that ends the one before.
template <class Device, class Order>
struct FindWindows {
  using Team = TeamOf<Device, Device::Tuning::Merge::search_lanes>;
  using Scratch = NoScratch;
  static constexpr int starts_per_tile = Team::lanes == 1 ? 256 : Team::warps;

  Segments segments;
  Windows windows;
  WindowStart* starts;
  LongTile* long_tiles;
  LongWork* long_work;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const auto warp = team.warp();
    const auto window_of_is_below = [&](Count segment, Count window) {
      return segments.begin(segment) + segment * windows.padding < window * windows.size;
    };
    const Count last = smaller(windows.count + 1, (tile + 1) * starts_per_tile);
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
  int padding;
  /// If not zero, the number of windows. Each then has a second team for a last segment that does not fit.
  Count paired_windows;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const bool is_second = paired_windows > 0 && tile >= paired_windows;
    const Count window = is_second ? tile - paired_windows : tile;
    Count segment = starts[window].segment;
    Count begin = starts[window].begin;
    const WindowStart next = starts[window + 1];
    Count end_segment = next.segment - (next.begin - next.previous_begin > Tile::capacity ? 1 : 0);
    if (Team::lanes > 1 && paired_windows > 0) {
      const Batch first = next_batch(segment, begin, end_segment, next);
      if (is_second) {
        segment = first.end_segment;
        begin = first.end;
      } else {
        end_segment = smaller(end_segment, first.end_segment);
      }
    }
    if constexpr (Team::lanes == 1) {
      const RunPairs<Order> pairs(job, segment, end_segment);
      if (pairs.suit()) return pairs.merge();
    }
    RIFFLE_NO_UNROLL
    while (segment < end_segment) {
      const Batch batch = next_batch(segment, begin, end_segment, next);
      if (batch.end > begin) {
        Tile::merge(
            team, scratch, job, static_cast<int>(batch.end - begin), begin, [](int slot) { return slot; },
            static_cast<int>(batch.end_segment - segment),
            [&](int i) { return static_cast<int>(job.segments.begin(segment + i) - begin); }, begin);
      }
      segment = batch.end_segment;
      begin = batch.end;
      if (segment < end_segment) team.sync();
    }
  }

  struct Batch {
    Count end_segment;
    Count end;
  };

  // Many lanes take all that fits. One lane takes a little at a time, so that the CPU fetches the next
  // entries while it sorts these.
  [[nodiscard]] RIFFLE_INLINE Batch next_batch(Count segment, Count begin, Count end_segment,
                                               const WindowStart& next) const {
    if constexpr (Team::lanes == 1) {
      Batch batch{segment + 1, job.segments.begin(segment + 1)};
      for (; batch.end_segment < end_segment; ++batch.end_segment) {
        const Count end = job.segments.begin(batch.end_segment + 1);
        if (end - begin > Tile::Tuning::batch_entries) break;
        batch.end = end;
      }
      return batch;
    } else {
      const bool all_fit = next.begin - begin + (next.segment - segment - 1) * padding <= Tile::capacity;
      return all_fit ? Batch{next.segment, next.begin} : Batch{next.segment - 1, next.previous_begin};
    }
  }
};

/// Both kinds of segment in one GPU launch, so that the windows fill the time that long segments spend
/// waiting.
template <class Device, class Order>
struct MergeAllSegments {
  using Long = MergeLongSegments<Device, Order>;
  using Team = typename Long::Team;
  using Scratch = typename Long::Scratch;
  static constexpr int resident_teams = Long::resident_teams;

  Long long_segments;
  MergeWindows<Device, Order> windows;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    if (tile < long_segments.teams) {
      long_segments(team, scratch, tile);
    } else {
      windows(team, scratch.merge, tile - long_segments.teams);
    }
  }
};

}  // namespace riffle::detail
