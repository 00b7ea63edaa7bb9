// Segmented merge and sort for the caller's own keys, comparators and ways of combining values.
//
// The kernels are compiled into the file that includes this, which must link Riffle::kernels. Keys and
// values are default-constructible and can be copied as bytes. `less` is a strict weak order, callable
// where the kernels run; SortOrder::descending swaps its arguments. All else is as in segmented_merge.hpp.
#pragma once

#include <riffle/backends/cuda/tuning/merge.hpp>
#include <riffle/backends/host/tuning/merge.hpp>
#include <riffle/backends/launches.hpp>
#include <riffle/segmented_merge.hpp>
#include <riffle/segmented_sort.hpp>

#include "merge/compiled.hpp"

namespace riffle {
namespace detail {

RIFFLE_FOR_EACH_DEVICE(RIFFLE_MERGES, extern)
#define RIFFLE_DECLARE(Value) RIFFLE_FOR_EACH_DEVICE(RIFFLE_COMBINING_MERGES, extern, Value)
RIFFLE_FOR_EACH_VALUE_TYPE(RIFFLE_DECLARE)
#undef RIFFLE_DECLARE

template <class OwnKey, class Less>
struct ComparatorOrder {
  using Key = OwnKey;
  using Rank = OwnKey;
  static constexpr bool ranks_are_integers = false;

  Less comparator;
  bool descending;

  [[nodiscard]] static RIFFLE_INLINE Rank rank(const Key& key) { return key; }
  static RIFFLE_INLINE void rank_all(Key* /*keys*/, int /*count*/) {}
  [[nodiscard]] static RIFFLE_INLINE bool is_reversible() { return true; }
  [[nodiscard]] static RIFFLE_INLINE Key key(const Rank& rank) { return rank; }
  [[nodiscard]] RIFFLE_INLINE bool less(const Rank& a, const Rank& b) const {
    return descending ? comparator(b, a) : comparator(a, b);
  }
};

template <class KeyView, class Less>
ComparatorOrder<ElementOf<KeyView>, Less> order_by(const Less& less, const MergeOptions& options) {
  return {less, options.order == SortOrder::descending};
}

}  // namespace detail

/// Merges the runs of each segment.
template <Executor Exec, detail::ArrayView SegmentView, detail::ArrayView RunView, detail::ArrayView KeyView,
          detail::ArrayView KeyOut, class Less>
void segmented_merge_by(const Exec& exec, const SegmentView& segment_offsets, const RunView& run_offsets,
                        const KeyView& keys, const KeyOut& keys_out, const Less& less,
                        const MergeOptions& options = {}) {
  detail::merge_arguments<Exec>("segmented_merge", options, segment_offsets, keys)
      .runs(run_offsets)
      .into(keys_out)
      .merge(exec, detail::order_by<KeyView>(less, options));
}

/// The same, with a value for each key.
template <Executor Exec, detail::ArrayView SegmentView, detail::ArrayView RunView, detail::ArrayView KeyView,
          detail::ArrayView ValueView, detail::ArrayView KeyOut, detail::ArrayView ValueOut, class Less>
void segmented_merge_by(const Exec& exec, const SegmentView& segment_offsets, const RunView& run_offsets,
                        const KeyView& keys, const ValueView& values, const KeyOut& keys_out,
                        const ValueOut& values_out, const Less& less, const MergeOptions& options = {}) {
  detail::merge_arguments<Exec>("segmented_merge", options, segment_offsets, keys)
      .runs(run_offsets)
      .values(values, values_out)
      .into(keys_out)
      .merge(exec, detail::order_by<KeyView>(less, options));
}

/// Merges, and replaces each group of equal keys by its first key and combine(combine(v0, v1), v2)...
template <Executor Exec, detail::ArrayView SegmentView, detail::ArrayView RunView, detail::ArrayView KeyView,
          detail::ArrayView ValueView, detail::ArrayView OffsetOut, detail::ArrayView KeyOut,
          detail::ArrayView ValueOut, class Less, class Combine>
Count segmented_merge_combine_by(const Exec& exec, const SegmentView& segment_offsets,
                                 const RunView& run_offsets, const KeyView& keys, const ValueView& values,
                                 const OffsetOut& offsets_out, const KeyOut& keys_out,
                                 const ValueOut& values_out, const Less& less, const Combine& combine,
                                 const MergeOptions& options = {}) {
  return detail::merge_arguments<Exec>("segmented_merge_combine", options, segment_offsets, keys)
      .runs(run_offsets)
      .values(values, values_out)
      .into(keys_out)
      .template combine<detail::ElementOf<ValueView>>(exec, offsets_out, combine,
                                                      detail::order_by<KeyView>(less, options));
}

/// Sorts each segment.
template <Executor Exec, detail::ArrayView SegmentView, detail::ArrayView KeyView, detail::ArrayView KeyOut,
          class Less>
void segmented_sort_by(const Exec& exec, const SegmentView& segment_offsets, const KeyView& keys,
                       const KeyOut& keys_out, const Less& less, const MergeOptions& options = {}) {
  detail::merge_arguments<Exec>("segmented_sort", options, segment_offsets, keys)
      .into(keys_out)
      .merge(exec, detail::order_by<KeyView>(less, options));
}

/// The same, with a value for each key.
template <Executor Exec, detail::ArrayView SegmentView, detail::ArrayView KeyView,
          detail::ArrayView ValueView, detail::ArrayView KeyOut, detail::ArrayView ValueOut, class Less>
void segmented_sort_by(const Exec& exec, const SegmentView& segment_offsets, const KeyView& keys,
                       const ValueView& values, const KeyOut& keys_out, const ValueOut& values_out,
                       const Less& less, const MergeOptions& options = {}) {
  detail::merge_arguments<Exec>("segmented_sort", options, segment_offsets, keys)
      .values(values, values_out)
      .into(keys_out)
      .merge(exec, detail::order_by<KeyView>(less, options));
}

}  // namespace riffle
