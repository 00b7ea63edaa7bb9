#pragma once

#include <riffle/detail/csr_ref.hpp>

namespace riffle::detail {

/// The value of one entry of an EntryMap, given the map's arrays and the values that it maps from.
template <class Value, class Offset>
RIFFLE_INLINE Value mapped_value(const Value* from, const Offset* sources, const Offset* source_offsets,
                                 Count entry) {
  if (source_offsets == nullptr) return from[sources[entry]];
  const Offset begin = source_offsets[entry];
  const Offset end = source_offsets[entry + 1];
  if (end - begin == 1) return from[sources[begin]];
  Value sum{};
  RIFFLE_NO_UNROLL
  for (Offset source = begin; source < end; ++source) sum += from[sources[source]];
  return sum;
}

}  // namespace riffle::detail
