// Inverts a collection by merging its rows, which are sorted runs, into one.
#pragma once

#include <array>

#include "primitives/for_each.hpp"
#include "primitives/for_each_warp.hpp"
#include "primitives/workspace.hpp"
#include "row_dots/pairs.hpp"

namespace riffle::detail {

/// The postings of one key lie from its first to the first of the next.
struct SortedKeys {
  KeyArray keys;
  Count size;

  [[nodiscard]] RIFFLE_INLINE Count first_of(std::int64_t key) const {
    return partition_point(Count{0}, size, [&](Count probe) { return keys[probe] < key; });
  }
  [[nodiscard]] RIFFLE_INLINE Count end_of(std::int64_t key, Count from) const {
    return partition_point(from, size, [&](Count probe) { return keys[probe] <= key; });
  }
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
                                  row_norms(device, b, 0, b.rows)};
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
