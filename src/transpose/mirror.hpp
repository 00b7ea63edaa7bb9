// The transpose of a matrix whose pattern is symmetric, in one pass: the pattern stays, and entry (i, j)
// fetches the value of (j, i). Symmetry is not assumed: a search that fails gives the attempt up.
#pragma once

#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "transpose/group_by_key.hpp"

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

template <class Device, class Payload, class Offset, class Index>
struct FetchMirrors {
  using Tuning = typename Device::Tuning::Transpose;
  using Team = TeamOf<Device, Tuning::mirror_lanes>;
  static constexpr int resident_teams = Tuning::mirror_teams;
  static constexpr int items = Tuning::mirror_items;
  static constexpr int tile_size = Team::lanes * items;
  struct Scratch {
    Index marks[tile_size];
  };

  KeyedEntries<Payload, Offset, Index> a;
  CsrArrays<Payload, Offset, Index> out;
  Count tiles;
  Count offsets_per_tile;
  const Index* tile_rows;
  MirrorReport* report;

  RIFFLE_INLINE void copy_offsets(const Team& team, Count tile) const {
    const Count end = smaller(a.groups + 1, (tile + 1) * offsets_per_tile);
    RIFFLE_NO_UNROLL
    for (Count row = tile * offsets_per_tile + team.lane(); row < end; row += Team::lanes) {
      team.store_once(out.offsets + row, a.tag_rows.offsets[row]);
    }
  }

  /// Starts where a stencil has the mirror: as far from the end of its row as the entry is from the start.
  RIFFLE_INLINE RowSearch<Offset, Index> start_search(Offset entry, Index row, Index column) const {
    const Offset low = a.tag_rows.begin(column);
    const Offset high = a.tag_rows.begin(Count{column} + 1);
    return {low, high, larger(low, high - 1 - (entry - a.tag_rows.begin(row)))};
  }

  /// Runs a lane's searches side by side. Each ends with an empty range, and tells whether all succeeded.
  RIFFLE_INLINE bool finish_searches(const Team& team, RowSearch<Offset, Index> (&searches)[items],
                                     const Index (&rows)[items], int wanted) const {
    for (bool first = true, searching = true; searching; first = false) {
      Index found[items];
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        if (searches[step].low < searches[step].high) found[step] = team.load(a.keys + searches[step].probe);
      }
      searching = false;
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        if (searches[step].low >= searches[step].high) continue;
        const Index distance = rows[step] + a.base - found[step];
        if (distance == 0) {
          searches[step].high = searches[step].low;
          --wanted;
        } else {
          searches[step].narrow(distance, first);
          searching = true;
        }
      }
    }
    return wanted == 0;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Index first_row = tile_rows[tile];
    const Index last_row = tile_rows[tile + 1];
    const bool given_up =
        team.lane() == 0 &&
        MirrorReport{team.atomic_load(&report->unsymmetric), report->scattered_tiles}.gives_up(tiles);
    if (team.sync_any(given_up)) return;

    const Count begin = tile * tile_size;
    const int size = static_cast<int>(smaller<Count>(tile_size, a.size - begin));
    const auto present = [&](int step) { return warp_striped_slot<items>(team, step) < size; };
    const auto entry = [&](int step) {
      return static_cast<Offset>(begin + warp_striped_slot<items>(team, step));
    };
    Index columns[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step)
      columns[step] = present(step) ? team.load(a.keys + entry(step)) : 0;
    copy_offsets(team, tile);
    Index rows[items];
    find_entry_rows(team, scratch.marks, a.tag_rows, begin, first_row, last_row, rows);

    RowSearch<Offset, Index> searches[items] = {};
    int wanted = 0;
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      if (!present(step)) continue;
      searches[step] = start_search(entry(step), rows[step], columns[step] - a.base);
      ++wanted;
    }
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      if (present(step)) team.store_once(out.columns + entry(step), columns[step]);
    }
    if (!finish_searches(team, searches, rows, wanted)) {
      if (team.atomic_load(&report->unsymmetric) == 0) team.atomic_store(&report->unsymmetric, 1);
      return;
    }

    if (out.values != nullptr) {
      Payload payloads[items];
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) payloads[step] = a.payload(searches[step].probe);
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        if (present(step)) team.store_once(out.values + entry(step), payloads[step]);
      }
    }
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

/// Transposes the square, canonical, non-empty `a`, whose entries these are, unless its pattern is
/// unsymmetric or too scattered for this method. Then it returns false and leaves garbage in `out`. Waits.
template <class Device, class Payload, class Offset, class Index>
bool try_mirroring(const Device& device, const PatternRef<Offset, Index>& a,
                   const KeyedEntries<Payload, Offset, Index>& entries,
                   const CsrArrays<Payload, Offset, Index>& out) {
  using Survey = SurveyMirrors<Device, Offset, Index>;
  using Fetch = FetchMirrors<Device, Payload, Offset, Index>;
  const Count tiles = divide_up<Count>(a.nnz, Fetch::tile_size);
  const Buffer<Index> tile_rows(device, tiles + 1);
  const auto report = zeroed<MirrorReport>(device, 1);
  launch(device, "riffle::survey_mirrors", 1 + divide_up<Count>(tiles + 1, Survey::Team::lanes),
         Survey{a, tiles, Fetch::tile_size, tile_rows.data(), report.data()});
  launch(device, "riffle::fetch_mirrors", tiles,
         Fetch{entries, out, tiles, divide_up(a.rows + 1, tiles), tile_rows.data(), report.data()});
  return !read_back(device, report.data()).gives_up(tiles);
}

}  // namespace riffle::detail
