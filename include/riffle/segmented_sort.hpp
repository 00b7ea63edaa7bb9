// Segmented sort. Segment s holds the entries from segment_offsets[s] up to segment_offsets[s + 1]. Types,
// options and workspace are those of segmented merge.
#pragma once

#include <riffle/detail/merge_arguments.hpp>

namespace riffle {

/// Sorts each segment, which keeps its place in the array.
template <Executor Exec, detail::ArrayView SegmentView, detail::ArrayView KeyView, detail::ArrayView KeyOut>
void segmented_sort(const Exec& exec, const SegmentView& segment_offsets, const KeyView& keys,
                    const KeyOut& keys_out, const MergeOptions& options = {}) {
  detail::merge_arguments<Exec>("segmented_sort", options, segment_offsets, keys).into(keys_out).merge(exec);
}

/// The same, with a value for each key. Stable: equal keys keep their order.
template <Executor Exec, detail::ArrayView SegmentView, detail::ArrayView KeyView,
          detail::ArrayView ValueView, detail::ArrayView KeyOut, detail::ArrayView ValueOut>
void segmented_sort(const Exec& exec, const SegmentView& segment_offsets, const KeyView& keys,
                    const ValueView& values, const KeyOut& keys_out, const ValueOut& values_out,
                    const MergeOptions& options = {}) {
  detail::merge_arguments<Exec>("segmented_sort", options, segment_offsets, keys)
      .values(values, values_out)
      .into(keys_out)
      .merge(exec);
}

}  // namespace riffle
