// The transpose of a matrix whose pattern is symmetric, in one pass: the pattern stays, and entry (i, j)
// fetches the value of (j, i).
#pragma once

#include "transpose/group_by_key.hpp"
#include "transpose/mirror_search.hpp"

namespace riffle::detail {

/// Finds the first row of each tile, and samples whether the searches would fail or scatter.
template <class Device, class Offset, class Index>
struct SurveyMirrors {
  using Team = TeamOf<Device, 64>;
  using Scratch = NoScratch;

  PatternRef<Offset, Index> a;
  Count tiles;
  Count tile_size;
  Index* tile_rows;
  MirrorReport* report;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count own_tile) const {
    if (own_tile == 0) {
      const Count entry = a.nnz * (2 * team.lane() + 1) / (2 * Team::lanes);
      if (!has_mirror(a, entry, RowOffsets<Offset>{a.offsets, a.rows, a.base}.row_of(entry))) {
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
      scattered = is_scattered<Device>(a, entry, row);
    }
    const int count = count_bits(team.warp().ballot(scattered));
    if (count > 0 && team.warp().lane() == 0) team.atomic_add(&report->scattered_samples, count);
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
  Mirrors<Offset, Index> mirrors;

  RIFFLE_INLINE void copy_offsets(const Team& team, Count tile) const {
    const Count end = smaller(a.groups + 1, (tile + 1) * offsets_per_tile);
    RIFFLE_NO_UNROLL
    for (Count row = tile * offsets_per_tile + team.lane(); row < end; row += Team::lanes) {
      team.store_once(out.offsets + row, mirrors.matrix.offsets[row]);
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Index first_row = tile_rows[tile];
    const Index last_row = tile_rows[tile + 1];
    const MirrorReport* report = mirrors.report;
    const bool given_up =
        team.lane() == 0 &&
        MirrorReport{team.atomic_load(&report->unsymmetric), report->scattered_samples, 0}.gives_up(tiles);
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
      columns[step] = present(step) ? team.load(mirrors.columns + entry(step)) : 0;
    copy_offsets(team, tile);
    Index rows[items];
    find_entry_rows(team, scratch.marks, mirrors.matrix, begin, first_row, last_row, rows);

    RowSearch<Offset, Index> searches[items] = {};
    int wanted = 0;
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      if (!present(step)) continue;
      if (out.columns != nullptr) team.store_once(out.columns + entry(step), columns[step]);
      searches[step] = mirrors.start_search(entry(step), rows[step], columns[step] - mirrors.matrix.base);
      ++wanted;
    }
    if (!mirrors.finish_searches(team, searches, rows, wanted)) return;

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

/// Transposes the square, canonical, non-empty `a`, whose entries these are, unless its pattern is
/// unsymmetric or too scattered for this method. Then it returns false and leaves garbage in `out`. Waits.
template <class Device, class Payload, class Offset, class Index>
bool try_mirroring(const Device& device, const PatternRef<Offset, Index>& a,
                   const KeyedEntries<Payload, Offset, Index>& entries,
                   const CsrArrays<Payload, Offset, Index>& out) {
  using Fetch = FetchMirrors<Device, Payload, Offset, Index>;
  using Survey = SurveyMirrors<Device, Offset, Index>;
  const Count tiles = divide_up<Count>(a.nnz, Fetch::tile_size);
  const Buffer<Index> tile_rows(device, tiles + 1);
  const Buffer<MirrorReport> report = zeroed<MirrorReport>(device, 1);
  launch(device, "riffle::survey_mirrors", 1 + divide_up<Count>(tiles + 1, Survey::Team::lanes),
         Survey{a, tiles, Fetch::tile_size, tile_rows.data(), report.data()});
  launch(device, "riffle::fetch_mirrors", tiles,
         Fetch{entries,
               out,
               tiles,
               divide_up(a.rows + 1, tiles),
               tile_rows.data(),
               {{a.offsets, a.rows, a.base}, a.columns, report.data()}});
  return !read_back(device, report.data()).gives_up(tiles);
}

}  // namespace riffle::detail
