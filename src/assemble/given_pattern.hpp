// Assembly into values that already have a pattern.
#pragma once

#include "assemble/check_triplets.hpp"
#include "canonical/mapped_value.hpp"
#include "primitives/expand_rows.hpp"

namespace riffle::detail {

/// The position among an EntryMap's inputs of an entry's first source.
template <class Offset>
struct FirstSource {
  const Offset* sources;
  const Offset* source_offsets;

  template <class Index>
  explicit FirstSource(const EntryMap<Offset, Index>& map)
      : sources(map.sources.data()), source_offsets(map.source_offsets.data()) {}

  RIFFLE_INLINE Offset operator()(Count entry) const {
    if (sources == nullptr) return static_cast<Offset>(entry);
    return sources[source_offsets == nullptr ? entry : source_offsets[entry]];
  }
};

template <class Device, class Offset, class Index>
Buffer<Offset> locate_entries(const Device& device, const Coordinates<Index>& triplets,
                              const EntryMap<Offset, Index>& map, const PatternRef<Offset, Index>& pattern) {
  EntryMap<Offset, Index> sorted;
  sorted.pattern = pattern;
  if (!pattern.facts.canonical) sorted = canonical_map(device, pattern);
  const Buffer<Index> entry_rows(device, map.pattern.nnz);
  expand_rows(device, map.pattern, entry_rows.data());
  Buffer<Offset> positions(device, map.pattern.nnz);
  const auto report = zeroed<Count>(device, 1);

  const PatternRef<Offset, Index> given = sorted.pattern;
  const FirstSource<Offset> stored_position(sorted);
  const FirstSource<Offset> first_triplet(map);
  const Index* rows = entry_rows.data();
  const Index* columns = map.pattern.columns;
  Offset* targets = positions.data();
  Count* fault_from_end = report.data();
  for_each(
      device, "riffle::locate_entries", map.pattern.nnz, RIFFLE_LAMBDA(Count entry) {
        const Index row = rows[entry] - given.base;
        const Index column = columns[entry];
        const Offset end = given.row_end(row);
        const Offset found =
            partition_point(given.row_begin(row), end, [&](Offset at) { return given.columns[at] < column; });
        if (found < end && given.columns[found] == column) {
          targets[entry] = stored_position(found);
        } else {
          Access<Device>::atomic_max(fault_from_end, triplets.size - first_triplet(entry));
        }
      });
  if (const Count fault = read_back(device, fault_from_end); fault > 0) {
    refuse(describe_triplet(device, triplets, triplets.size - fault), " but the pattern has no such entry");
  }
  return positions;
}

template <class Device, class Value, class Offset, class Index>
void scatter_sums(const Device& device, const EntryMap<Offset, Index>& map, const Offset* targets,
                  const Value* from, Value* to, Count size, OldValues old) {
  if (old == OldValues::replace) {
    if (map.pattern.nnz < size) {
      zero(device, to, size);
    } else if (targets == nullptr) {
      return apply_map(device, map, from, to, Op::none);
    }
  }
  const Offset* sources = map.sources.data();
  const Offset* source_offsets = map.source_offsets.data();
  for_each(
      device, "riffle::scatter_sums", map.pattern.nnz, RIFFLE_LAMBDA(Count entry) {
        const Value sum = mapped_value(from, sources, source_offsets, entry);
        Value& value = to[targets == nullptr ? entry : targets[entry]];
        value = old == OldValues::replace ? sum : Value{} + value + sum;
      });
}

}  // namespace riffle::detail
