// group_by_key for teams of many lanes: a radix sort from the lowest digit up, whose time depends on the
// number of entries and groups but not on their skew.
#pragma once

#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "transpose/radix_pass.hpp"

namespace riffle::detail {

/// Splits the bits of the keys evenly over the fewest passes.
struct RadixDigits {
  int passes;
  int bits;

  RadixDigits(Count groups, int most_bits) {
    const int key_bits = larger(1, highest_bit(static_cast<std::uint64_t>(larger<Count>(groups, 1) - 1)) + 1);
    passes = divide_up(key_bits, most_bits);
    bits = divide_up(key_bits, passes);
  }
  /// Full digits over all the bits of a key, so that small keys differ in the fewest of them.
  template <class Key>
  static RadixDigits widest(int bits) {
    RadixDigits digits(1, bits);
    digits.passes = divide_up<int>(8 * sizeof(Key), bits);
    digits.bits = bits;
    return digits;
  }
  [[nodiscard]] RIFFLE_INLINE Digit operator[](int pass) const { return {pass * bits, bits}; }
  /// The words that a sort needs zeroed: every pass's histogram, then every pass's links.
  [[nodiscard]] Count links(Count tiles) const { return passes * (tiles + 1) << bits; }
};

/// Counts the keys by each digit. Further tiles find the first row of each tile of the first pass.
template <class Device, class Offset, class Index>
struct CountDigits {
  using Tuning = typename Device::Tuning::Transpose;
  using Team = TeamOf<Device, Tuning::radix_lanes>;
  static constexpr int items = Tuning::radix_items;
  static constexpr int tile_size = Team::lanes * items;
  struct Scratch {
    int counts[(8 * sizeof(Index) / Tuning::digit_bits + 1) << Tuning::digit_bits];
  };

  const Index* keys;
  Count size;
  int base;
  RadixDigits digits;
  std::make_unsigned_t<Offset>* histograms;
  Count counting_tiles;
  RowOffsets<Offset> tag_rows{};
  Count searching_tiles = 0;
  Count pass_tile_size = 0;
  Index* tile_rows = nullptr;

  static Count counting_tiles_for(const Device& device, Count size) {
    return smaller<Count>(divide_up<Count>(size, tile_size), 4 * device.workers());
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    if (tile < searching_tiles) {
      const Count pass_tile = tile * Team::lanes + team.lane();
      const Count entry = pass_tile * pass_tile_size;
      if (entry < size + pass_tile_size) {
        tile_rows[pass_tile] = static_cast<Index>(tag_rows.row_of(smaller(entry, size - 1)));
      }
      return;
    }
    const int bins = digits.passes << digits.bits;
    for (int bin = team.lane(); bin < bins; bin += Team::lanes) scratch.counts[bin] = 0;
    team.sync();
    for (Count begin = (tile - searching_tiles) * tile_size; begin < size;
         begin += counting_tiles * tile_size) {
      const int left = static_cast<int>(smaller<Count>(tile_size, size - begin)) - team.lane();
      Index own[items];
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        own[step] = step * Team::lanes < left ? keys[begin + step * Team::lanes + team.lane()] : 0;
      }
      for (int pass = 0; pass < digits.passes; ++pass) {
        RIFFLE_UNROLL
        for (int step = 0; step < items; ++step) {
          const int bin = digits[pass].of(without_base(own[step], base));
          if (step * Team::lanes < left) team.scratch_add(scratch.counts + (pass << digits.bits) + bin, 1);
        }
      }
    }
    team.sync();
    for (int bin = team.lane(); bin < bins; bin += Team::lanes) {
      if (scratch.counts[bin] != 0) team.atomic_add(histograms + bin, scratch.counts[bin]);
    }
  }
};

