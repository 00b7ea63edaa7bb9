// Segmented merge and sort: short segments in one pass, then the passes that long ones need.
#pragma once

#include "merge/lone_segment.hpp"
#include "merge/rounds.hpp"
#include "merge/short_segments.hpp"
#include "primitives/workspace.hpp"

namespace riffle::detail {

/// Room for a job's keys and values between passes.
template <class Order>
struct SpareEntries {
  Buffer<typename Order::Key> keys;
  Buffer<std::byte> values;

  template <class Device>
  SpareEntries(const Device& device, const MergeJob<Order>& job, Count entries)
      : keys(device, entries), values(device, entries * job.payload.bytes()) {}
};

template <class Device, class Order>
void merge_by_rounds(const Device& device, const MergeJob<Order>& job) {
  using Round = MergeRound<Device, Order>;
  const auto most_runs = zeroed<Count>(device, 1);
  for_each(device, "riffle::merge::count_rounds", job.segments.count,
           FindMostRuns<Device>{job.segments.offsets, most_runs.data()});
  const int rounds =
      1 + highest_bit(static_cast<std::uint64_t>(read_back(device, most_runs.data()) - 1) | 1U);
  const SpareEntries<Order> spare(device, job, rounds > 1 ? job.segments.entries : 0);
  MergeJob<Order> step = job;
  for (int round = 0; round < rounds; ++round) {
    const bool writes_output = (rounds - round) % 2 == 1;
    step.keys_out = writes_output ? job.keys_out : spare.keys.data();
    step.payload.to = writes_output ? job.payload.to : spare.values.data();
    launch(device, "riffle::merge::round", divide_up<Count>(job.segments.entries, Round::tile_size),
           Round{step, round});
    step.keys = step.keys_out;
    step.payload.from = step.payload.to;
  }
}

/// Leaves room in a tile for the segment that runs over the window's end, and tiles for every worker.
template <class Device>
Windows choose_windows(const Device& device, const Segments& segments, int capacity) {
  using Tuning = typename Device::Tuning::Merge;
  const Count mean = segments.entries / segments.count;
  // Lanes take whole multiples of their items. The mean segment's waste counts if it is above average.
  constexpr int grain = Tuning::lanes == 1 ? 2 : Tuning::items;
  const auto padding = static_cast<int>(larger<Count>(grain / 2, grain - 1 - (mean + grain - 1) % grain));
  const Count overhang = smaller(segments.longest, mean + mean / 4 + grain);
  const Count fitting = capacity - larger<Count>(capacity / 32, smaller<Count>(overhang, capacity / 4));
  const Count room = segments.entries + segments.count * padding;
  const Count size = smaller(fitting, larger<Count>(room / (8 * device.workers()), Tuning::least_window));
  return {room / size + 1, static_cast<int>(size), padding};
}

template <class Device, class Order>
void merge_by_tiles(const Device& device, const MergeJob<Order>& job) {
  using Long = LongSegments<Device, Order>;
  using Find = FindWindows<Device, Order>;
  using Tile = MergeTile<Device, Order>;
  constexpr int capacity = Tile::capacity;
  constexpr bool on_cpu = Tile::Team::lanes == 1;
  const Segments& segments = job.segments;
  if constexpr (!on_cpu && std::is_same_v<Order, NumberOrder<std::uint32_t>>) {
    if (segments.count == 1 && segments.runs > Long::ways && segments.entries > capacity &&
        suits_radix_sort(job)) {
      return job.payload.word_bytes == 8 ? radix_sort<std::int64_t>(device, job)
                                         : radix_sort<std::int32_t>(device, job);
    }
  }
  const Windows windows = choose_windows(device, segments, capacity);

  // The host does not know whether there are long segments, so it provides for as many as there could be.
  const Count long_entries = segments.longest > capacity ? segments.entries : 0;
  const Buffer<WindowStart> starts(device, windows.count + 1);
  const Buffer<LongTile> long_tiles(device, Long::most_tiles(long_entries));
  const Buffer<Count> cuts(device, long_tiles.size() * Long::ways);
  const SpareEntries<Order> spare(device, job, segments.runs > Long::ways ? long_entries : 0);
  const auto long_work = zeroed<LongWork>(device, long_entries > 0 ? 1 : 0);

  launch(device, "riffle::merge::find_windows", windows.count / Find::starts_per_tile + 1,
         Find{segments, windows, starts.data(), long_tiles.data(), long_work.data()});
  const Count resident = Count{device.workers()} * larger(1, Tile::resident_teams);
  const Count paired = !on_cpu && windows.count <= Tile::Tuning::paired_waves * resident ? windows.count : 0;
  const MergeWindows<Device, Order> short_ones{job, starts.data(), windows.padding, paired};
  MergeLongSegments<Device, Order> long_ones{job,
                                             spare.keys.data(),
                                             spare.values.data(),
                                             long_tiles.data(),
                                             cuts.data(),
                                             long_work.data(),
                                             smaller<Count>(long_tiles.size(), resident)};
  if constexpr (on_cpu) {
    launch(device, "riffle::merge::merge_windows", windows.count, short_ones);
    if (long_entries == 0) return;
    // A CPU reads for free, and would have to wake its threads.
    long_ones.teams = smaller(long_ones.teams, read_back(device, long_work.data()).tiles);
    launch(device, "riffle::merge::merge_long_segments", long_ones.teams, long_ones);
  } else {
    launch(device, "riffle::merge::merge_segments", long_ones.teams + windows.count + paired,
           MergeAllSegments<Device, Order>{long_ones, short_ones});
  }
}

template <class Device, class Order>
void merge_segments(const Device& device, const MergeJob<Order>& job, MergeMethod method) {
  if (job.segments.entries == 0) return;
  if constexpr (MergeTile<Device, Order>::items > 0) {
    if (method == MergeMethod::tiles) return merge_by_tiles(device, job);
  }
  merge_by_rounds(device, job);
}

}  // namespace riffle::detail
