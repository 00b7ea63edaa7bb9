// Maps from a derived pattern back to the entries that it came from.
#pragma once

#include "canonical/canonicalize.hpp"
#include "canonical/mapped_value.hpp"

namespace riffle::detail {

template <class Offset, class Index>
struct ListGroups {
  GroupBitmap bitmap;
  Count entries;
  const BitsOf<Index>* keys;
  Index* columns;
  Offset* source_offsets;

  RIFFLE_INLINE void operator()(Count entry) const {
    if (!bitmap.starts_group(entry)) return;
    const Count group = bitmap.group_at(entry);
    if (entry < entries) columns[group] = static_cast<Index>(keys[entry]);
    if (source_offsets != nullptr) source_offsets[group] = static_cast<Offset>(entry);
  }
};

template <class Device, class Offset, class Index>
EntryMap<Offset, Index> canonical_map(const Device& device, const PatternRef<Offset, Index>& a) {
  const auto shape = [&](Count nnz) { return CsrShape{a.rows, a.cols, nnz, a.base, a.facts.longest_row}; };
  if constexpr (has_one_lane<Device>) {
    if (const auto moves = find_sorting_moves(device, a); moves.size() > 0) {
      auto map = allocate_map<Offset, Index>(device, shape(a.nnz), a.nnz);
      const auto position = [](Count entry) { return static_cast<Offset>(entry); };
      apply_sorting_moves(device, a, moves.data(), position, arrays_of(map));
      return map;
    }
  }
  Buffer<Offset> sources(device, a.nnz);
  const auto rows = sorted_rows(device, a, Payload::positions(sources.data()));
  auto map = allocate_map<Offset, Index>(device, shape(rows.count()), 0);
  map.sources = std::move(sources);
  if (rows.count() < a.nnz) map.source_offsets = Buffer<Offset>(device, rows.count() + 1);
  rows.write_offsets(device, map.offsets.data());
  for_each(device, "riffle::canonical::list_groups", a.nnz + 1,
           ListGroups<Offset, Index>{rows.bitmap(), a.nnz, rows.keys(), map.columns.data(),
                                     map.source_offsets.data()});
  return map;
}

template <class Device, class Value, class Offset>
struct ApplyMap {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr int tile_size = ForEach<Device, int>::tile_size;
  // A lane's loads are all in flight before its first store.
  static constexpr int batch = 4;

  Count entries;
  const Offset* sources;
  const Offset* source_offsets;
  const Value* from;
  Value* to;
  bool conjugates;

  /// As mapped_value, for a batch of entries side by side.
  RIFFLE_INLINE void sum_batch(const Team& team, Count entry, Value (&sums)[batch]) const {
    Offset begins[batch];
    Offset sizes[batch];
    Offset longest = 0;
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i) {
      begins[i] = source_offsets[entry + i * Team::lanes];
      sizes[i] = source_offsets[entry + i * Team::lanes + 1] - begins[i];
      longest = larger(longest, sizes[i]);
      sums[i] = Value{};
    }
    RIFFLE_NO_UNROLL
    for (Offset step = 0; step < longest; step += 2) {
      Value terms[batch][2];
      RIFFLE_UNROLL
      for (int i = 0; i < 2 * batch; ++i) {
        const bool present = step + i % 2 < sizes[i / 2];
        terms[i / 2][i % 2] = present ? from[team.load(sources + begins[i / 2] + step + i % 2)] : Value{};
      }
      // A sum that starts from +0 is never -0, so adding +0 to it changes nothing.
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i)
        sums[i] = sizes[i] == 1 && step == 0 ? terms[i][0]
                  : step < sizes[i]          ? sums[i] + terms[i][0] + terms[i][1]
                                             : sums[i];
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count end = smaller(entries, (tile + 1) * tile_size);
    const auto finished = [&](Value value) { return conjugates ? conjugate(value) : value; };
    Count entry = tile * tile_size + team.lane();
    for (; (Team::lanes > 1 || source_offsets == nullptr) && entry + (batch - 1) * Team::lanes < end;
         entry += batch * Team::lanes) {
      Value held[batch];
      if (source_offsets == nullptr) {
        RIFFLE_UNROLL
        for (int i = 0; i < batch; ++i) held[i] = from[team.load_once(sources + entry + i * Team::lanes)];
      } else {
        sum_batch(team, entry, held);
      }
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) team.store_once(to + entry + i * Team::lanes, finished(held[i]));
    }
    for (; entry < end; entry += Team::lanes)
      to[entry] = finished(mapped_value(from, sources, source_offsets, entry));
  }
};

template <class Device, class Value, class Offset, class Index>
void apply_map(const Device& device, const EntryMap<Offset, Index>& map, const Value* from, Value* to,
               Op conjugation) {
  using Kernel = ApplyMap<Device, Value, Offset>;
  launch(device, "riffle::apply_map", divide_up<Count>(map.pattern.nnz, Kernel::tile_size),
         Kernel{map.pattern.nnz, map.sources.data(), map.source_offsets.data(), from, to,
                conjugates(conjugation)});
}

}  // namespace riffle::detail
