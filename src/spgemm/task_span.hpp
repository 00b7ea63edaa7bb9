// What a value task reads and writes.
#pragma once

#include "spgemm/rows.hpp"

namespace riffle::detail {

/// Whether the result has a place for every product, or only for those under a mask.
enum class Entries : std::uint8_t { all, masked };

template <class Value, class Offset, class Index>
struct ValueJob {
  Factors<Offset, Index> factors;
  PatternRef<Offset, Index> c;
  ProductValues<Value> values;
};

template <class Offset, class Index>
struct TaskSpan {
  Offset a_begin;
  Offset a_end;
  Offset first;  ///< The task's entries of the result.
  int size;
  Index lowest;  ///< Their first and last columns.
  Index highest;
  Index from;  ///< The rows of B are narrowed to [from, to); wider where that is known to change nothing.
  Index to;
};

template <int Capacity, Entries entries, class Value, class Offset, class Index>
RIFFLE_INLINE TaskSpan<Offset, Index> span_of(const ValueJob<Value, Offset, Index>& job,
                                              ValueTask<Index> task) {
  const Offset row_begin = job.c.row_begin(task.row);
  const auto row_size = static_cast<Index>(job.c.row_length(task.row));
  const Index share =
      row_size <= Capacity ? row_size : divide_up(row_size, divide_up<Index>(row_size, Capacity));
  const Index skipped = task.part * share;
  const int size = static_cast<int>(smaller(share, row_size - skipped));
  const Offset first = row_begin + skipped;
  const Index lowest = job.c.column(first);
  const Index highest = job.c.column(first + size - 1);
  constexpr bool masked = entries == Entries::masked;
  return {job.factors.a.row_begin(task.row),
          job.factors.a.row_end(task.row),
          first,
          size,
          lowest,
          highest,
          masked || skipped > 0 ? lowest : 0,
          masked || skipped + size < row_size ? highest + 1 : static_cast<Index>(job.c.cols)};
}

}  // namespace riffle::detail
