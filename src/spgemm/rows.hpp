// What the kernels of a product share: its factors, its tally and its lists of rows.
#pragma once

#include <riffle/detail/kernels/spgemm.hpp>

#include "primitives/jobs.hpp"
#include "team/search.hpp"

namespace riffle::detail {

template <class Device>
using SpgemmTuning = typename Device::Tuning::Spgemm;

template <int Number>
using Constant = std::integral_constant<int, Number>;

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
  static constexpr int prefetch_lead = 16;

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

  /// Narrows several rows of B to the columns [from, to). The searches go in step, so that their loads
  /// overlap; one that has nothing to learn reads B's first entry, as its neighbours do.
  template <class Team, int Size>
  RIFFLE_INLINE void narrow(const Team& team, Segment<Offset> (&rows)[Size], Index from, Index to) const {
    Offset longest = 0;
    Offset below[Size] = {};
    Offset above[Size] = {};
    RIFFLE_UNROLL
    for (int i = 0; i < Size; ++i) longest = larger(longest, rows[i].length());
    if (longest == 0) return;
    RIFFLE_NO_UNROLL
    for (Offset step = Offset{1} << highest_bit(static_cast<std::make_unsigned_t<Offset>>(longest)); step > 0;
         step >>= 1) {
      Index lows[Size];
      Index highs[Size];
      RIFFLE_UNROLL
      for (int i = 0; i < Size; ++i) {
        const Offset room = rows[i].length() - step;
        const Offset probe = rows[i].begin - 1;
        lows[i] = b_column(team, below[i] <= room ? probe + (below[i] + step) : 0);
        highs[i] = b_column(team, above[i] <= room && above[i] != below[i] ? probe + (above[i] + step) : 0);
      }
      RIFFLE_UNROLL
      for (int i = 0; i < Size; ++i) {
        const Offset room = rows[i].length() - step;
        if (above[i] <= room && (above[i] == below[i] ? lows[i] : highs[i]) < to) above[i] += step;
        if (below[i] <= room && lows[i] < from) below[i] += step;
      }
    }
    RIFFLE_UNROLL
    for (int i = 0; i < Size; ++i) rows[i] = {rows[i].begin + below[i], rows[i].begin + above[i]};
  }

  /// A CPU cannot foresee scattered rows of B, so ask for those of the entries soon after this one.
  template <class Team, class... Item>
  RIFFLE_INLINE void prefetch_after(const Team& team, Count entry, const Item*... arrays) const {
    constexpr int lead = prefetch_lead;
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
  Count short_nnz;  ///< In the rows that need no tasks.
  Count longest_row;
  Count short_tasks;
  Count long_tasks;
  Count twin_tasks;
  Count followers;
};

/// All that the host learns from the counting pass, in one read-back. It starts at zero.
struct ProductTally {
  Count bitmap_rows;   ///< Rows that are not short.
  Count piece_rows;    ///< Of those, the rows that the bitmaps left.
  Count cut_pieces;    ///< Pieces needed by the rows marked many_pieces.
  Count deep_rows;     ///< Rows marked segmented_merge,
  Count deep_entries;  ///< their entries in A,
  Count deep_pieces;   ///< and the pieces they need if they cannot be merged.
  Count pieces_made;
  Count tasks_made[4];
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

RIFFLE_INLINE bool is_follower(RowMethod method) {
  return method == RowMethod::twin || method == RowMethod::slid;
}

/// A group is a row and its followers, which are all twins or all slid.
class RowGroups {
 public:
  RowGroups() = default;
  explicit RowGroups(const Buffer<RowMethod>& methods) : methods_(methods.data()), rows_(methods.size()) {}

  [[nodiscard]] RIFFLE_INLINE bool is_twin(Count row) const {
    return row < rows_ && methods_[row] == RowMethod::twin;
  }

  [[nodiscard]] RIFFLE_INLINE bool follows(Count row) const {
    return row < rows_ && is_follower(methods_[row]);
  }

  [[nodiscard]] RIFFLE_INLINE int size(Count first_row) const {
    int size = 1;
    while (follows(first_row + size)) ++size;
    return size;
  }

  [[nodiscard]] RIFFLE_INLINE Count first_row(Count row) const {
    while (follows(row)) --row;
    return row;
  }

 private:
  const RowMethod* methods_ = nullptr;
  Count rows_ = 0;
};

template <class Index>
struct RowPart {
  Index skipped;
  int size;
};

/// One of the fewest equal parts of a row's entries that have at most Capacity each.
template <int Capacity, class Index>
RIFFLE_INLINE RowPart<Index> part_of(Index entries, Index part) {
  const Index share = entries <= Capacity ? entries : divide_up(entries, divide_up<Index>(entries, Capacity));
  return {part * share, static_cast<int>(smaller(share, entries - part * share))};
}

}  // namespace riffle::detail
