// Segmented merge and sort.
#include <riffle/segmented_merge.hpp>
#include <riffle/segmented_sort.hpp>

#include "context.hpp"

namespace riffle::detail::c {
namespace {

/// A whole call of work(call, offset type, key type, options).
template <class Work>
riffle_status on_segments(const char* operation, const riffle_context* context,
                          const riffle_array& segment_offsets, const riffle_array& keys,
                          const riffle_merge_options* options, const Work& work) {
  return on_backend(operation, context, [&](const auto& call) {
    const auto given = or_zeros(options);
    const MergeOptions chosen{.order = given.descending != 0 ? SortOrder::descending : SortOrder::ascending,
                              .check = given.skip_checks != 0 ? SegmentCheck::skip : SegmentCheck::full,
                              .base = call.base(given.base)};
    with_type_of<std::int32_t, std::int64_t>(operation, "segment_offsets", segment_offsets, [&](auto offset) {
      with_type_of<std::int32_t, std::int64_t, float, double>(
          operation, "keys", keys, [&](auto key) { work(call, offset, key, chosen); });
    });
  });
}

/// Calls work(values, values_out) with Views. Values that only move need no compiled type.
template <class Exec, class Work>
void with_moved_values(const Call<Exec>& call, const riffle_array& values, const riffle_array& values_out,
                       const Work& work) {
  with_type_of<std::int32_t, std::int64_t, float, double, std::complex<float>, std::complex<double>>(
      call.name, "values", values, [&](auto value) {
        work(call.array(value, "values", values), call.array(value, "values_out", values_out));
      });
}

}  // namespace

extern "C" {

riffle_status riffle_segmented_sort(const riffle_context* context, riffle_array segment_offsets,
                                    riffle_array keys, riffle_array values, riffle_array keys_out,
                                    riffle_array values_out, const riffle_merge_options* options) {
  const auto sort = [&](const auto& call, auto offset, auto key, const MergeOptions& chosen) {
    const auto segments = call.array(offset, "segment_offsets", segment_offsets);
    const auto from = call.array(key, "keys", keys);
    const auto to = call.array(key, "keys_out", keys_out);
    if (!is_given(values) && !is_given(values_out))
      return segmented_sort(call.exec, segments, from, to, chosen);
    with_moved_values(call, values, values_out, [&](const auto& values_from, const auto& values_to) {
      segmented_sort(call.exec, segments, from, values_from, to, values_to, chosen);
    });
  };
  return on_segments("segmented_sort", context, segment_offsets, keys, options, sort);
}

riffle_status riffle_segmented_merge(const riffle_context* context, riffle_array segment_offsets,
                                     riffle_array run_offsets, riffle_array keys, riffle_array values,
                                     riffle_array keys_out, riffle_array values_out,
                                     const riffle_merge_options* options) {
  const auto merge = [&](const auto& call, auto offset, auto key, const MergeOptions& chosen) {
    const auto segments = call.array(offset, "segment_offsets", segment_offsets);
    const auto runs = call.array(offset, "run_offsets", run_offsets);
    const auto from = call.array(key, "keys", keys);
    const auto to = call.array(key, "keys_out", keys_out);
    if (!is_given(values) && !is_given(values_out))
      return segmented_merge(call.exec, segments, runs, from, to, chosen);
    with_moved_values(call, values, values_out, [&](const auto& values_from, const auto& values_to) {
      segmented_merge(call.exec, segments, runs, from, values_from, to, values_to, chosen);
    });
  };
  return on_segments("segmented_merge", context, segment_offsets, keys, options, merge);
}

riffle_status riffle_segmented_merge_combine(const riffle_context* context, riffle_array segment_offsets,
                                             riffle_array run_offsets, riffle_array keys, riffle_array values,
                                             riffle_array offsets_out, riffle_array keys_out,
                                             riffle_array values_out, const riffle_merge_options* options,
                                             int64_t* count) {
  const auto merge = [&](const auto& call, auto offset, auto key, const MergeOptions& chosen) {
    auto& result = required(call.name, "count", count);
    const auto sum = [&](auto value) {
      result = segmented_merge_combine(
          call.exec, call.array(offset, "segment_offsets", segment_offsets),
          call.array(offset, "run_offsets", run_offsets), call.array(key, "keys", keys),
          call.array(value, "values", values), call.array(offset, "offsets_out", offsets_out),
          call.array(key, "keys_out", keys_out), call.array(value, "values_out", values_out), chosen);
    };
    if (values.type == RIFFLE_INT32) return sum(Tag<std::int32_t>());
    if (values.type == RIFFLE_INT64) return sum(Tag<std::int64_t>());
    with_value_type_of(call.name, "values", values, sum);
  };
  return on_segments("segmented_merge_combine", context, segment_offsets, keys, options, merge);
}

}  // extern "C"
}  // namespace riffle::detail::c
