// All pairs as a sparse product. The inner index of a key is the place of its first posting, so no array is
// sized by the keys' range; keys that b lacks go to one more, empty, row.
#pragma once

#include <riffle/detail/kernels/spgemm.hpp>

#include "primitives/for_each_entry.hpp"
#include "row_dots/postings.hpp"

namespace riffle::detail {

/// Passes a result on, and remembers where it went.
template <class Value, class Offset, class Index>
class WatchedSink final : public CsrSink<Value, Offset, Index> {
 public:
  explicit WatchedSink(CsrSink<Value, Offset, Index>& target) : target_(&target) {}

  [[nodiscard]] bool takes_upper_bound() const override { return target_->takes_upper_bound(); }
  [[nodiscard]] const CsrArrays<Value, Offset, Index>& arrays() const { return arrays_; }

 private:
  CsrArrays<Value, Offset, Index> provide(const char* operation) override {
    return arrays_ = target_->allocate(operation, this->shape());
  }

  CsrSink<Value, Offset, Index>* target_;
  CsrArrays<Value, Offset, Index> arrays_{};
};

template <class Value>
struct DivideByNorms {
  const Value* a_norms;
  const Value* b_norms;
  Value* dots;

  template <class Offset, class Index>
  RIFFLE_INLINE void operator()(Entry<Offset, Index> entry) const {
    dots[entry.position] = cosine(dots[entry.position], a_norms[entry.row], b_norms[entry.column]);
  }
};

template <class Device, class Value, class Offset, class Index>
void multiply_all_pairs(const Device& device, const JaggedRef<Value, Offset>& a,
                        const Postings<Value, Index>& b, Similarity similarity,
                        CsrSink<Value, Offset, Index>& result) {
  const SortedKeys sorted(b);
  const KeyArray keys = b.keys;
  const Count postings = b.rows.size();
  const Count inner = postings + 1;
  check_fits<Offset, Index>("row_dots", {inner, inner, postings, 0});
  const Buffer<Index> a_columns(device, a.entries);
  const Buffer<Offset> b_offsets(device, inner + 1);
  const Buffer<Value> a_norms = row_norms(device, a, 0, similarity == Similarity::cosine ? a.rows : 0);
  Index* columns = a_columns.data();
  Offset* offsets = b_offsets.data();
  for_each(
      device, "riffle::row_dots::number_keys", a.entries, RIFFLE_LAMBDA(Count entry) {
        const SortedKeys::Span found = sorted.postings_of(a.keys[entry]);
        columns[entry] = static_cast<Index>((found.begin < found.end ? found.begin : postings) + a.base);
      });
  for_each(
      device, "riffle::row_dots::key_offsets", inner + 1, RIFFLE_LAMBDA(Count at) {
        const bool repeats = at > 0 && at < postings && keys[at] == keys[at - 1];
        offsets[at] = static_cast<Offset>(repeats ? sorted.postings_of(keys[at]).end : smaller(at, postings));
      });

  const Product<Offset, Index> product{
      "row_dots",
      {a.rows, inner, a.entries, a.offsets, columns, a.base, {false, a.entries}},
      {inner, b.collection_rows, postings, offsets, b.rows.data(), 0, {true, b.collection_rows}},
      nullptr,
      {}};
  WatchedSink<Value, Offset, Index> watched(result);
  spgemm(device, product, a.values, static_cast<const Value*>(b.values.data()), Value{1}, watched);
  const CsrShape& shape = watched.shape();
  result.shrink(shape.nnz);
  if (similarity == Similarity::dot) return;
  const auto& c = watched.arrays();
  for_each_entry(device, "riffle::row_dots::cosines",
                 PatternRef<Offset, Index>{shape.rows, shape.cols, shape.nnz, c.offsets, c.columns,
                                           shape.base, shape.facts()},
                 EveryRow{}, DivideByNorms<Value>{a_norms.data(), b.norms.data(), c.values});
}

}  // namespace riffle::detail
