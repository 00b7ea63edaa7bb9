// Chooses the form of group_by_key for a backend.
#pragma once

#include "transpose/one_lane_grouping.hpp"
#include "transpose/radix_grouping.hpp"

namespace riffle::detail {

template <class Device, class Payload, class Offset, class Index>
void group_by_key(const Device& device, const KeyedEntries<Payload, Offset, Index>& entries,
                  const CsrArrays<Payload, Offset, Index>& out) {
  if (entries.size == 0) {
    fill(device, out.offsets, entries.groups + 1, entries.base);
  } else if constexpr (has_one_lane<Device>) {
    group_on_one_lane(device, entries, out);
  } else {
    RadixGrouping<Device, Payload, Offset, Index>(device, entries, out).run(device);
  }
}

}  // namespace riffle::detail
