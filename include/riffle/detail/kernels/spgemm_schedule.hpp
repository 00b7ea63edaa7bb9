// What the pattern phase of a product leaves for the value phase.
#pragma once

#include <cstdint>
#include <riffle/detail/buffer.hpp>

namespace riffle::detail {

/// How a row of the product is formed.
enum class RowMethod : std::uint8_t {
  one_lane,         ///< By one lane, pattern and values together.
  bitmap,           ///< Its pattern by one warp.
  saved_bitmap,     ///< The same, and counting kept the sorted words.
  one_piece,        ///< Its pattern by one team.
  many_pieces,      ///< Its pattern by many teams, between sampled cuts.
  segmented_merge,  ///< By merging all its products, if the workspace allows; else as many_pieces.
};

/// One of the equal parts of a row's entries, small enough for a warp to sum.
template <class Index>
struct ValueTask {
  Index row;
  Index part;
};

/// The products of the rows that go by segmented merge. A row is a segment, and each of its entries in
/// A is a run of products. Products are numbered as the serial loop meets them.
template <class Offset, class Index>
struct MergedProducts {
  Count rows = 0;
  Count runs = 0;
  Count products = 0;
  Count results = 0;
  Buffer<Index> row_of_segment;
  Buffer<std::int32_t> segment_offsets;
  Buffer<Offset> entry_of_run;
  Buffer<std::int32_t> run_offsets;
  Buffer<std::int32_t> order;         ///< The products by row, then column, then number.
  Buffer<std::int32_t> term_offsets;  ///< Cuts `order` into the entries of the result.
  Buffer<std::int32_t> first_result;  ///< Each segment's first of those entries.
};

template <class Offset, class Index>
struct ProductSchedule {
  Buffer<RowMethod> methods;
  int merge_ways = 0;  ///< Zero if no row goes by register merge.
  /// The long tasks, then the short ones.
  Buffer<ValueTask<Index>> tasks;
  Count long_tasks = 0;
  Count short_tasks = 0;
  MergedProducts<Offset, Index> merged;
};

}  // namespace riffle::detail
