// Grouping by runs, for teams of many lanes. A finite element code writes an element's triplets row by row,
// so neighbours share a row. Then only the runs need sorting, and each triplet moves once.
#pragma once

#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "team/chained_scan.hpp"
#include "transpose/group_by_key.hpp"

namespace riffle::detail {

/// Lists the runs of equal keys, up to `capacity` of them, and counts all. A run ends with its warp's step.
template <class Device, class Offset, class Index>
struct ListRuns {
  using Team = TeamOf<Device, Device::Tuning::Assemble::lanes>;
  static constexpr bool ordered_tiles = true;
  static constexpr int items = 2 * Device::Tuning::Assemble::items;
  static constexpr int tile_size = Team::lanes * items;
  struct Scratch {
    ScanScratch<Team, int> scan;
    Count before;
  };

  const Index* keys;
  Count size;
  Count capacity;
  Index* run_keys;
  Index* run_lengths;
  Offset* run_starts;
  ChainLink* links;
  ChainLink* count;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto warp = team.warp();
    const auto entry = [&](int step) { return tile * tile_size + warp_striped_slot<items>(team, step); };
    Index own[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) own[step] = keys[smaller(entry(step), size - 1)];
    const auto heads_at = [&](int step) {
      return warp.ballot((warp.shuffle_up(own[step], 1) != own[step] || warp.lane() == 0) &&
                         entry(step) < size);
    };
    int runs = 0;
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) runs += count_bits(heads_at(step));
    const Prefix<int> prefix = team_prefix(team, scratch.scan, warp.lane() == 0 ? runs : 0);
    const Count before = sum_of_earlier_tiles(team, scratch.before, links, tile, prefix.total);
    if (team.lane() == 0 && (tile + 1) * tile_size >= size) *count = before + prefix.total;
    if (before + prefix.total > capacity) return;

    Count first_run = before + warp.shuffle(prefix.before, 0);
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      const std::uint32_t heads = heads_at(step);
      const std::uint32_t from_own = heads >> warp.lane();
      if (from_own % 2 == 1) {
        const Count run = first_run + count_bits(heads & warp.lanes_below());
        const int length = from_own > 1 ? lowest_bit(from_own - 1) : Team::Warp::lanes - warp.lane();
        run_keys[run] = own[step];
        run_lengths[run] = static_cast<Index>(smaller<Count>(length, size - entry(step)));
        run_starts[run] = static_cast<Offset>(entry(step));
      }
      first_run += count_bits(heads);
    }
  }
};

/// Copies the entries of sorted runs, a run for each lane, and turns each run's start into its place.
template <class Device, class Payload, class Offset, class Index>
struct GatherRuns {
  using Team = TeamOf<Device, Device::Tuning::Assemble::lanes>;
  static constexpr bool ordered_tiles = true;
  static constexpr int batch = Device::Tuning::Assemble::items / 2;
  struct Scratch {
    Offset slot_to_source[Team::lanes];
    std::uint8_t run_of_slot[Team::lanes * Team::Warp::lanes];
    ScanScratch<Team, int> scan;
    Count before;
  };
  static_assert(Team::lanes <= 256);

  KeyedEntries<Payload, Offset, Index> in;
  CsrArrays<Payload, Offset, Index> out;
  Count runs;
  const Index* run_lengths;
  Offset* run_starts;
  ChainLink* links;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count run = tile * Team::lanes + team.lane();
    const int length = run < runs ? static_cast<int>(run_lengths[run]) : 0;
    const Offset start = run < runs ? run_starts[run] : 0;
    if (length > 0) {  // These arrive while the tile waits for its place.
      team.prefetch(in.tags + start);
      if (in.payloads != nullptr) team.prefetch(in.payloads + start);
    }
    const Prefix<int> prefix = team_prefix(team, scratch.scan, length);
    scratch.slot_to_source[team.lane()] = start - prefix.before;
    for (int i = 0; i < length; ++i)
      scratch.run_of_slot[prefix.before + i] = static_cast<std::uint8_t>(team.lane());
    const Count before = sum_of_earlier_tiles(team, scratch.before, links, tile, prefix.total);
    if (run <= runs) run_starts[run] = static_cast<Offset>(before + prefix.before);

    for (int first = team.lane(); first < prefix.total; first += batch * Team::lanes) {
      Index tags[batch];
      Payload payloads[batch];
      RIFFLE_UNROLL
      for (int step = 0; step < batch; ++step) {
        const int slot = smaller(first + step * Team::lanes, prefix.total - 1);
        const Offset source = scratch.slot_to_source[scratch.run_of_slot[slot]] + slot;
        tags[step] = in.tags[source];
        payloads[step] = in.payload(source);
      }
      RIFFLE_UNROLL
      for (int step = 0; step < batch; ++step) {
        const int slot = first + step * Team::lanes;
        if (slot >= prefix.total) continue;
        out.columns[before + slot] = tags[step];
        out.values[before + slot] = payloads[step];
      }
    }
  }
};

template <class Offset>
struct RunsToEntries {
  Offset* offsets;
  const Offset* run_places;
  int base;

  RIFFLE_INLINE void operator()(Count group) const {
    offsets[group] = run_places[offsets[group] - base] + base;
  }
};

/// Does the work of group_by_key, unless the runs are too short to pay: then it returns false. Waits.
template <class Device, class Payload, class Offset, class Index>
bool try_grouping_runs(const Device& device, const KeyedEntries<Payload, Offset, Index>& in,
                       const CsrArrays<Payload, Offset, Index>& out) {
  using List = ListRuns<Device, Offset, Index>;
  using Gather = GatherRuns<Device, Payload, Offset, Index>;
  const Count capacity = in.size / Device::Tuning::Assemble::least_mean_run;
  if (capacity == 0) return false;
  const Buffer<Index> keys(device, capacity);
  const Buffer<Index> lengths(device, capacity);
  const Buffer<Offset> starts(device, capacity);
  const Count list_tiles = divide_up<Count>(in.size, List::tile_size);
  const auto links = zeroed<ChainLink>(device, list_tiles + 1 + capacity / Gather::Team::lanes + 1);
  ChainLink* count = links.data() + list_tiles;
  launch(device, "riffle::list_runs", list_tiles,
         List{in.keys, in.size, capacity, keys.data(), lengths.data(), starts.data(), links.data(), count});
  const auto runs = static_cast<Count>(read_back(device, count));
  if (runs > capacity) return false;

  const Buffer<Index> sorted_lengths(device, runs);
  const Buffer<Offset> sorted_starts(device, runs + 1);
  group_by_key<Device, Offset, Offset, Index>(
      device, {runs, in.groups, in.base, keys.data(), lengths.data(), {}, starts.data(), false},
      {out.offsets, sorted_lengths.data(), sorted_starts.data()});
  launch(device, "riffle::gather_runs", runs / Gather::Team::lanes + 1,
         Gather{in, out, runs, sorted_lengths.data(), sorted_starts.data(), count + 1});
  for_each(device, "riffle::run_offsets", in.groups + 1,
           RunsToEntries<Offset>{out.offsets, sorted_starts.data(), in.base});
  return true;
}

}  // namespace riffle::detail
