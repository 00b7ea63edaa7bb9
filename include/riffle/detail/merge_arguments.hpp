// From the Views of a segmented merge or sort to a checked job.
#pragma once

#include <algorithm>
#include <array>
#include <riffle/detail/kernels/merge.hpp>
#include <riffle/detail/views.hpp>

namespace riffle::detail {

/// Whether the library holds the combining merge for this value type.
template <class Value>
inline constexpr bool can_sum = std::is_same_v<Value, std::int32_t> || std::is_same_v<Value, std::int64_t>;
#define RIFFLE_MARK_SUMMABLE(Value) \
  template <>                       \
  inline constexpr bool can_sum<Value> = true;
RIFFLE_FOR_EACH_VALUE_TYPE(RIFFLE_MARK_SUMMABLE)
#undef RIFFLE_MARK_SUMMABLE

template <class Exec, class View>
OffsetArray offset_array(const char* operation, const char* name, const View& offsets, IndexBase base) {
  using Offset = KernelType<ElementOf<View>>;
  static_assert(std::is_same_v<Offset, std::int32_t> || std::is_same_v<Offset, std::int64_t>,
                "offsets must be int32_t or 64-bit integers");
  if (offsets.extent(0) == 0) refuse(operation, ": ", name, " needs at least one offset but has 0");
  return {contiguous_data<Exec>(operation, name, offsets), static_cast<int>(base)};
}

template <class View>
Count size_of(const View& view) {
  return static_cast<Count>(view.extent(0));
}

/// Collects a call's arrays: first the segments, then the keys, then any values.
template <class Exec, class Key>
class MergeArguments {
 public:
  template <class SegmentView, class KeyView>
  MergeArguments(const char* operation, const MergeOptions& options, const SegmentView& segment_offsets,
                 const KeyView& keys)
      : operation_(operation),
        options_(options),
        segments_{size_of(segment_offsets) - 1, size_of(keys), size_of(keys),
                  offset_array<Exec>(operation, "segment_offsets", segment_offsets, options.base)},
        keys_(contiguous_data<Exec>(operation, "keys", keys)) {
    note(segment_offsets);
    note(keys);
  }

  template <class RunView>
  MergeArguments& runs(const RunView& run_offsets) {
    segments_.run_offsets = offset_array<Exec>(operation_, "run_offsets", run_offsets, options_.base);
    segments_.runs = size_of(run_offsets) - 1;
    note(run_offsets);
    return *this;
  }

  template <class ValueView, class ValueOut>
  MergeArguments& values(const ValueView& values, const ValueOut& values_out) {
    static_assert(std::is_same_v<ElementOf<ValueView>, typename ValueOut::value_type>,
                  "values_out must be a writable View of the values' type");
    if (size_of(values) != segments_.entries) {
      refuse(operation_, ": keys has ", segments_.entries, " elements but values has ", size_of(values));
    }
    note(values);
    payload_ = Payload::values(contiguous_data<Exec>(operation_, "values", values),
                               output("values_out", values_out));
    return *this;
  }

  template <class KeyOut>
  MergeArguments& into(const KeyOut& keys_out) {
    static_assert(std::is_same_v<Key, typename KeyOut::value_type>,
                  "keys_out must be a writable View of the keys' type");
    keys_out_ = output("keys_out", keys_out);
    return *this;
  }

  /// The job in the built-in order of numbers.
  [[nodiscard]] auto job() const {
    static_assert(std::is_arithmetic_v<Key> && (sizeof(Key) == 4 || sizeof(Key) == 8),
                  "keys must be 32- or 64-bit numbers; <riffle/custom_merge.hpp> takes other types");
    return number_job(segments_, keys_, keys_out_, payload_, options_.order);
  }
  template <class Order>
  [[nodiscard]] MergeJob<Order> job(const Order& order) const {
    return {segments_, order, keys_, keys_out_, payload_};
  }

  template <class... Order>
  void merge(const Exec& exec, const Order&... order) const {
    if (capacity_ < segments_.entries) {
      refuse(operation_, ": the result needs ", segments_.entries, " entries but its storage has ",
             capacity_);
    }
    merge_segments(device_of(exec), checked_job(exec, order...), options_.method);
  }

  template <class Value, class OffsetOut, class Combine, class... Order>
  Count combine(const Exec& exec, const OffsetOut& offsets_out, const Combine& combine,
                const Order&... order) {
    using Offset = KernelType<ElementOf<OffsetOut>>;
    offset_array<Exec>(operation_, "offsets_out", offsets_out, options_.base);
    if (size_of(offsets_out) <= segments_.count) {
      refuse(operation_, ": the result needs ", segments_.count + 1, " offsets but its storage has ",
             size_of(offsets_out));
    }
    claim(offsets_out);
    const CombinedOutput<Value, Offset> output{kernel_pointer(offsets_out.data()),
                                               static_cast<Value*>(payload_.to), capacity_};
    return merge_and_combine(device_of(exec), checked_job(exec, order...), options_.method, output, combine);
  }

 private:
  struct Extent {
    std::uintptr_t begin;
    std::uintptr_t end;
    bool written;
  };

  template <class... Order>
  [[nodiscard]] auto checked_job(const Exec& exec, const Order&... order) const {
    for (const Extent& a : extents_) {
      for (const Extent& b : extents_) {
        if (&a != &b && a.written && std::max(a.begin, b.begin) < std::min(a.end, b.end)) {
          refuse(operation_, ": an output array overlaps another array");
        }
      }
    }
    const auto result = job(order...);
    if (options_.check == SegmentCheck::full) check_segments(device_of(exec), operation_, result);
    return result;
  }

  template <class View>
  Extent& note(const View& view) {
    const auto begin = reinterpret_cast<std::uintptr_t>(view.data());
    return extents_[arrays_++] = {begin, begin + view.extent(0) * sizeof(*view.data()), false};
  }
  template <class View>
  void claim(const View& view) {
    note(view).written = true;
  }
  template <class View>
  auto* output(const char* name, const View& view) {
    claim(view);
    capacity_ = std::min(capacity_, size_of(view));
    return contiguous_data<Exec>(operation_, name, view);
  }

  const char* operation_;
  MergeOptions options_;
  Segments segments_;
  const Key* keys_;
  Key* keys_out_ = nullptr;
  Payload payload_;
  Count capacity_ = std::numeric_limits<Count>::max();
  std::array<Extent, 7> extents_{};
  int arrays_ = 0;
};

template <class Exec, class SegmentView, class KeyView>
auto merge_arguments(const char* operation, const MergeOptions& options, const SegmentView& segment_offsets,
                     const KeyView& keys) {
  return MergeArguments<Exec, ElementOf<KeyView>>(operation, options, segment_offsets, keys);
}

}  // namespace riffle::detail
