// One pass of a stable radix sort, which reads and writes each entry once. A tile sorts its entries by one
// digit in scratch, and learns from the tiles before it where each digit's run goes.
#pragma once

#include "team/digit_ranks.hpp"
#include "transpose/group_by_key.hpp"

namespace riffle::detail {

/// These wrap, since keys may be sorted before they are checked.
template <class Index>
RIFFLE_INLINE Index with_base(Index key, int base) {
  return static_cast<Index>(static_cast<std::make_unsigned_t<Index>>(key) + base);
}
template <class Index>
RIFFLE_INLINE Index without_base(Index key, int base) {
  return static_cast<Index>(static_cast<std::make_unsigned_t<Index>>(key) - base);
}

struct Digit {
  int shift;
  int bits;

  [[nodiscard]] RIFFLE_INLINE int bins() const { return 1 << bits; }
  /// Takes a key that counts from zero.
  template <class Index>
  [[nodiscard]] RIFFLE_INLINE int of(Index key) const {
    return static_cast<int>(key >> shift) & (bins() - 1);
  }
};

template <class Device, class Payload, class Offset, class Index>
struct RadixPass {
  using Tuning = typename Device::Tuning::Transpose;
  using Team = TeamOf<Device, Tuning::radix_lanes>;
  static constexpr bool ordered_tiles = true;
  static constexpr int resident_teams = Tuning::radix_teams;
  static constexpr int items = Tuning::radix_items * 8 / larger<int>(sizeof(Payload), 2 * sizeof(Index));
  static constexpr int tile_size = Team::lanes * items;
  static constexpr int most_bins = 1 << Tuning::digit_bits;

  /// Zero while pending, then one more than the tile's own count, then `running` more than the place
  /// where the next tile's run starts.
  using Link = std::make_unsigned_t<Offset>;
  static constexpr Link running = tile_size + 2;

  struct Scratch {
    union {
      struct {
        DigitRanks<Team, Tuning::digit_bits> ranks;
        Index marks[tile_size];
      } ranking;
      struct {
        Index keys[tile_size];
        Index tags[tile_size];
      } sorted;
      Payload payloads[tile_size];
    };
    Offset slot_to_place[most_bins];
    std::uint16_t bin_starts[most_bins + 1];
    ScanScratch<Team, int> scan;
    ScanScratch<Team, Offset> histogram_scan;
  };

  KeyedEntries<Payload, Offset, Index> in;
  /// The last pass writes offsets and no keys; the others, keys and no offsets.
  CsrArrays<Payload, Offset, Index> out;
  Index* out_keys;
  Digit digit;
  const Link* histogram;
  Link* links;
  const Index* tile_rows;

  /// Turns the counts into each warp's first slot in each bin. Returns the size of this lane's bin.
  RIFFLE_INLINE int lay_out_bins(const Team& team, Scratch& scratch, Count tile) const {
    const int bin = team.lane();
    int count = 0;
    if (bin < digit.bins()) {
      count = scratch.ranking.ranks.size_of(bin);
      if (tile > 0) team.atomic_store(links + (tile << digit.bits) + bin, count + 1);
    }
    const int slot = team_prefix(team, scratch.scan, count).before;
    if (bin < digit.bins()) {
      scratch.bin_starts[bin] = static_cast<std::uint16_t>(slot);
      scratch.ranking.ranks.place(bin, slot);
    }
    return count;
  }

  /// Where the earlier tiles' entries of this lane's bin end.
  RIFFLE_INLINE Link look_back(const Team& team, Count tile) const {
    Link place = 0;
    for (Count nearest = tile - 1;; nearest -= Tuning::look_back) {
      const auto link_at = [&](int back) {
        return team.atomic_load(links + (larger<Count>(nearest - back, 0) << digit.bits) + team.lane());
      };
      Link found[Tuning::look_back];
      RIFFLE_UNROLL
      for (int back = 0; back < Tuning::look_back; ++back) found[back] = link_at(back);
      RIFFLE_UNROLL
      for (int back = 0; back < Tuning::look_back; ++back) {
        while (found[back] == 0) {
          team.pause();
          found[back] = link_at(back);
        }
        if (found[back] >= running) return place + found[back] - running;
        place += found[back] - 1;
      }
    }
  }

  RIFFLE_INLINE void place_bins(const Team& team, Scratch& scratch, Count tile, int count) const {
    const int bin = team.lane();
    Link place = 0;
    if (tile == 0) {
      const auto total = static_cast<Offset>(bin < digit.bins() ? histogram[bin] : 0);
      place = team_prefix(team, scratch.histogram_scan, total).before;
    }
    if (bin >= digit.bins()) return;
    if (tile > 0) place = look_back(team, tile);
    team.atomic_store(links + (tile << digit.bits) + bin, place + count + running);
    scratch.slot_to_place[bin] = static_cast<Offset>(place) - scratch.bin_starts[bin];
  }

