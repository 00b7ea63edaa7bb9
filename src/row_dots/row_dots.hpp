#pragma once

#include "row_dots/all_pairs.hpp"
#include "row_dots/checks.hpp"
#include "row_dots/top_rows.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
void RowDots<Device, Value, Offset, Index>::validate(const Device& device, const Jagged& a) {
  check_jagged(device, a);
}

template <class Device, class Value, class Offset, class Index>
void RowDots<Device, Value, Offset, Index>::of_pairs(const Device& device, const Jagged& a, const Jagged& b,
                                                     const RowPairs& pairs, Similarity similarity,
                                                     Value* dots) {
  if (pairs.count == 0) return;
  check_row_list(device, "a", pairs.a_rows, pairs.count, a.rows);
  check_row_list(device, "b", pairs.b_rows, pairs.count, b.rows);
  const bool one_norm =
      pairs.a_rows.data == nullptr && similarity == Similarity::cosine && may_take_workspace(device);
  const Buffer<Value> norm = row_norms(device, a, pairs.a_row, one_norm ? 1 : 0);
  for_each_warp(device, "riffle::row_dots::pairs", pairs.count,
                PairDot<Value, Offset>{a, b, pairs, similarity, norm.data(), dots},
                b.entries / larger<Count>(b.rows, 1));
}

template <class Device, class Value, class Offset, class Index>
Postings<Value, Index> RowDots<Device, Value, Offset, Index>::invert(const Device& device, const Jagged& b) {
  return invert_rows<Index>(device, b);
}

template <class Device, class Value, class Offset, class Index>
void RowDots<Device, Value, Offset, Index>::of_all(const Device& device, const Jagged& a,
                                                   const Postings<Value, Index>& b, Similarity similarity,
                                                   CsrSink<Value, Offset, Index>& result) {
  multiply_all_pairs(device, a, b, similarity, result);
}

template <class Device, class Value, class Offset, class Index>
void RowDots<Device, Value, Offset, Index>::top(const Device& device, const Jagged& a,
                                                const Postings<Value, Index>& b, Similarity similarity,
                                                const DenseRef<Count>& rows, const DenseRef<Value>& scores) {
  find_top_rows(device, a, b, similarity, rows, scores);
}

}  // namespace riffle::detail
