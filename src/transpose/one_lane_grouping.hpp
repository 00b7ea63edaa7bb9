// group_by_key for one-lane teams. Keys that move slowly through their range, as a banded matrix's columns
// do, go straight to their places, and so do keys that are few; other scattered ones go through buckets.
#pragma once

#include "primitives/locality.hpp"
#include "transpose/bucket_sort.hpp"

namespace riffle::detail {

template <class Device, class Index>
struct FindKeyWindows {
  using Team = TeamOf<Device, 32>;
  using Scratch = NoScratch;
  static constexpr bool vectorised = true;
  static constexpr Count sample = 1024;
  static constexpr Count block = 4096;

  const Index* keys;
  int base;
  Chunks chunks;
  Count widest;
  KeyWindow* windows;

  /// Leaves an empty window if the chunk's keys are scattered, or span more than `widest`.
  RIFFLE_INLINE void operator()(const Team& /*team*/, Scratch& /*scratch*/, Count chunk) const {
    const Count end = chunks.end(chunk);
    const Count middle = (chunks.begin(chunk) + end) / 2;
    windows[chunk] = {};
    if (!keys_are_local(keys + middle, smaller(sample, end - middle))) return;
    Index low = largest<Index>;
    Index high = 0;
    for (Count begin = chunks.begin(chunk); begin < end; begin += block) {
      for (const Index key : std::span(keys + begin, smaller(block, end - begin))) {
        low = smaller(low, key);
        high = larger(high, key);
      }
      if (high - low > widest) return;
    }
    windows[chunk] = {low - base, Count{high} - base + 1, 0};
  }
};

/// Whether the ends of all rows of the result stay in a core's cache, and threads seldom share a line there.
template <class Tuning>
bool keys_are_few(Count size, Count groups, Count chunks) {
  const bool cached = groups <= Tuning::cached_keys || larger(size, groups) <= Tuning::cached_entries;
  return cached && size >= Tuning::least_share_of_key * groups * (chunks - 1);
}

template <class Device, class Payload, class Offset, class Index>
void group_on_one_lane(const Device& device, const KeyedEntries<Payload, Offset, Index>& in,
                       const CsrArrays<Payload, Offset, Index>& out) {
  using Counting = CountingSort<Payload, Offset, Index>;
  const Count worthwhile = in.size / Device::Tuning::Transpose::least_chunk;
  const Chunks chunks{0, in.size, std::clamp<Count>(worthwhile, 1, device.workers())};

  // Chunks whose windows overlap much would share the output's cache lines, and need many counters.
  const Count most_counters = larger(smaller(3 * in.groups, 2 * in.size), in.size / 8);
  const bool few = keys_are_few<typename Device::Tuning::Transpose>(in.size, in.groups, chunks.count);
  std::vector<KeyWindow> windows(chunks.count, {0, in.groups, 0});
  if (!few) {
    launch(device, "riffle::find_key_windows", chunks.count,
           FindKeyWindows<Device, Index>{in.keys, in.base, chunks, 4 * most_counters / chunks.count,
                                         windows.data()});
  }
  const Count counter_count = assign_counters(windows);
  if (few || (counter_count <= most_counters && std::ranges::all_of(windows, &KeyWindow::size))) {
    const Buffer<Offset> counters(device, counter_count);
    const Buffer<ChainLink> links(device, Counting::links_for(in.groups, chunks.count));
    const Counting sort{chunks, 0, in.groups, windows.data(), counters.data(), links.data(), out, in.base};
    sort.run(device, InputSource<Payload, Offset, Index>{in});
  } else {
    BucketSort<Device, Payload, Offset, Index>(device, in, out, chunks).run(device);
  }
  out.offsets[0] = in.base;
}

}  // namespace riffle::detail
