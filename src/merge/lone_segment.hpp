// One segment of very many runs, on a GPU. Merging it would take three passes or more of the most costly
// kind, so ascending 32-bit integer keys go through the radix sort that transposes a matrix.
#pragma once

#include <riffle/detail/kernels/merge.hpp>

#include "transpose/radix_grouping.hpp"

namespace riffle::detail {

/// A radix pass that learns from the histograms whether it is needed, and so which arrays it moves between.
/// The host thus need not wait to hear how wide the keys are.
template <class Device, class Word>
struct OptionalRadixPass {
  using Key = std::int32_t;
  using Pass = RadixPass<Device, Word, Key, Key>;
  using Team = typename Pass::Team;
  using Scratch = typename Pass::Scratch;
  static constexpr bool ordered_tiles = true;
  static constexpr int resident_teams = Pass::resident_teams;

  /// As if this were the only pass.
  Pass alone;
  int pass;
  const typename Pass::Link* histograms;
  Key* spare_keys;
  Word* spare_values;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    constexpr int bits = Pass::Tuning::digit_bits;
    const Key key = without_base(alone.in.keys[0], alone.in.base);
    unsigned needed = 1;
    RIFFLE_UNROLL
    for (int other = 1; other * bits < 32; ++other) {
      const bool varies = histograms[(other << bits) + Digit{other * bits, bits}.of(key)] != alone.in.size;
      needed |= varies ? 1U << other : 0;
    }
    if ((needed >> pass) % 2 == 0) return;

    const bool writes_output = count_bits(needed >> pass) % 2 == 1;
    Pass own = alone;
    if (pass > 0) {
      own.in.keys = own.in.tags = writes_output ? spare_keys : alone.out.columns;
      own.in.payloads = writes_output ? spare_values : alone.out.values;
    }
    if (!writes_output) own.out = {nullptr, spare_keys, spare_values};
    // Constants, so that the compiler drops what a transpose needs.
    own.out.offsets = own.out_keys = nullptr;
    own(team, scratch, tile);
  }
};

inline bool suits_radix_sort(const MergeJob<NumberOrder<std::uint32_t>>& job) {
  const bool ascending_integers = !job.order.floating && (job.order.flip & 1) == 0;
  const bool simple_payload =
      job.payload.words == 0 || (job.payload.words == 1 && job.payload.word_bytes > 1);
  return ascending_integers && simple_payload && job.segments.entries < largest<std::int32_t> / 2;
}

/// Each entry's tag is its key, so the sorted tags are the output.
template <class Word, class Device>
void radix_sort(const Device& device, const MergeJob<NumberOrder<std::uint32_t>>& job) {
  using Key = std::int32_t;
  using Counter = CountDigits<Device, Key, Key>;
  using Kernel = OptionalRadixPass<Device, Word>;
  const RadixDigits digits = RadixDigits::widest<Key>(Counter::Tuning::digit_bits);
  const Count size = job.segments.entries;
  const Count tiles = divide_up<Count>(size, Kernel::Pass::tile_size);
  const Buffer<Key> spare_keys(device, size);
  const Buffer<Word> spare_values(device, size * job.payload.words);
  const auto links = zeroed<std::uint32_t>(device, digits.links(tiles));

  // Subtracting the flip of a sign bit is the same as applying it.
  const auto* keys = reinterpret_cast<const Key*>(job.keys);
  const KeyedEntries<Word, Key, Key> in{size, 0,  static_cast<Key>(job.order.flip),           keys,
                                        keys, {}, static_cast<const Word*>(job.payload.from), false};
  const CsrArrays<Word, Key, Key> out{nullptr, reinterpret_cast<Key*>(job.keys_out),
                                      static_cast<Word*>(job.payload.to)};
  const Count counting_tiles = Counter::counting_tiles_for(device, size);
  launch(device, "riffle::count_digits", counting_tiles,
         Counter{keys, size, in.base, digits, links.data(), counting_tiles});
  for (int pass = 0; pass < digits.passes; ++pass) {
    launch(
        device, "riffle::radix_pass", tiles,
        Kernel{radix_pass_of<Device>(in, out, static_cast<Key*>(nullptr), digits, pass, links.data()), pass,
               links.data(), spare_keys.data(), job.payload.words > 0 ? spare_values.data() : nullptr});
  }
}

}  // namespace riffle::detail
