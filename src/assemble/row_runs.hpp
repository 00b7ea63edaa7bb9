// Grouping by runs, for teams of many lanes. A finite element code writes an element's triplets row by row,
// so neighbours share a row. Then only the runs need sorting, and each triplet moves once.
#pragma once

#include "primitives/for_each.hpp"
#include "primitives/scan.hpp"
#include "primitives/workspace.hpp"
#include "transpose/group_by_key.hpp"

namespace riffle::detail {

/// Lists the runs of equal keys, or with no `run_keys` counts each warp's. A run ends with its warp's step.
template <class Device, class Offset, class Index>
struct ListRuns {
  using Team = TeamOf<Device, Device::Tuning::Assemble::lanes>;
  using Scratch = NoScratch;
  static constexpr int items = 2 * Device::Tuning::Assemble::items;
  static constexpr int tile_size = Team::lanes * items;

  const Index* keys;
  Count size;
  Offset* warp_runs;  ///< Each warp's number of runs when counting, and its first run when listing.
  Index* run_keys = nullptr;
  Index* run_lengths = nullptr;
  Offset* run_starts = nullptr;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const auto warp = team.warp();
    const auto entry = [&](int step) { return tile * tile_size + warp_striped_slot<items>(team, step); };
    Index own[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) own[step] = keys[smaller(entry(step), size - 1)];
    const auto heads_at = [&](int step) {
      return warp.ballot((warp.shuffle_up(own[step], 1) != own[step] || warp.lane() == 0) &&
                         entry(step) < size);
    };
    Offset& own_runs = warp_runs[tile * Team::warps + team.warp_index()];
    if (run_keys == nullptr) {
      int runs = 0;
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) runs += count_bits(heads_at(step));
      if (warp.lane() == 0) own_runs = runs;
      return;
    }

    Count first_run = own_runs;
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

/// Copies the entries of sorted runs, a run for each lane.
template <class Device, class Payload, class Offset, class Index>
struct GatherRuns {
  using Team = TeamOf<Device, Device::Tuning::Assemble::lanes>;
  static constexpr int batch = Device::Tuning::Assemble::items / 2;
  struct Scratch {
    Offset slot_to_source[Team::lanes];
    std::uint8_t run_of_slot[Team::lanes * Team::Warp::lanes];
  };
  static_assert(Team::lanes <= 256);

  KeyedEntries<Payload, Offset, Index> in;
  CsrArrays<Payload, Offset, Index> out;
  Count runs;
  const Offset* run_starts;
  const Offset* run_places;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count run = tile * Team::lanes + team.lane();
    const Count before = run_places[tile * Team::lanes];
    const auto total = static_cast<int>(run_places[smaller(runs, (tile + 1) * Team::lanes)] - before);
    if (run < runs) {
      const auto first_slot = static_cast<int>(run_places[run] - before);
      const auto end_slot = static_cast<int>(run_places[run + 1] - before);
      scratch.slot_to_source[team.lane()] = run_starts[run] - first_slot;
      for (int slot = first_slot; slot < end_slot; ++slot)
        scratch.run_of_slot[slot] = static_cast<std::uint8_t>(team.lane());
    }
    team.sync();

    for (int first = team.lane(); first < total; first += batch * Team::lanes) {
      Index tags[batch];
      Payload payloads[batch];
      RIFFLE_UNROLL
      for (int step = 0; step < batch; ++step) {
        const int slot = smaller(first + step * Team::lanes, total - 1);
        const Offset source = scratch.slot_to_source[scratch.run_of_slot[slot]] + slot;
        tags[step] = in.tags[source];
        payloads[step] = in.payload(source);
      }
      RIFFLE_UNROLL
      for (int step = 0; step < batch; ++step) {
        const int slot = first + step * Team::lanes;
        if (slot >= total) continue;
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
  if (in.size == 0) return false;
  const Count list_tiles = divide_up<Count>(in.size, List::tile_size);
  const Buffer<Offset> counts(device, list_tiles * List::Team::warps);
  const Buffer<Offset> first_runs(device, counts.size() + 1);
  launch(device, "riffle::count_runs", list_tiles, List{in.keys, in.size, counts.data()});
  counts_to_offsets(device, counts.data(), counts.size(), first_runs.data());
  const Count runs = read_back(device, first_runs.data() + counts.size());
  if (runs > in.size / Device::Tuning::Assemble::least_mean_run) return false;

  const Buffer<Index> keys(device, runs);
  const Buffer<Index> lengths(device, runs);
  const Buffer<Offset> starts(device, runs);
  launch(device, "riffle::list_runs", list_tiles,
         List{in.keys, in.size, first_runs.data(), keys.data(), lengths.data(), starts.data()});
  const Buffer<Index> sorted_lengths(device, runs);
  const Buffer<Offset> sorted_starts(device, runs);
  const Buffer<Offset> places(device, runs + 1);
  group_by_key<Device, Offset, Offset, Index>(
      device, {runs, in.groups, in.base, keys.data(), lengths.data(), {}, starts.data(), false},
      {out.offsets, sorted_lengths.data(), sorted_starts.data()});
  counts_to_offsets(device, sorted_lengths.data(), runs, places.data());
  launch(device, "riffle::gather_runs", divide_up<Count>(runs, Gather::Team::lanes),
         Gather{in, out, runs, sorted_starts.data(), places.data()});
  for_each(device, "riffle::run_offsets", in.groups + 1,
           RunsToEntries<Offset>{out.offsets, places.data(), in.base});
  return true;
}

}  // namespace riffle::detail
