// One segment of very many runs, on a GPU. Merging it would take three passes or more of the most costly
// kind, so ascending 32-bit integer keys go through the radix sort that transposes a matrix.
#pragma once

#include <riffle/detail/kernels/merge.hpp>

#include "transpose/radix_grouping.hpp"

namespace riffle::detail {

/// Starts at zero, so the least rank is kept as its complement.
struct RankRange {
  std::uint32_t least_complement;
  std::uint32_t greatest;
};

template <class Device>
struct FindRankRange {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr int items = 4 * Device::Tuning::array_items;

  const std::uint32_t* keys;
  Count size;
  std::uint32_t flip;
  RankRange* range;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    RankRange own{};
    RIFFLE_UNROLL
    for (int item = 0; item < items; ++item) {
      const std::uint32_t rank =
          keys[smaller((tile * items + item) * Team::lanes + team.lane(), size - 1)] ^ flip;
      own = {larger(own.least_complement, ~rank), larger(own.greatest, rank)};
    }
    const auto warp = team.warp();
    const auto raise = [&](std::uint32_t* at, std::uint32_t value) {
      value = warp_max(warp, value);
      if (warp.lane() == 0 && value > team.atomic_load(at)) team.atomic_max(at, value);
    };
    raise(&range->least_complement, own.least_complement);
    raise(&range->greatest, own.greatest);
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
  using Find = FindRankRange<Device>;
  using Counter = CountDigits<Device, Key, Key>;
  const Count size = job.segments.entries;
  const auto found = zeroed<RankRange>(device, 1);
  launch(device, "riffle::merge::find_range", divide_up<Count>(size, Find::items * Find::Team::lanes),
         Find{job.keys, size, job.order.flip, found.data()});
  const RankRange range = read_back(device, found.data());
  const std::uint32_t least = ~range.least_complement;
  const Count span = Count{range.greatest - least} + 1;

  const RadixDigits digits(span, Counter::Tuning::digit_bits);
  const Buffer<Key> spare_keys(device, size);
  const Buffer<Word> spare_values(device, size * job.payload.words);
  const auto links = zeroed<std::uint32_t>(
      device, digits.links(divide_up<Count>(size, RadixPass<Device, Word, Key, Key>::tile_size)));
  const auto* keys = reinterpret_cast<const Key*>(job.keys);
  KeyedEntries<Word, Key, Key> in{size, span, static_cast<Key>(least ^ job.order.flip),   keys,
                                  keys, {},   static_cast<const Word*>(job.payload.from), false};
  const Count counting_tiles = Counter::counting_tiles_for(device, size);
  launch(device, "riffle::count_digits", counting_tiles,
         Counter{keys, size, in.base, digits, links.data(), counting_tiles});
  for (int pass = 0; pass < digits.passes; ++pass) {
    CsrArrays<Word, Key, Key> to{nullptr, reinterpret_cast<Key*>(job.keys_out),
                                 static_cast<Word*>(job.payload.to)};
    if ((digits.passes - pass) % 2 == 0) to = {nullptr, spare_keys.data(), spare_values.data()};
    in = run_radix_pass(device, in, to, static_cast<Key*>(nullptr), digits, pass, links.data());
    in.keys = in.tags;
  }
}

}  // namespace riffle::detail
