// Segmented merge: q sorted runs become p sorted segments.
//
// Run r holds the entries from run_offsets[r] up to run_offsets[r + 1], and segment s holds the runs from
// segment_offsets[s] up to segment_offsets[s + 1]. Runs and segments may be empty. Keys are 32- or 64-bit
// integers or floating-point numbers; values are of any type that can be copied as bytes. Outputs must
// not overlap inputs. Every call takes workspace from the pool and may wait.
#pragma once

#include <riffle/detail/merge_arguments.hpp>

namespace riffle {

/// Merges the runs of each segment, which keeps its place in the array.
template <Executor Exec, detail::ArrayView SegmentView, detail::ArrayView RunView, detail::ArrayView KeyView,
          detail::ArrayView KeyOut>
void segmented_merge(const Exec& exec, const SegmentView& segment_offsets, const RunView& run_offsets,
                     const KeyView& keys, const KeyOut& keys_out, const MergeOptions& options = {}) {
  detail::merge_arguments<Exec>("segmented_merge", options, segment_offsets, keys)
      .runs(run_offsets)
      .into(keys_out)
      .merge(exec);
}

/// The same, with a value for each key. Stable: equal keys keep their order.
template <Executor Exec, detail::ArrayView SegmentView, detail::ArrayView RunView, detail::ArrayView KeyView,
          detail::ArrayView ValueView, detail::ArrayView KeyOut, detail::ArrayView ValueOut>
void segmented_merge(const Exec& exec, const SegmentView& segment_offsets, const RunView& run_offsets,
                     const KeyView& keys, const ValueView& values, const KeyOut& keys_out,
                     const ValueOut& values_out, const MergeOptions& options = {}) {
  detail::merge_arguments<Exec>("segmented_merge", options, segment_offsets, keys)
      .runs(run_offsets)
      .values(values, values_out)
      .into(keys_out)
      .merge(exec);
}

/// Merges, and replaces each group of equal keys in a segment by its first key and the sum of its values,
/// taken left to right from +0. A value with no equals keeps its bits. Writes the p + 1 offsets of the
/// segments' entries, and returns the number of entries. Values are of a compiled matrix value type or
/// 32- or 64-bit signed integers, whose sums wrap.
template <Executor Exec, detail::ArrayView SegmentView, detail::ArrayView RunView, detail::ArrayView KeyView,
          detail::ArrayView ValueView, detail::ArrayView OffsetOut, detail::ArrayView KeyOut,
          detail::ArrayView ValueOut>
Count segmented_merge_combine(const Exec& exec, const SegmentView& segment_offsets,
                              const RunView& run_offsets, const KeyView& keys, const ValueView& values,
                              const OffsetOut& offsets_out, const KeyOut& keys_out,
                              const ValueOut& values_out, const MergeOptions& options = {}) {
  using Value = detail::KernelType<detail::ElementOf<ValueView>>;
  static_assert(detail::can_sum<Value>,
                "add this value type to RIFFLE_TYPES, or use <riffle/custom_merge.hpp>");
  return detail::merge_arguments<Exec>("segmented_merge_combine", options, segment_offsets, keys)
      .runs(run_offsets)
      .values(values, values_out)
      .into(keys_out)
      .template combine<Value>(exec, offsets_out, detail::SumOfEquals{});
}

}  // namespace riffle
