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
  Index row_size;
  int rows;  ///< The task does the same for this many rows, each right after the last in A and the result.

  /// The task for one of those rows alone. One past the last repeats it.
  [[nodiscard]] RIFFLE_INLINE TaskSpan for_row(int row) const {
    row = smaller(row, rows - 1);
    const Offset a_shift = row * (a_end - a_begin);
    return {a_begin + a_shift,
            a_end + a_shift,
            first + Offset{row} * row_size,
            size,
            lowest,
            highest,
            from,
            to,
            row_size,
            1};
  }
};

/// One number for each of the rows that a task serves.
template <class Value, int Rows>
struct RowValues {
  Value of[Rows];

  RIFFLE_INLINE void add_product(const RowValues& weights, Value factor) {
    RIFFLE_UNROLL
    for (int row = 0; row < Rows; ++row) of[row] += weights.of[row] * factor;
  }
};

template <int Rows, class Team, class Value, class Offset, class Index>
RIFFLE_INLINE RowValues<Value, Rows> weights_of(const Team& team, const ValueJob<Value, Offset, Index>& job,
                                                const TaskSpan<Offset, Index>& task, Count entry) {
  RowValues<Value, Rows> weights;
  RIFFLE_UNROLL
  for (int row = 0; row < Rows; ++row)
    weights.of[row] =
        team.load(job.values.a + entry + (row == 0 ? 0 : task.for_row(row).a_begin - task.a_begin));
  return weights;
}

template <int Capacity, Entries entries, class Value, class Offset, class Index>
RIFFLE_INLINE TaskSpan<Offset, Index> span_of(const ValueJob<Value, Offset, Index>& job,
                                              ValueTask<Index> task, int rows) {
  const Offset row_begin = job.c.row_begin(task.row);
  const auto row_size = static_cast<Index>(job.c.row_length(task.row));
  const auto [skipped, size] = part_of<Capacity>(row_size, task.part);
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
          masked || skipped + size < row_size ? highest + 1 : static_cast<Index>(job.c.cols),
          row_size,
          rows};
}

}  // namespace riffle::detail
