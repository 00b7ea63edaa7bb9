// Visits the entries of chosen rows, in any order, balanced whatever the row lengths.
#pragma once

#include <riffle/detail/csr_ref.hpp>

#include "team/search.hpp"
#include "team/walk_ranges.hpp"

namespace riffle::detail {

/// An entry of a pattern. All three count from zero.
template <class Offset, class Index>
struct Entry {
  Index row;
  Index column;
  Offset position;
};

/// The first tiles take short rows, a warp at a time. In the rest, each warp takes a stretch of entries
/// and visits those of long rows, which can only be the first and the last row that it meets.
template <class Device, class Offset, class Index, class Wanted, class Body>
struct ForEachEntry {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Warp = typename Team::Warp;
  static constexpr int items = 4;
  static constexpr int long_row = Warp::lanes == 1 ? Device::Tuning::array_items : 512;
  static constexpr bool has_sum = !std::is_void_v<std::invoke_result_t<Body, Entry<Offset, Index>>>;
  struct Scratch {
    WalkScratch<Offset> walks[Team::warps];
  };

  PatternRef<Offset, Index> pattern;
  Wanted wanted;
  Body body;
  Count* total;
  Count rows_per_tile;
  Count row_tiles;

  RIFFLE_INLINE void visit(Entry<Offset, Index> entry, Count& sum) const {
    if constexpr (has_sum) {
      sum += body(entry);
    } else {
      body(entry);
    }
  }

  RIFFLE_INLINE void visit_range(const Warp& warp, Index row, Count begin, Count end, Count& sum) const {
    for (Count at = begin + warp.lane(); at < end; at += Warp::lanes) {
      visit({row, pattern.column(at), static_cast<Offset>(at)}, sum);
    }
  }

  [[nodiscard]] RIFFLE_INLINE bool takes_as_short(Count row) const {
    return row < pattern.rows && wanted(static_cast<Index>(row)) && pattern.row_length(row) <= long_row;
  }

  RIFFLE_INLINE void visit_short_rows(const Team& team, Scratch& scratch, Count first, Count& sum) const {
    const Warp warp = team.warp();
    if constexpr (Warp::lanes == 1) {
      for (Count row = first; row < first + rows_per_tile; ++row) {
        if (takes_as_short(row)) visit_range(warp, row, pattern.row_begin(row), pattern.row_end(row), sum);
      }
    } else {
      const Count row = first + team.lane();
      TaggedRange<Offset> range{0, 0, team.lane()};
      if (takes_as_short(row)) range = {pattern.row_begin(row), pattern.row_length(row), team.lane()};
      walk_ranges<items, items>(warp, scratch.walks[team.warp_index()], range, [&](const auto& walked) {
        Index columns[items];
        RIFFLE_UNROLL
        for (int item = 0; item < items; ++item) {
          columns[item] = walked[item].valid ? pattern.column(walked[item].position) : 0;
        }
        RIFFLE_UNROLL
        for (int item = 0; item < items; ++item) {
          const auto its_row = static_cast<Index>(first + walked[item].tag);
          if (walked[item].valid) visit({its_row, columns[item], walked[item].position}, sum);
        }
      });
    }
  }

  RIFFLE_INLINE void visit_long_rows(const Warp& warp, Count begin, Count& sum) const {
    const Count end = smaller(pattern.nnz, begin + long_row);
    RIFFLE_NO_UNROLL
    for (Count probe = begin; probe < end;) {
      const Count row = partition_point(warp, Count{0}, pattern.rows - 1,
                                        [&](Count other) { return pattern.row_end(other) <= probe; });
      const Count row_end = pattern.row_end(row);
      if (pattern.row_length(row) > long_row && wanted(static_cast<Index>(row))) {
        visit_range(warp, row, larger<Count>(begin, pattern.row_begin(row)), smaller(end, row_end), sum);
      }
      probe = larger(row_end, end - 1);
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    Count sum = 0;
    if (tile < row_tiles) {
      visit_short_rows(team, scratch, tile * rows_per_tile, sum);
    } else {
      visit_long_rows(team.warp(), ((tile - row_tiles) * Team::warps + team.warp_index()) * long_row, sum);
    }
    if constexpr (has_sum) {
      sum = warp_sum(team.warp(), sum);
      if (team.warp().lane() == 0 && sum != 0) team.atomic_add(total, sum);
    }
  }
};

struct EveryRow {
  RIFFLE_INLINE bool operator()(Count /*row*/) const { return true; }
};

/// Calls body(entry) for the entries of each row for which wanted(row) holds. If the body returns
/// integers, they are added to `total`.
template <class Device, class Offset, class Index, class Wanted, class Body>
void for_each_entry(const Device& device, const char* label, const PatternRef<Offset, Index>& pattern,
                    const Wanted& wanted, const Body& body, Count* total = nullptr) {
  using Kernel = ForEachEntry<Device, Offset, Index, Wanted, Body>;
  if (pattern.nnz == 0) return;
  const Count rows_per_tile = Kernel::Team::lanes == 1
                                  ? divide_up<Count>(Kernel::long_row, 1 + pattern.nnz / pattern.rows)
                                  : Kernel::Team::lanes;
  const Count row_tiles = divide_up(pattern.rows, rows_per_tile);
  const Count entry_tiles = pattern.facts.longest_row > Kernel::long_row
                                ? divide_up(pattern.nnz, Count{Kernel::long_row} * Kernel::Team::warps)
                                : 0;
  launch(device, label, row_tiles + entry_tiles,
         Kernel{pattern, wanted, body, total, rows_per_tile, row_tiles});
}

}  // namespace riffle::detail
