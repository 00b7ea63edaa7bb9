// The groups of equal keys in sorted segments, as a bitmap of their first entries with a running count.
#pragma once

#include <riffle/detail/kernels/merge.hpp>

#include "primitives/for_each.hpp"
#include "primitives/scan.hpp"

namespace riffle::detail {

/// Has a set bit after the last entry, so that every group has an end.
struct GroupBitmap {
  std::uint32_t* firsts;
  Count* groups_before;

  [[nodiscard]] RIFFLE_INLINE bool starts_group(Count entry) const {
    return (firsts[entry >> 5] >> (entry & 31) & 1) != 0;
  }
  /// The number of groups that start before `entry`.
  [[nodiscard]] RIFFLE_INLINE Count group_at(Count entry) const {
    return groups_before[entry >> 5] + count_bits(firsts[entry >> 5] & ((1U << (entry & 31)) - 1));
  }
};

template <class Device, class Order>
struct MarkKeyChanges {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr int tile_words = ForEach<Device, int>::tile_size / 16;

  Order order;
  const typename Order::Key* keys;
  Count entries;
  std::uint32_t* firsts;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const auto warp = team.warp();
    const Count end = smaller((tile + 1) * tile_words, entries / 32 + 1);
    for (Count word = tile * tile_words + team.warp_index(); word < end; word += Team::warps) {
      std::uint32_t bits = 0;
      for (int bit = 0; bit < 32; bit += Team::Warp::lanes) {
        const Count entry = word * 32 + bit + warp.lane();
        const bool changes =
            entry > 0 && entry < entries && order.less(order.rank(keys[entry - 1]), order.rank(keys[entry]));
        bits |= warp.ballot(changes) << bit;
      }
      if (warp.lane() == 0) firsts[word] = bits;
    }
  }
};

template <class Device>
struct MarkSegmentStarts {
  Segments segments;
  GroupBitmap bitmap;

  RIFFLE_INLINE void operator()(Count segment) const {
    const Count entry = segments.begin(segment);
    if (segment == segments.count || entry < segments.begin(segment + 1)) {
      Access<Device>::atomic_or(bitmap.firsts + (entry >> 5), 1U << (entry & 31));
    }
  }
};

struct CountFirsts {
  const std::uint32_t* firsts;
  RIFFLE_INLINE Count operator()(Count word) const { return count_bits(firsts[word]); }
};

template <class Offset>
struct WriteGroupOffsets {
  Segments segments;
  GroupBitmap bitmap;
  Offset* offsets;

  RIFFLE_INLINE void operator()(Count segment) const {
    offsets[segment] = static_cast<Offset>(bitmap.group_at(segments.begin(segment)) + segments.offsets.base);
  }
};

template <class Value>
RIFFLE_INLINE Value wrapping_sum(Value a, Value b) {
  if constexpr (std::is_integral_v<Value>) {
    using Unsigned = std::make_unsigned_t<Value>;
    return static_cast<Value>(static_cast<Unsigned>(a) + static_cast<Unsigned>(b));
  } else {
    return a + b;
  }
}

template <class Key, class Value, class Combine>
struct CombineGroups {
  GroupBitmap bitmap;
  const Key* keys;
  const Value* values;
  Key* keys_out;
  Value* values_out;
  Combine combine;

  RIFFLE_INLINE void operator()(Count entry) const {
    if (!bitmap.starts_group(entry)) return;
    const Count group = bitmap.group_at(entry);
    keys_out[group] = keys[entry];
    Value result = values[entry];
    while (!bitmap.starts_group(++entry)) {
      if constexpr (std::is_same_v<Combine, SumOfEquals>) {
        // Adding +0 at any point has the effect of starting from it: it only turns -0 into +0.
        result = wrapping_sum(result, wrapping_sum(Value{}, values[entry]));
      } else {
        result = combine(result, values[entry]);
      }
    }
    values_out[group] = result;
  }
};

/// Merges a job into workspace and finds its groups. Waits. The job's own outputs are not touched.
template <class Device, class Order>
class MergedGroups {
 public:
  using Key = typename Order::Key;

  /// The merged values go to job.payload.to.
  MergedGroups(const Device& device, MergeJob<Order> job, MergeMethod method)
      : segments_(job.segments),
        keys_(device, segments_.entries),
        firsts_(device, segments_.entries / 32 + 1),
        groups_before_(device, firsts_.size() + 1) {
    using Mark = MarkKeyChanges<Device, Order>;
    job.keys_out = keys_.data();
    merge_segments(device, job, method);
    launch(device, "riffle::merge::mark_key_changes", divide_up<Count>(firsts_.size(), Mark::tile_words),
           Mark{job.order, keys_.data(), segments_.entries, firsts_.data()});
    for_each(device, "riffle::merge::mark_segments", segments_.count + 1,
             MarkSegmentStarts<Device>{segments_, bitmap()});
    exclusive_scan<Count>(device, "riffle::merge::count_groups", firsts_.size(), CountFirsts{firsts_.data()},
                          WriteOffsets<Count>{groups_before_.data(), 0});
    count_ = read_back(device, groups_before_.data() + firsts_.size()) - 1;
  }

  [[nodiscard]] Count count() const { return count_; }
  [[nodiscard]] const Key* keys() const { return keys_.data(); }
  [[nodiscard]] GroupBitmap bitmap() const { return {firsts_.data(), groups_before_.data()}; }

  template <class Offset>
  void write_offsets(const Device& device, Offset* offsets) const {
    for_each(device, "riffle::merge::group_offsets", segments_.count + 1,
             WriteGroupOffsets<Offset>{segments_, bitmap(), offsets});
  }

  template <class Value, class Combine>
  void combine(const Device& device, const Value* merged_values, Key* keys_out, Value* values_out,
               const Combine& combine) const {
    for_each(
        device, "riffle::merge::combine", segments_.entries,
        CombineGroups<Key, Value, Combine>{bitmap(), keys(), merged_values, keys_out, values_out, combine});
  }

 private:
  Segments segments_;
  Buffer<Key> keys_;
  Buffer<std::uint32_t> firsts_;
  Buffer<Count> groups_before_;
  Count count_ = 0;
};

template <class Device, class Order, class Value, class Offset, class Combine>
Count merge_and_combine(const Device& device, const MergeJob<Order>& job, MergeMethod method,
                        const CombinedOutput<Value, Offset>& output, const Combine& combine) {
  const Buffer<Value> merged_values(device, job.segments.entries);
  MergeJob<Order> inner = job;
  inner.payload.to = merged_values.data();
  const MergedGroups<Device, Order> groups(device, inner, method);
  check_fits<Offset, Count>("segmented_merge_combine", {0, 0, groups.count(), job.segments.offsets.base});
  if (groups.count() > output.capacity) {
    refuse("segmented_merge_combine: the result needs ", groups.count(), " entries but its storage has ",
           output.capacity);
  }
  groups.write_offsets(device, output.offsets);
  groups.combine(device, merged_values.data(), job.keys_out, output.values, combine);
  return groups.count();
}

}  // namespace riffle::detail
