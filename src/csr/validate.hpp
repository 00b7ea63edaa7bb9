// Checks a pattern in one launch, balanced whatever the row lengths.
//
// No lane needs to know which row an entry is in. Tiles of entries count the places where a column
// does not exceed the one before; tiles of rows count how many of those are the start of a row. The
// rows are sorted and free of duplicates exactly when the two counts agree.
#pragma once

#include <riffle/detail/kernels/validate.hpp>

#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "team/scan.hpp"

namespace riffle::detail {

/// Starts at zero, so the first fault is kept as the greatest distance from the array's end.
struct PatternReport {
  Count bad_offset_from_end;
  Count bad_entry_from_end;
  Count descents_inside_rows;
  Count longest_row;
};

template <class Device, class Offset, class Index>
struct InspectPattern {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr bool vectorised = true;
  static constexpr int tile_size = 4 * ForEach<Device, int>::tile_size;

  PatternRef<Offset, Index> pattern;
  Count row_tiles;
  PatternReport* report;

  RIFFLE_INLINE void inspect_offset(Count row, PatternReport& found) const {
    const Count offset = pattern.offsets[row];
    const Count previous = row == 0 ? pattern.base : pattern.offsets[row - 1];
    const Count last = pattern.nnz + pattern.base;
    if (offset < previous || offset > last || (row == 0 && offset != previous) ||
        (row == pattern.rows && offset != last)) {
      found.bad_offset_from_end = larger(found.bad_offset_from_end, pattern.rows + 1 - row);
    } else if (previous >= pattern.base && offset > previous) {
      found.longest_row = larger(found.longest_row, offset - previous);
      const Count first = previous - pattern.base;
      if (first > 0 && pattern.columns[first] <= pattern.columns[first - 1]) --found.descents_inside_rows;
    }
  }

  RIFFLE_INLINE void inspect_entries(const Team& team, Count begin, PatternReport& found) const {
    const int size = static_cast<int>(smaller<Count>(tile_size, pattern.nnz - begin));
    const Index* columns = pattern.columns + begin;
    const auto outside = [&](Index column) {
      using Unsigned = std::make_unsigned_t<Index>;
      return static_cast<Unsigned>(column) - pattern.base >= static_cast<Unsigned>(pattern.cols);
    };
    int descents = 0;
    int faults = begin == 0 && outside(columns[0]) ? 1 : 0;
    for (int slot = team.lane() + (begin == 0 ? 1 : 0); slot < size; slot += Team::lanes) {
      descents += columns[slot] <= columns[slot - 1] ? 1 : 0;
      faults += outside(columns[slot]) ? 1 : 0;
    }
    found.descents_inside_rows = descents;
    for (int slot = 0; faults > 0 && found.bad_entry_from_end == 0; ++slot) {
      if (outside(columns[slot])) found.bad_entry_from_end = pattern.nnz - begin - slot;
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    PatternReport found{};
    if (tile < row_tiles) {
      const Count end = smaller(pattern.rows + 1, (tile + 1) * tile_size);
      for (Count row = tile * tile_size + team.lane(); row < end; row += Team::lanes)
        inspect_offset(row, found);
    } else {
      inspect_entries(team, (tile - row_tiles) * tile_size, found);
    }
    if (found.bad_offset_from_end > 0)
      team.atomic_max(&report->bad_offset_from_end, found.bad_offset_from_end);
    if (found.bad_entry_from_end > 0) team.atomic_max(&report->bad_entry_from_end, found.bad_entry_from_end);
    const auto warp = team.warp();
    const Count descents = warp_sum(warp, found.descents_inside_rows);
    const Count longest = warp_max(warp, found.longest_row);
    if (warp.lane() != 0) return;
    if (descents != 0) team.atomic_add(&report->descents_inside_rows, descents);
    if (longest > 0 && longest > team.atomic_load(&report->longest_row))
      team.atomic_max(&report->longest_row, longest);
  }
};

template <class Device, class Offset, class Index>
[[noreturn]] void refuse_offset(const Device& device, const PatternRef<Offset, Index>& pattern, Count row) {
  const Count offset = read_back(device, pattern.offsets + row);
  const std::string place = message("csr: row_offsets[", row, "] is ", offset);
  if (row == 0 && offset != pattern.base) refuse(place, " but must be the index base, ", pattern.base);
  if (row > 0) {
    const Count previous = read_back(device, pattern.offsets + row - 1);
    if (offset < previous) refuse(place, " but the offset before it is ", previous);
  }
  refuse(place, " but the ", pattern.nnz, " entries end at ", pattern.nnz + pattern.base);
}

template <class Device, class Offset, class Index>
PatternFacts validate(const Device& device, const PatternRef<Offset, Index>& pattern) {
  using Kernel = InspectPattern<Device, Offset, Index>;
  const Count row_tiles = divide_up<Count>(pattern.rows + 1, Kernel::tile_size);
  const auto report = zeroed<PatternReport>(device, 1);
  launch(device, "riffle::validate", row_tiles + divide_up<Count>(pattern.nnz, Kernel::tile_size),
         Kernel{pattern, row_tiles, report.data()});
  const PatternReport found = read_back(device, report.data());
  if (found.bad_offset_from_end > 0)
    refuse_offset(device, pattern, pattern.rows + 1 - found.bad_offset_from_end);
  if (found.bad_entry_from_end > 0) {
    const Count entry = pattern.nnz - found.bad_entry_from_end;
    refuse("csr: columns[", entry, "] is ", read_back(device, pattern.columns + entry),
           " but the matrix has ", pattern.cols, " columns, counted from ", pattern.base);
  }
  return {found.descents_inside_rows == 0, found.longest_row};
}

}  // namespace riffle::detail
