// The neighbouring elements of a dense row that one lane of a GPU moves in a single access.
#pragma once

#include "team/arithmetic.hpp"

namespace riffle::detail {

inline constexpr int chunk_bytes = 16;

template <class Value>
struct alignas(chunk_bytes) Chunk {
  static constexpr int size = chunk_bytes / sizeof(Value);

  Value elements[size];

  /// Whether all rows of a dense matrix consist of whole, aligned chunks.
  template <class Dense>
  static bool tiles_rows_of(const Dense& matrix) {
    return matrix.rows_aligned_to(chunk_bytes) && matrix.cols % size == 0;
  }

  /// The first `count` elements, at least one. If that is too few, the last is repeated.
  template <class Team>
  static RIFFLE_INLINE Chunk gather(const Team& team, const Value* from, Count stride, Count count) {
    Chunk chunk;
    RIFFLE_UNROLL
    for (int i = 0; i < size; ++i)
      chunk.elements[i] = team.load(from + smaller<Count>(i, count - 1) * stride);
    return chunk;
  }

  RIFFLE_INLINE void operator+=(const Chunk& other) {
    RIFFLE_UNROLL
    for (int i = 0; i < size; ++i) elements[i] += other.elements[i];
  }
};

}  // namespace riffle::detail
