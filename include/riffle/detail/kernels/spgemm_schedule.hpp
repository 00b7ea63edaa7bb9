// What the pattern phase of a product leaves for the value phase.
#pragma once

#include <cstdint>
#include <riffle/detail/buffer.hpp>

namespace riffle::detail {

/// How a row of the product is formed.
enum class RowMethod : std::uint8_t {
  short_row,        ///< By one lane or one warp, pattern and values together.
  bitmap,           ///< Its pattern by one warp.
  saved_bitmap,     ///< The same, and counting kept the sorted words.
  one_piece,        ///< Its pattern by one team.
  many_pieces,      ///< Its pattern by many teams, between sampled cuts.
  segmented_merge,  ///< By merging all its products, if the workspace allows; else as many_pieces.
  twin,             ///< Its pattern is that of the row before, whose tasks sum it too.
  slid,             ///< Its pattern is that of the row before, one column on.
  written,          ///< A short row that is already in the result.
};

/// What takes the rows marked short_row.
enum class ShortRows : std::uint8_t {
  none,
  few_ways,   ///< A lane, by a narrow register merge.
  many_ways,  ///< A lane, by a wide one.
  sorted,     ///< A warp, by sorting the products.
};

/// One of the equal parts of a row's entries, small enough for a warp to sum.
template <class Index>
struct ValueTask {
  Index row;
  Index part;
};

/// One product, as the places of its two factors in A's and B's values.
struct alignas(8) Term {
  /// Set in `marked_a` for the first term of an entry of the result.
  static constexpr std::uint32_t opening = 1U << 31;

  std::uint32_t marked_a;
  std::uint32_t b;

  [[nodiscard]] RIFFLE_INLINE std::uint32_t a() const { return marked_a & ~opening; }
  [[nodiscard]] RIFFLE_INLINE bool opens() const { return marked_a >= opening; }
};

/// The terms of some entries of the result, entry after entry and in the order of their additions.
struct TermLists {
  Count size = 0;
  Buffer<Term> terms;                   ///< Padded with terms that open.
  Buffer<std::int32_t> entries_before;  ///< For each tile of terms, and for the end.
};

/// The rows that go by segmented merge.
template <class Index>
struct MergedRows {
  Buffer<Index> rows;
  Buffer<std::int32_t> entries_before;  ///< For each of them, and for the end.
  TermLists lists;
};

template <class Index>
struct ProductSchedule {
  Buffer<RowMethod> methods;
  ShortRows short_rows = ShortRows::none;
  Count mean_short_row = 0;  ///< In entries of the result.
  /// The long tasks, the short ones, then those for groups of twins.
  Buffer<ValueTask<Index>> tasks;
  Count long_tasks = 0;
  Count short_tasks = 0;
  Count twin_tasks = 0;
  MergedRows<Index> merged;
};

}  // namespace riffle::detail
