// Finds entry (j, i) from entry (i, j) of a square matrix with sorted rows. Symmetry is not assumed: a search
// that fails gives the attempt up. If none fails, no two entries share a mirror, so the pattern is symmetric.
#pragma once

#include <riffle/detail/csr_ref.hpp>

#include "primitives/workspace.hpp"
#include "team/entry_rows.hpp"

namespace riffle::detail {

struct MirrorReport {
  int unsymmetric;
  /// Tiles whose first entry has a mirror that no entry near it would bring into the cache.
  int scattered_tiles;

  [[nodiscard]] RIFFLE_INLINE bool gives_up(Count tiles) const {
    return unsymmetric != 0 || scattered_tiles > tiles / 4;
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

/// Finds the first row of each tile, and samples whether the searches would fail or scatter.
template <class Device, class Offset, class Index>
struct SurveyMirrors {
  using Tuning = typename Device::Tuning::Transpose;
  using Team = TeamOf<Device, 64>;
  using Scratch = NoScratch;
  static constexpr Index neighbouring = 8;

  PatternRef<Offset, Index> a;
  Count tiles;
  Count tile_size;
  Index* tile_rows;
  MirrorReport* report;

  [[nodiscard]] RIFFLE_INLINE bool has_mirror(Count entry, Count row) const {
    const Index column = a.column(entry);
    const Offset end = a.row_end(column);
    const Offset mirror =
        partition_point(a.row_begin(column), end, [&](Offset at) { return a.column(at) < row; });
    return mirror < end && a.column(mirror) == row;
  }

  [[nodiscard]] RIFFLE_INLINE bool is_scattered(Count entry, Count row) const {
    const Index column = a.column(entry);
    const Count distance = a.row_begin(column) - entry;
    if (larger(distance, -distance) < Tuning::cached_entries / 2) return false;
    if (entry + 1 < a.row_end(row) && a.column(entry + 1) - column <= neighbouring) return false;
    if (row + 1 == a.rows) return true;
    const Offset end = a.row_end(row + 1);
    const Offset below = partition_point(a.row_begin(row + 1), end,
                                         [&](Offset at) { return column - a.column(at) > neighbouring; });
    return below == end || a.column(below) - column > neighbouring;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count own_tile) const {
    if (own_tile == 0) {
      const Count entry = a.nnz * (2 * team.lane() + 1) / (2 * Team::lanes);
      if (!has_mirror(entry, RowOffsets<Offset>{a.offsets, a.rows, a.base}.row_of(entry))) {
        team.atomic_store(&report->unsymmetric, 1);
      }
      return;
    }
    const Count tile = (own_tile - 1) * Team::lanes + team.lane();
    bool scattered = false;
    if (tile <= tiles) {
      const Count entry = smaller(tile * tile_size, a.nnz - 1);
      const Count row = RowOffsets<Offset>{a.offsets, a.rows, a.base}.row_of(entry);
      tile_rows[tile] = static_cast<Index>(row);
      scattered = a.nnz > Tuning::cached_entries && is_scattered(entry, row);
    }
    const int count = count_bits(team.warp().ballot(scattered));
    if (count > 0 && team.warp().lane() == 0) team.atomic_add(&report->scattered_tiles, count);
  }
};

/// An attempt on a square, canonical matrix with some entries, which starts with a survey of its tiles.
template <class Offset, class Index>
class MirrorAttempt {
 public:
  template <class Device>
  MirrorAttempt(const Device& device, const PatternRef<Offset, Index>& a, Count tile_size)
      : a_(a),
        tiles_(divide_up(a.nnz, tile_size)),
        tile_rows_(device, tiles_ + 1),
        report_(zeroed<MirrorReport>(device, 1)) {
    using Survey = SurveyMirrors<Device, Offset, Index>;
    launch(device, "riffle::survey_mirrors", 1 + divide_up<Count>(tiles_ + 1, Survey::Team::lanes),
           Survey{a, tiles_, tile_size, tile_rows_.data(), report_.data()});
  }

  [[nodiscard]] Count tiles() const { return tiles_; }
  [[nodiscard]] const Index* tile_rows() const { return tile_rows_.data(); }
  [[nodiscard]] Mirrors<Offset, Index> mirrors() const {
    return {{a_.offsets, a_.rows, a_.base}, a_.columns, report_.data()};
  }
  /// Waits.
  template <class Device>
  [[nodiscard]] bool succeeded(const Device& device) const {
    return !read_back(device, report_.data()).gives_up(tiles_);
  }

 private:
  PatternRef<Offset, Index> a_;
  Count tiles_;
  Buffer<Index> tile_rows_;
  Buffer<MirrorReport> report_;
};

}  // namespace riffle::detail
