// Finds entry (j, i) from entry (i, j) of a square matrix with sorted rows. Symmetry is not assumed: a search
// that fails gives the attempt up. If none fails, no two entries share a mirror, so the pattern is symmetric.
#pragma once

#include <riffle/detail/csr_ref.hpp>

#include "team/entry_rows.hpp"
#include "tuning/transpose.hpp"

namespace riffle::detail {

struct MirrorReport {
  int unsymmetric;
  int scattered_samples;
  int hubs;  ///< Rows that were too long for one lane to search.

  [[nodiscard]] RIFFLE_INLINE bool gives_up(Count samples) const {
    return unsymmetric != 0 || scattered_samples > samples / 4;
  }
};

/// A search of one sorted row for one column. Columns are distinct, so a probe that misses by d columns
/// is at most d entries away.
template <class Offset, class Index>
struct RowSearch {
  Offset low;
  Offset high;
  Offset probe;

  /// Narrows the range after a miss, to empty if the column is absent. `distance` is wanted minus found.
  RIFFLE_INLINE void narrow(Index distance, bool expects_no_gaps) {
    const Offset missed = probe;
    bool bounded = false;
    if (distance > 0) {
      low = missed + 1;
      bounded = distance <= high - low;
      if (bounded) high = low + static_cast<Offset>(distance);
    } else {
      high = missed;
      bounded = -distance <= high - low;
      if (bounded) low = high + static_cast<Offset>(distance);
    }
    probe = bounded && expects_no_gaps ? missed + static_cast<Offset>(distance) : low + ((high - low) >> 1);
  }
};

template <class Offset, class Index>
struct Mirrors {
  RowOffsets<Offset> matrix;
  const Index* columns;
  MirrorReport* report;

  /// Starts where a stencil has the mirror: as far from the end of its row as the entry is from the start.
  RIFFLE_INLINE RowSearch<Offset, Index> start_search(Offset entry, Index row, Index column) const {
    const Offset low = matrix.begin(column);
    const Offset high = matrix.begin(Count{column} + 1);
    return {low, high, larger(low, high - 1 - (entry - matrix.begin(row)))};
  }

  /// Runs a lane's searches side by side. Each ends with an empty range, and tells whether all succeeded.
  template <class Team, int items>
  RIFFLE_INLINE bool finish_searches(const Team& team, RowSearch<Offset, Index> (&searches)[items],
                                     const Index (&rows)[items], int wanted) const {
    for (bool first = true, searching = true; searching; first = false) {
      Index found[items];
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        if (searches[step].low < searches[step].high) found[step] = team.load(columns + searches[step].probe);
      }
      searching = false;
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        if (searches[step].low >= searches[step].high) continue;
        const Index distance = rows[step] + matrix.base - found[step];
        if (distance == 0) {
          searches[step].high = searches[step].low;
          --wanted;
        } else {
          searches[step].narrow(distance, first);
          searching = true;
        }
      }
    }
    if (wanted != 0 && team.atomic_load(&report->unsymmetric) == 0)
      team.atomic_store(&report->unsymmetric, 1);
    return wanted == 0;
  }
};

template <class Offset, class Index>
RIFFLE_INLINE bool has_mirror(const PatternRef<Offset, Index>& a, Count entry, Count row) {
  const Index column = a.column(entry);
  const Offset end = a.row_end(column);
  const Offset mirror =
      partition_point(a.row_begin(column), end, [&](Offset at) { return a.column(at) < row; });
  return mirror < end && a.column(mirror) == row;
}

/// Whether no entry near this one would bring its mirror into the cache.
template <class Device, class Offset, class Index>
RIFFLE_INLINE bool is_scattered(const PatternRef<Offset, Index>& a, Count entry, Count row) {
  constexpr Count cached_entries = Device::Tuning::Transpose::cached_entries;
  constexpr Index neighbouring = 8;
  if (a.nnz <= cached_entries) return false;
  const Index column = a.column(entry);
  const Count distance = a.row_begin(column) - entry;
  if (larger(distance, -distance) < cached_entries / 2) return false;
  if (entry + 1 < a.row_end(row) && a.column(entry + 1) - column <= neighbouring) return false;
  if (row + 1 == a.rows) return true;
  const Offset end = a.row_end(row + 1);
  const Offset below = partition_point(a.row_begin(row + 1), end,
                                       [&](Offset at) { return column - a.column(at) > neighbouring; });
  return below == end || a.column(below) - column > neighbouring;
}

}  // namespace riffle::detail
