// Inverts a collection by merging its rows, which are sorted runs, into one.
#pragma once

#include <array>

#include "primitives/for_each.hpp"
#include "primitives/for_each_warp.hpp"
#include "primitives/workspace.hpp"
#include "row_dots/pairs.hpp"

namespace riffle::detail {

/// Finds a key's postings. The span of the keys is cut into equal ranges, whose starts are in a directory,
/// so keys that are dense in their span need no search.
class SortedKeys {
 public:
  struct Span {
    Count begin;
    Count end;
  };
  static constexpr Count postings_per_range = 4;

  template <class Value, class Index>
  explicit SortedKeys(const Postings<Value, Index>& postings)
      : keys_(postings.keys),
        size_(postings.rows.size()),
        directory_(postings.directory.data()),
        range_bits_(range_bits_for(size_)) {}

  static Count directory_size(Count postings) { return (Count{1} << range_bits_for(postings)) + 1; }

  [[nodiscard]] RIFFLE_INLINE Span postings_of(std::int64_t key) const {
    if (size_ == 0 || key < keys_[0] || key > keys_[size_ - 1]) return {0, 0};
    const Count* ends = directory_ + range_of(key);
    if (shift() == 0) return {ends[0], ends[1]};
    const Count begin = partition_point(ends[0], ends[1], [&](Count at) { return keys_[at] < key; });
    return {begin, nearby_partition_point(begin, ends[1], [&](Count at) { return keys_[at] <= key; })};
  }

  [[nodiscard]] RIFFLE_INLINE Count start_of_range(Count range) const {
    if (range > range_of(keys_[size_ - 1])) return size_;
    return partition_point(Count{0}, size_, [&](Count at) { return range_of(keys_[at]) < range; });
  }

 private:
  static int range_bits_for(Count postings) {
    return highest_bit(static_cast<std::uint64_t>(postings / postings_per_range) | 2U);
  }
  [[nodiscard]] RIFFLE_INLINE std::uint64_t from_first(std::int64_t key) const {
    return static_cast<std::uint64_t>(key) - static_cast<std::uint64_t>(keys_[0]);
  }
  [[nodiscard]] RIFFLE_INLINE int shift() const {
    return larger(0, highest_bit(from_first(keys_[size_ - 1]) | 1U) + 1 - range_bits_);
  }
  [[nodiscard]] RIFFLE_INLINE Count range_of(std::int64_t key) const {
    return static_cast<Count>(from_first(key) >> shift());
  }

  KeyArray keys_;
  Count size_;
  const Count* directory_;
  int range_bits_;
};

template <class Device, class Value, class Offset>
Buffer<Value> row_norms(const Device& device, const JaggedRef<Value, Offset>& a, Count first_row,
                        Count count) {
  Buffer<Value> norms(device, count);
  for_each_warp(device, "riffle::row_dots::norms", count, RowNorm<Value, Offset>{a, first_row, norms.data()});
  return norms;
}

template <class Value, class Offset, class Index>
struct LabelRow {
  JaggedRef<Value, Offset> b;
  Index* entry_rows;

  template <class Warp>
  RIFFLE_INLINE void operator()(const Warp& warp, Count row) const {
    for (Count entry = b.begin(row) + warp.lane(); entry < b.end(row); entry += Warp::lanes)
      entry_rows[entry] = static_cast<Index>(row);
  }
};

template <class Index, class Device, class Value, class Offset>
Postings<Value, Index> invert_rows(const Device& device, const JaggedRef<Value, Offset>& b) {
  Postings<Value, Index> postings{b.rows,
                                  b.keys,
                                  {device, b.entries * (b.keys.wide ? 8 : 4)},
                                  {device, b.entries},
                                  {device, b.entries},
                                  row_norms(device, b, 0, b.rows),
                                  {device, SortedKeys::directory_size(b.entries)}};
  postings.keys.data = postings.key_bytes.data();
  if (b.entries == 0) return postings;

  const std::array<Count, 2> all_rows{0, b.rows};
  const Buffer<Count> segment(device, 2);
  device.write_bytes(segment.data(), all_rows.data(), sizeof(all_rows));
  const Buffer<Offset> sources(device, b.entries);
  const auto merge = [&]<class Key>(Key) {
    merge_segments(
        device,
        number_job(Segments{1, b.rows, b.entries, {segment.data(), 0}, {b.offsets, b.base}},
                   static_cast<const Key*>(b.keys.data), reinterpret_cast<Key*>(postings.key_bytes.data()),
                   Payload::positions(sources.data())),
        MergeMethod::tiles);
  };
  if (b.keys.wide) {
    b.keys.is_signed ? merge(std::int64_t{}) : merge(std::uint64_t{});
  } else {
    b.keys.is_signed ? merge(std::int32_t{}) : merge(std::uint32_t{});
  }

  const SortedKeys sorted(postings);
  Count* directory = postings.directory.data();
  for_each(
      device, "riffle::row_dots::list_ranges", postings.directory.size(),
      RIFFLE_LAMBDA(Count range) { directory[range] = sorted.start_of_range(range); });

  const Buffer<Index> entry_rows(device, b.entries);
  for_each_warp(device, "riffle::row_dots::label_rows", b.rows,
                LabelRow<Value, Offset, Index>{b, entry_rows.data()});
  const Offset* from = sources.data();
  const Index* from_rows = entry_rows.data();
  Index* rows = postings.rows.data();
  Value* values = postings.values.data();
  for_each(
      device, "riffle::row_dots::gather_postings", b.entries, RIFFLE_LAMBDA(Count at) {
        rows[at] = from_rows[from[at]];
        values[at] = b.values[from[at]];
      });
  return postings;
}

}  // namespace riffle::detail