  /// The last pass reads entries sorted by the key's lower bits. So for each value of those that first
  /// appears in this tile, in each bin, the entries that precede that group are here or in earlier tiles.
  RIFFLE_INLINE void write_offsets(const Team& team, const Scratch& scratch, Count begin, int size) const {
    const Count low_mask = (Count{1} << digit.shift) - 1;
    const auto low_bits = [&](Count entry) { return (in.keys[entry] - in.base) & low_mask; };
    const Count first = begin == 0 ? 0 : low_bits(begin - 1) + 1;
    const Count last = begin + size == in.size ? low_mask : low_bits(begin + size - 1);
    if (begin == 0 && team.lane() == 0) out.offsets[in.groups] = static_cast<Offset>(in.size + in.base);
    if (last < first) return;
    const int span_bits = highest_bit(static_cast<std::uint64_t>(last - first)) + 1;
    for (Count pair = team.lane(); (pair >> span_bits) < digit.bins(); pair += Team::lanes) {
      const auto bin = static_cast<int>(pair >> span_bits);
      const Count low = first + (pair & ((Count{1} << span_bits) - 1));
      const Count group = (Count{bin} << digit.shift) + low;
      if (low > last || group >= in.groups) continue;
      const int end = bin + 1 < digit.bins() ? scratch.bin_starts[bin + 1] : size;
      const int slot = partition_point<int>(scratch.bin_starts[bin], end, [&](int at) {
        return scratch.sorted.keys[at] < static_cast<Index>(group);
      });
      out.offsets[group] = scratch.slot_to_place[bin] + slot + in.base;
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count begin = tile * tile_size;
    const int size = static_cast<int>(smaller<Count>(tile_size, in.size - begin));
    const int first_slot = warp_striped_slot<items>(team, 0);
    const auto present = [&](int step) { return first_slot + step * Team::Warp::lanes < size; };
    const auto entry = [&](int step) { return begin + first_slot + step * Team::Warp::lanes; };

    // Load. Slots past the end take a key of all ones, which sorts last.
    Index keys[items];
    Index tags[items] = {};
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step)
      keys[step] = present(step) ? without_base(in.keys[entry(step)], in.base) : -1;
    if (in.payloads != nullptr && team.lane() * items < size) {
      team.prefetch(in.payloads + begin + team.lane() * items);
    }
    if (in.tags != nullptr) {
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) tags[step] = present(step) ? in.tags[entry(step)] : 0;
    } else if (out.columns != nullptr) {
      find_entry_rows(team, scratch.ranking.marks, in.tag_rows, begin, tile_rows[tile], tile_rows[tile + 1],
                      tags);
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) tags[step] += in.base;
    }

    // Sort keys and tags into scratch.
    int slots[items];
    const auto bin_of = [&](int step) { return digit.of(keys[step]); };
    scratch.ranking.ranks.rank_in_warp(team, VoteMatcher{}, digit.bins(), items, bin_of, slots);
    team.sync();
    const int count = lay_out_bins(team, scratch, tile);
    team.sync();
    scratch.ranking.ranks.rank_in_team(team, items, bin_of, slots);
    team.sync();
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      scratch.sorted.keys[slots[step]] = keys[step];
      if (out.columns != nullptr) scratch.sorted.tags[slots[step]] = tags[step];
    }
    Payload payloads[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step)
      payloads[step] = present(step) ? in.payload(entry(step)) : Payload{};
    place_bins(team, scratch, tile, count);
    team.sync();

    // Store keys and tags.
    Offset places[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      const int slot = step * Team::lanes + team.lane();
      keys[step] = scratch.sorted.keys[slot];
      places[step] = scratch.slot_to_place[digit.of(keys[step])] + smaller(slot, size);
    }
    const auto store = [&](auto* to, const auto& item_at) {
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        const int slot = step * Team::lanes + team.lane();
        const auto item = item_at(step, slot);
        if (slot < size) to[places[step]] = item;
      }
    };
    if (out_keys != nullptr) store(out_keys, [&](int step, int) { return with_base(keys[step], in.base); });
    if (out.columns != nullptr) store(out.columns, [&](int, int slot) { return scratch.sorted.tags[slot]; });
    if (out.offsets != nullptr) write_offsets(team, scratch, begin, size);
    if (out.values == nullptr) return;

    // The payloads follow through the same scratch.
    team.sync();
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) scratch.payloads[slots[step]] = payloads[step];
    team.sync();
    store(out.values, [&](int, int slot) { return scratch.payloads[slot]; });
  }
};

}  // namespace riffle::detail
