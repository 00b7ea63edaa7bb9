// The dot of one pair of rows, and a row's norm, by a warp.
#pragma once

#include <cmath>
#include <riffle/detail/kernels/row_dots.hpp>
#include <utility>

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

template <class Body>
RIFFLE_HOST_INLINE auto with_key_type(const KeyArray& keys, const Body& body) {
  const auto as = [&]<class Key>(Key /*type*/)
                      RIFFLE_INLINED { return body(static_cast<const Key*>(keys.data)); };
  if (keys.wide) return keys.is_signed ? as(std::int64_t{}) : as(std::uint64_t{});
  return keys.is_signed ? as(std::int32_t{}) : as(std::uint32_t{});
}

/// One lane's merge of two rows, neither empty, whose keys are stored alike.
template <class Key, class Value>
RIFFLE_HOST_INLINE Value dot_by_merge(const Key* a_keys, const Value* a_values, Count a_size,
                                      const Key* b_keys, const Value* b_values, Count b_size) {
  Value sum = 0;
  // The row that ends first is walked, so a search in the other needs no bound.
  if (a_keys[a_size - 1] > b_keys[b_size - 1]) {
    std::swap(a_keys, b_keys);
    std::swap(a_values, b_values);
    std::swap(a_size, b_size);
  }
  if (a_keys[a_size - 1] < b_keys[0]) return sum;
  constexpr int block = 8;
  Count found = 0;
  for (Count entry = 0; entry < a_size; ++entry) {
    const Key key = a_keys[entry];
    if (b_keys[found] < key && b_keys[++found] < key) {
      // Counting the smaller keys of a block has no branch to miss.
      for (int passed = block; passed == block && found + block <= b_size; found += passed) {
        passed = 0;
        for (int i = 0; i < block; ++i) passed += b_keys[found + i] < key ? 1 : 0;
      }
      while (b_keys[found] < key) ++found;
    }
    if (b_keys[found] == key) sum += a_values[entry] * b_values[found];
  }
  return sum;
}

/// Looks up each key of the shorter row in what is left of the longer. One lane merges them instead, unless
/// the longer is much longer.
template <class Warp, class Value, class Offset>
RIFFLE_INLINE Value dot_with_longer(const Warp& warp, const JaggedRef<Value, Offset>& a, Count a_row,
                                    const JaggedRef<Value, Offset>& b, Count b_row) {
  const Count a_begin = a.begin(a_row);
  const Count a_end = a.end(a_row);
  const Count b_end = b.end(b_row);
  Count found = b.begin(b_row);
  if constexpr (Warp::lanes == 1) {
    constexpr int search_above_ratio = 64;
    if (a.keys.base == b.keys.base && b_end - found < search_above_ratio * (a_end - a_begin)) {
      return with_key_type(a.keys, [&]<class Key>(const Key* keys) RIFFLE_INLINED {
        return dot_by_merge(keys + a_begin, a.values + a_begin, a_end - a_begin,
                            static_cast<const Key*>(b.keys.data) + found, b.values + found, b_end - found);
      });
    }
  }
  Value sum = 0;
  for (Count first = a_begin; first < a_end; first += Warp::lanes) {
    const Count entry = smaller(first + warp.lane(), a_end - 1);
    const std::int64_t key = a.keys[entry];
    found = partition_point(found, b_end, [&](Count probe) { return b.keys[probe] < key; });
    const bool shared = first + warp.lane() < a_end && found < b_end && b.keys[found] == key;
    add_in_order(warp, sum, shared, shared ? a.values[entry] * b.values[found] : 0);
  }
  return sum;
}

template <class Value, class Offset>
struct PairDot {
  static constexpr bool vectorised = true;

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
