// The dot of one pair of rows, and a row's norm, by a warp.
#pragma once

#include <cmath>
#include <riffle/detail/kernels/row_dots.hpp>

#include "team/search.hpp"

namespace riffle::detail {

/// Adds the terms of the lanes that have one, in the order of the lanes. Every lane keeps the sum.
template <class Warp, class Value>
RIFFLE_INLINE void add_in_order(const Warp& warp, Value& sum, bool has_term, Value term) {
  for (std::uint32_t lanes = warp.ballot(has_term); lanes != 0; lanes &= lanes - 1)
    sum += warp.shuffle(term, lowest_bit(lanes));
}

template <class Warp, class Value, class Offset>
RIFFLE_INLINE Value row_norm(const Warp& warp, const JaggedRef<Value, Offset>& a, Count row) {
  Value sum = 0;
  for (Count first = a.begin(row), end = a.end(row); first < end; first += Warp::lanes) {
    const bool inside = first + warp.lane() < end;
    const Value value = inside ? a.values[first + warp.lane()] : 0;
    add_in_order(warp, sum, inside, value * value);
  }
  return std::sqrt(sum);
}

template <class Value>
RIFFLE_INLINE Value cosine(Value dot, Value a_norm, Value b_norm) {
  const Value norms = a_norm * b_norm;
  return norms == 0 ? 0 : dot / norms;
}

/// Looks up each key of the shorter row in what is left of the longer. One lane walks the longer row
/// instead, as a merge, unless it is much longer.
template <class Warp, class Value, class Offset>
RIFFLE_INLINE Value dot_with_longer(const Warp& warp, const JaggedRef<Value, Offset>& a, Count a_row,
                                    const JaggedRef<Value, Offset>& b, Count b_row) {
  constexpr int search_above_ratio = 16;
  const Count a_end = a.end(a_row);
  const Count b_end = b.end(b_row);
  Count found = b.begin(b_row);
  const bool merges = Warp::lanes == 1 && b_end - found < search_above_ratio * (a_end - a.begin(a_row));
  Value sum = 0;
  for (Count first = a.begin(a_row); first < a_end; first += Warp::lanes) {
    const Count entry = smaller(first + warp.lane(), a_end - 1);
    const std::int64_t key = a.keys[entry];
    if (merges) {
      while (found < b_end && b.keys[found] < key) ++found;
    } else {
      found = partition_point(found, b_end, [&](Count probe) { return b.keys[probe] < key; });
    }
    const bool shared = first + warp.lane() < a_end && found < b_end && b.keys[found] == key;
    add_in_order(warp, sum, shared, shared ? a.values[entry] * b.values[found] : 0);
  }
  return sum;
}

template <class Value, class Offset>
struct PairDot {
  JaggedRef<Value, Offset> a;
  JaggedRef<Value, Offset> b;
  RowPairs pairs;
  Similarity similarity;
  const Value* one_norm;  ///< The norm of the one row of a, if all pairs have the same.
  Value* dots;

  template <class Warp>
  RIFFLE_INLINE void operator()(const Warp& warp, Count pair) const {
    const bool listed = pairs.a_rows.data != nullptr;
    const Count a_row = listed ? pairs.a_rows[pair] : pairs.a_row;
    const Count b_row = listed ? pairs.b_rows[pair] : pair;
    Value dot = a.end(a_row) - a.begin(a_row) <= b.end(b_row) - b.begin(b_row)
                    ? dot_with_longer(warp, a, a_row, b, b_row)
                    : dot_with_longer(warp, b, b_row, a, a_row);
    if (similarity == Similarity::cosine) {
      const Value a_norm = one_norm == nullptr ? row_norm(warp, a, a_row) : *one_norm;
      dot = cosine(dot, a_norm, row_norm(warp, b, b_row));
    }
    if (warp.lane() == 0) dots[pair] = dot;
  }
};

template <class Value, class Offset>
struct RowNorm {
  JaggedRef<Value, Offset> a;
  Count first_row;
  Value* norms;

  template <class Warp>
  RIFFLE_INLINE void operator()(const Warp& warp, Count nth) const {
    const Value norm = row_norm(warp, a, first_row + nth);
    if (warp.lane() == 0) norms[nth] = norm;
  }
};

}  // namespace riffle::detail