/// `links` holds the histograms.
template <class Device, class Payload, class Offset, class Index>
RadixPass<Device, Payload, Offset, Index> radix_pass_of(const KeyedEntries<Payload, Offset, Index>& in,
                                                        const CsrArrays<Payload, Offset, Index>& to,
                                                        Index* keys, const RadixDigits& digits, int pass,
                                                        std::make_unsigned_t<Offset>* links,
                                                        const Index* tile_rows = nullptr) {
  const Count tiles = divide_up<Count>(in.size, RadixPass<Device, Payload, Offset, Index>::tile_size);
  return {in,
          to,
          keys,
          digits[pass],
          links + (pass << digits.bits),
          links + ((digits.passes + pass * tiles) << digits.bits),
          tile_rows};
}

/// Sorts by one digit, and returns the entries in their new place.
template <class Device, class Payload, class Offset, class Index>
KeyedEntries<Payload, Offset, Index> run_radix_pass(const Device& device,
                                                    const KeyedEntries<Payload, Offset, Index>& in,
                                                    const CsrArrays<Payload, Offset, Index>& to, Index* keys,
                                                    const RadixDigits& digits, int pass,
                                                    std::make_unsigned_t<Offset>* links,
                                                    const Index* tile_rows = nullptr) {
  const auto kernel = radix_pass_of<Device>(in, to, keys, digits, pass, links, tile_rows);
  launch(device, "riffle::radix_pass", divide_up<Count>(in.size, kernel.tile_size), kernel);
  return {in.size, in.groups, in.base, keys, to.columns, {}, to.values, false};
}

/// Takes its workspace when it is made, so that running it cannot throw.
template <class Device, class Payload, class Offset, class Index>
class RadixGrouping {
  using Pass = RadixPass<Device, Payload, Offset, Index>;
  using Link = typename Pass::Link;

 public:
  RadixGrouping(const Device& device, const KeyedEntries<Payload, Offset, Index>& entries,
                const CsrArrays<Payload, Offset, Index>& out)
      : entries_(entries),
        out_(out),
        digits_(entries.groups, Pass::Tuning::digit_bits),
        tiles_(divide_up<Count>(entries.size, Pass::tile_size)),
        links_(device, digits_.links(tiles_)),
        tile_rows_(device, entries.tags == nullptr && out.columns != nullptr ? tiles_ + 1 : 0),
        keys_(device, smaller(digits_.passes - 1, 2) * entries.size),
        tags_(device, digits_.passes > 1 && out.columns != nullptr ? entries.size : 0),
        payloads_(device, digits_.passes > 1 && out.values != nullptr ? entries.size : 0) {}

  void run(const Device& device) const {
    using Counter = CountDigits<Device, Offset, Index>;
    zero(device, links_.data(), links_.size());
    const Count counting_tiles = Counter::counting_tiles_for(device, entries_.size);
    const Count searching_tiles = divide_up<Count>(tile_rows_.size(), Counter::Team::lanes);
    launch(device, "riffle::count_digits", searching_tiles + counting_tiles,
           Counter{entries_.keys, entries_.size, entries_.base, digits_, links_.data(), counting_tiles,
                   entries_.tag_rows, searching_tiles, Pass::tile_size, tile_rows_.data()});

    // Passes alternate between the workspace and the output, and end in the output.
    KeyedEntries<Payload, Offset, Index> in = entries_;
    for (int pass = 0; pass < digits_.passes; ++pass) {
      const int later_passes = digits_.passes - 1 - pass;
      CsrArrays<Payload, Offset, Index> to = out_;
      if (later_passes % 2 == 1) to = {nullptr, tags_.data(), payloads_.data()};
      if (later_passes > 0) to.offsets = nullptr;
      Index* keys = later_passes > 0 ? keys_.data() + pass % 2 * in.size : nullptr;
      in = run_radix_pass(device, in, to, keys, digits_, pass, links_.data(), tile_rows_.data());
    }
  }

 private:
  KeyedEntries<Payload, Offset, Index> entries_;
  CsrArrays<Payload, Offset, Index> out_;
  RadixDigits digits_;
  Count tiles_;
  Buffer<Link> links_;
  Buffer<Index> tile_rows_;
  Buffer<Index> keys_;
  Buffer<Index> tags_;
  Buffer<Payload> payloads_;
};

}  // namespace riffle::detail
