// What the kernels of a product share: its factors, its tally and its lists of rows.
#pragma once

#include <riffle/detail/kernels/spgemm.hpp>

#include "team/search.hpp"

namespace riffle::detail {

template <class Device>
using SpgemmTuning = typename Device::Tuning::Spgemm;

template <class Device>
inline constexpr bool has_one_lane = TeamOf<Device, 32>::lanes == 1;

/// Each row is counted, and written once the result has been allocated.
enum class Pass : std::uint8_t { count, write };

/// Entries of B, counted from zero.
template <class Offset>
struct Segment {
  Offset begin = 0;
  Offset end = 0;

  [[nodiscard]] RIFFLE_INLINE Offset length() const { return end - begin; }
};

/// Both canonical.
template <class Offset, class Index>
struct Factors {
  PatternRef<Offset, Index> a;
  PatternRef<Offset, Index> b;

  /// The row of B that an entry of A multiplies.
  template <class Team>
  [[nodiscard]] RIFFLE_INLINE Segment<Offset> b_row(const Team& team, Count entry) const {
    const Offset* ends = b.offsets + (team.load(a.columns + entry) - a.base);
    return {team.load(ends) - b.base, team.load(ends + 1) - b.base};
  }

  template <class Team>
  [[nodiscard]] RIFFLE_INLINE Index b_column(const Team& team, Count entry) const {
    return team.load(b.columns + entry) - b.base;
  }

  /// The first entry of the segment whose column is not below `column`.
  template <class Team>
  [[nodiscard]] RIFFLE_INLINE Offset first_from(const Team& team, Segment<Offset> segment,
                                                Index column) const {
    return partition_point(segment.begin, segment.end,
                           [&](Offset at) { return b_column(team, at) < column; });
  }

  /// The part of that row of B in the columns [from, to).
  template <class Team>
  [[nodiscard]] RIFFLE_INLINE Segment<Offset> b_row(const Team& team, Count entry, Index from,
                                                    Index to) const {
    Segment<Offset> segment = b_row(team, entry);
    if (from > 0) segment.begin = first_from(team, segment, from);
    if (to < b.cols) segment.end = first_from(team, segment, to);
    return segment;
  }

  /// A CPU cannot foresee scattered rows of B, so ask for those of the entries soon after this one.
  template <class Team, class... Item>
  RIFFLE_INLINE void prefetch_after(const Team& team, Count entry, const Item*... arrays) const {
    constexpr int lead = 16;
    if (entry + 2 * lead >= a.nnz) return;
    team.prefetch(b.offsets + a.column(entry + 2 * lead));
    const Segment<Offset> next = b_row(team, entry + lead);
    (team.prefetch(arrays + next.begin), ...);
    (team.prefetch(arrays + smaller<Count>(next.begin + Count{8}, b.nnz)), ...);
    (team.prefetch(arrays + next.end), ...);
  }

  /// Whether a row of A, which has entries, spans more than `span` columns.
  [[nodiscard]] RIFFLE_INLINE bool scatters(Offset begin, Offset end, Index span) const {
    return a.columns[end - 1] - a.columns[begin] > span;
  }
};

/// The result's pattern while it is being written.
template <class Offset, class Index>
struct PatternOutput {
  const Offset* offsets;
  Index* columns;
  int base;

  [[nodiscard]] RIFFLE_INLINE Index* row(Count index) const { return columns + (offsets[index] - base); }
};

/// Totals over the counted rows. They start at zero.
struct ResultTally {
  Count nnz;
  Count longest_row;
  Count short_tasks;
  Count long_tasks;
};

/// All that the host learns from the counting pass, in one read-back. It starts at zero.
struct ProductTally {
  Count bitmap_rows;   ///< Rows that the register merge left.
  Count piece_rows;    ///< Of those, the rows that the bitmaps left.
  Count cut_pieces;    ///< Pieces needed by the rows marked many_pieces.
  Count deep_rows;     ///< Rows marked segmented_merge,
  Count deep_entries;  ///< their entries in A,
  Count deep_pieces;   ///< the pieces they need if they cannot be merged,
  Count deep_results;  ///< and their entries in the result if they can.
  Count pieces_made;
  Count tasks_made[3];
  ResultTally result;
};

/// Rows appended on the device, so that the host need not know how many there are.
template <class Index>
struct RowList {
  Index* rows;
  Count* size;

  template <class Team>
  RIFFLE_INLINE void append(const Team& team, Index row) const {
    rows[team.atomic_add(size, 1)] = row;
  }
};

/// Each row's number of entries and its method.
template <class Index>
struct RowStates {
  Index* counts;
  RowMethod* methods;
};

}  // namespace riffle::detail
