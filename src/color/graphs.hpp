// The two ways in which a pattern says which vertices must differ.
#pragma once

#include <riffle/detail/csr_ref.hpp>

#include "team/search.hpp"

namespace riffle::detail {

/// The place of the first column of a canonical row that is not below `column`.
template <class Offset, class Index>
RIFFLE_INLINE Offset find_column(const PatternRef<Offset, Index>& pattern, Count row, Count column) {
  return partition_point(pattern.row_begin(row), pattern.row_end(row),
                         [&](Offset entry) { return pattern.column(entry) < column; });
}

template <class Offset, class Index>
RIFFLE_INLINE bool has_entry(const PatternRef<Offset, Index>& pattern, Count row, Count column) {
  const Offset entry = find_column(pattern, row, column);
  return entry < pattern.row_end(row) && pattern.column(entry) == column;
}

/// Row v of a symmetric pattern lists the neighbours of v. It may also list v, and ghosts.
template <class OffsetType, class IndexType>
struct Adjacency {
  using Offset = OffsetType;
  using Index = IndexType;
  static constexpr bool has_nets = false;

  PatternRef<Offset, Index> rows;

  [[nodiscard]] RIFFLE_INLINE Index size() const { return static_cast<Index>(rows.rows); }
  /// How many entries a walk over the neighbours reads.
  [[nodiscard]] RIFFLE_INLINE Count reach(Index vertex) const { return rows.row_length(vertex); }
  [[nodiscard]] Count longest_reach() const { return rows.facts.longest_row; }
  [[nodiscard]] Count total_reach() const { return rows.nnz; }

  /// Needs canonical rows, as does the degree.
  [[nodiscard]] RIFFLE_INLINE Offset ghosts_begin(Index vertex) const {
    return rows.cols > rows.rows ? find_column(rows, vertex, rows.rows) : rows.row_end(vertex);
  }

  /// The number of neighbours.
  [[nodiscard]] RIFFLE_INLINE Count degree(Index vertex) const {
    return ghosts_begin(vertex) - rows.row_begin(vertex) - (has_entry(rows, vertex, vertex) ? 1 : 0);
  }
};

/// Row v lists the nets of v, and all the members of a net must differ. A net is a row of the matrix in
/// a column coloring, and a vertex with its neighbours at distance 2. Both patterns are canonical.
template <class OffsetType, class IndexType>
struct Nets {
  using Offset = OffsetType;
  using Index = IndexType;
  static constexpr bool has_nets = true;

  PatternRef<Offset, Index> rows;
  PatternRef<Offset, Index> members;
  const Count* reaches = nullptr;  ///< For each vertex, the sum of its nets' sizes.
  Count longest = 0;
  Count total = 0;

  [[nodiscard]] RIFFLE_INLINE Index size() const { return static_cast<Index>(rows.rows); }
  [[nodiscard]] RIFFLE_INLINE Count reach(Index vertex) const { return reaches[vertex]; }
  [[nodiscard]] Count longest_reach() const { return longest; }
  [[nodiscard]] Count total_reach() const { return total; }

  /// The number of neighbours, each counted once for each net that it shares with the vertex.
  [[nodiscard]] RIFFLE_INLINE Count degree(Index vertex) const {
    return reaches[vertex] - rows.row_length(vertex);
  }
};

}  // namespace riffle::detail
