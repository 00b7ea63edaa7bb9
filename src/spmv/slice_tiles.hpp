// How teams of one lane share a matrix in slices.
#pragma once

#include <utility>

#include "spmv/long_rows.hpp"
#include "spmv/slice_format.hpp"
#include "team/arrival.hpp"

namespace riffle::detail {

template <class Format, class Offset>
struct SliceTiles {
  Format slices;
  Count count;
  bool are_cached;  ///< Whether each core's cache holds its share of the slices.
  Count first_run;
  LongRowsRef<Offset, typename Format::Index> long_rows;
  Count* arrived;  ///< Resting counters of the slots summed so far, for each window of runs.

  [[nodiscard]] RIFFLE_INLINE std::pair<Count, Count> slices_of(Count tile) const {
    return {slices.first_of_tile(tile, count), slices.first_of_tile(tile + 1, count)};
  }

  /// Follows the summing of some slices, since a second launch would cost too much. The rows that end in one
  /// window of runs go to the last tile to sum a part of their windows, as finish(row, first run, end run).
  template <class Team, class Finish>
  RIFFLE_INLINE void finish_long_rows(const Team& team, Count first_slice, Count end_slice,
                                      const Finish& finish) const {
    const Count begin = larger<Count>(first_slice * Format::height - first_run, 0);
    const Count end = end_slice * Format::height - first_run;
    if (begin >= end) return;
    const Offset* first_runs = long_rows.first_runs;
    const auto window_start = [](Count run) { return run / window_pieces * window_pieces; };
    Count place = partition_point(Count{0}, long_rows.count,
                                  [&](Count row) { return first_runs[row + 1] <= window_start(begin); });
    while (place < long_rows.count && window_start(first_runs[place]) < end) {
      const Count from = window_start(first_runs[place]);
      const Count to = window_start(first_runs[place + 1] - 1) + window_pieces;
      const bool is_last = arrives_last(team, arrived + to / window_pieces - 1,
                                        smaller(end, to) - larger(begin, from), to - from);
      for (; place < long_rows.count && first_runs[place + 1] <= to; ++place) {
        if (is_last) finish(long_rows.rows[place], first_runs[place], first_runs[place + 1]);
      }
    }
  }
};

/// Prefetches the slices ahead at the pace at which one is used, unless the caches hold them.
template <class Format>
class SlicePrefetcher {
 public:
  template <class Tiles>
  RIFFLE_INLINE SlicePrefetcher(const Tiles& tiles, SliceHeader header, int lead_bytes)
      : ahead_(tiles.slices.bytes + header.start() + lead_bytes),
        pace_(tiles.are_cached ? 0 : Format::size_of(header) / larger(header.steps(), 1)) {}

  template <class Team>
  RIFFLE_INLINE void step(const Team& team) {
    if (pace_ == 0) return;
    for (unsigned at = 0; at <= Format::height * sizeof(typename Format::Value); at += 64)
      team.prefetch(ahead_ + at);
    ahead_ += pace_;
  }

 private:
  const std::byte* ahead_;
  int pace_;
};

}  // namespace riffle::detail
