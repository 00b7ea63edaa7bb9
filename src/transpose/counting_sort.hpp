// A parallel counting sort for one-lane teams. Each chunk of the entries has counters for only the window
// of keys that it holds, so a banded matrix needs about one counter for each column.
#pragma once

#include <algorithm>
#include <span>

#include "primitives/jobs.hpp"
#include "team/chained_scan.hpp"
#include "transpose/entry_sources.hpp"

namespace riffle::detail {

struct KeyWindow {
  Count first;
  Count end;
  Count counters;  ///< Where the window's counters start.

  [[nodiscard]] Count size() const { return end - first; }
};

/// Gives the windows counters that share no cache line, and returns how many they take.
inline Count assign_counters(std::span<KeyWindow> windows) {
  constexpr Count line = 16;
  Count total = 0;
  for (KeyWindow& window : windows) {
    window.counters = total;
    total += divide_up(window.size(), line) * line;
  }
  return total;
}

/// Sorts entries whose keys lie in [first_key, end_key) into the same positions of the output, and writes
/// the offset at which each of those keys ends.
template <class Payload, class Offset, class Index>
struct CountingSort {
  static constexpr Count most_block_keys = 2048;
  static constexpr Count least_block_keys = 64;

  Chunks chunks;
  Count first_key;
  Count end_key;
  const KeyWindow* windows;
  Offset* counters;
  ChainLink* links;
  CsrArrays<Payload, Offset, Index> out;
  int base;

  /// Enough for this many keys and chunks, or fewer.
  static Count links_for(Count keys, Count chunks) { return keys / most_block_keys + chunks + 1; }

  /// Turns the counts of a block of keys into the place of each chunk's first entry with each key.
  template <class Team>
  RIFFLE_INLINE void place_block(const Team& team, Count block, Count first, Count end) const {
    Offset places[most_block_keys];
    const auto for_each_window = [&](auto step) {
      for (const KeyWindow& window : std::span(windows, chunks.count)) {
        const Count from = larger(first, window.first);
        const Count size = smaller(end, window.end) - from;
        for (Count i = 0; i < size; ++i) {
          step(places[from - first + i], counters[window.counters + from - window.first + i]);
        }
      }
    };
    std::fill_n(places, end - first, 0);
    for_each_window([](Offset& total, Offset count) { total += count; });
    Offset total = 0;
    for (Count i = 0; i < end - first; ++i) total += places[i];
    auto place = static_cast<Offset>(chunks.first + sum_of_earlier_tiles(team, links, block, total));
    for (Count i = 0; i < end - first; ++i) {
      place += std::exchange(places[i], place);
      out.offsets[first + i + 1] = place + base;
    }
    for_each_window([](Offset& next, Offset& count) {
      const Offset own = count;
      count = next;
      next += own;
    });
  }

  template <class Device>
  void place_keys(const Device& device) const {
    const Count keys = end_key - first_key;
    const Count block_keys = std::clamp(divide_up(keys, chunks.count), least_block_keys, most_block_keys);
    const Count blocks = divide_up(keys, block_keys);
    std::fill_n(links, blocks, 0);
    run_ordered_jobs(device, "riffle::place_keys", blocks,
                     [*this, block_keys](const auto& team, Count block) {
                       const Count first = first_key + block * block_keys;
                       place_block(team, block, first, smaller(end_key, first + block_keys));
                     });
  }

  template <class Device, class Source>
  void run(const Device& device, const Source& source) const {
    run_jobs(device, "riffle::count_keys", chunks.count, [*this, source](const auto& /*team*/, Count chunk) {
      const Source own = source;
      const KeyWindow window = windows[chunk];
      Offset* counts = counters + window.counters;
      std::fill_n(counts, window.size(), 0);
      for (Count entry = chunks.begin(chunk), end = chunks.end(chunk); entry < end; ++entry) {
        ++counts[own.key(entry) - window.first];
      }
    });
    place_keys(device);
    run_jobs(device, "riffle::scatter", chunks.count, [*this, source](const auto& team, Count chunk) {
      Offset* next = counters + windows[chunk].counters;
      source.for_each(
          chunks.begin(chunk), chunks.end(chunk),
          [&team, next, first = windows[chunk].first, to = out](const Record<Payload, Index>& record) {
            const Offset place = next[record.key - first]++;
            prefetch_next_lines(team, to, place);
            store_record(to, place, record);
          });
    });
  }
};

}  // namespace riffle::detail
