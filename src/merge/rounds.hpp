// The algorithm of Liu, Wang and Vinter. Each round merges every segment's runs in pairs. Every lane takes
// the same number of outputs, and finds where to start by a search of the offsets and of the merge path.
// It needs no scratch, so it takes keys of any size.
#pragma once

#include "merge/tile.hpp"
#include "primitives/for_each.hpp"
#include "team/search.hpp"

namespace riffle::detail {

template <class Device, class Order>
struct MergeRound {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr int items = Device::Tuning::Merge::round_items;
  static constexpr int tile_size = Team::lanes * items;

  MergeJob<Order> job;
  int round;  ///< Each side of a pair is 2^round of the original runs.

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Segments& segments = job.segments;
    Count out = tile * tile_size + team.lane() * items;
    const Count end = smaller(out + items, segments.entries);
    if (out >= end) return;
    Count run = 0;
    Count segment = 0;
    const auto run_is_done = [&](Count r) { return segments.run_begin(r + 1) <= out; };
    const auto segment_is_done = [&](Count s) { return segments.offsets[s + 1] <= run; };
    run = partition_point(Count{0}, segments.runs, run_is_done);
    segment = partition_point(Count{0}, segments.count, segment_is_done);
    while (out < end) {
      run = nearby_partition_point(run, segments.runs, run_is_done);
      segment = nearby_partition_point(segment, segments.count, segment_is_done);
      const Count width = Count{1} << round;
      const Count last = segments.offsets[segment + 1];
      const Count left = run - ((run - segments.offsets[segment]) & (2 * width - 1));
      run = smaller(left + 2 * width, last);
      out = merge_pair(segments.run_begin(left), segments.run_begin(smaller(left + width, last)),
                       segments.run_begin(run), out, end);
    }
  }

  // Writes the pair's outputs from `out` up to at most `limit`, and returns where it stopped.
  [[nodiscard]] RIFFLE_INLINE Count merge_pair(Count begin, Count middle, Count end, Count out,
                                               Count limit) const {
    const auto precedes = [&](Count a, Count b) {
      return job.order.less(job.order.rank(job.keys[a]), job.order.rank(job.keys[b]));
    };
    Count left = begin + merge_path(out - begin, middle - begin, end - middle,
                                    [&](Count i, Count j) { return precedes(middle + j, begin + i); });
    Count right = middle + out - left;
    for (limit = smaller(limit, end); out < limit; ++out) {
      const Count source = left == middle || (right < end && precedes(right, left)) ? right++ : left++;
      job.keys_out[out] = job.keys[source];
      with_word_type(job.payload, [&]<class Word>(Word) {
        for (int word = 0; word < job.payload.words; ++word) {
          static_cast<Word*>(job.payload.to)[out * job.payload.words + word] =
              payload_word<Word>(job.payload, source, word);
        }
      });
    }
    return out;
  }
};

template <class Device>
struct FindMostRuns {
  OffsetArray offsets;
  Count* most;
  RIFFLE_INLINE void operator()(Count segment) const {
    const Count runs = offsets[segment + 1] - offsets[segment];
    if (runs > Access<Device>::atomic_load(most)) Access<Device>::atomic_max(most, runs);
  }
};

}  // namespace riffle::detail
