// Plans. Each term has a bit for each entry of the sum, so a refill reads little besides the values.
#pragma once

#include "add/terms.hpp"
#include "canonical/mapped_value.hpp"
#include "primitives/for_each.hpp"
#include "team/search.hpp"

namespace riffle::detail {

/// A warp takes 32 entries of the sum at a time, and looks each up in the term's row.
template <class Device, class Offset, class Index>
struct FindPresence {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr int tile_words = ForEach<Device, int>::tile_size / 32;

  PatternRef<Offset, Index> sum;
  PatternRef<Offset, Index> term;
  Presence<Offset>* presence;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    constexpr int warp_words = tile_words / Team::warps;
    const auto warp = team.warp();
    const Count first = tile * tile_words + team.warp_index() * warp_words;
    Count row =
        partition_point(warp, Count{0}, sum.rows, [&](Count r) { return sum.row_end(r) <= first * 32; });
    Count place = 0;
    for (Count word = first; word < first + warp_words && word * 32 < sum.nnz; ++word) {
      Presence<Offset> found{};
      for (int bit = 0; bit < 32; bit += Team::Warp::lanes) {
        const Count entry = smaller(word * 32 + bit + warp.lane(), sum.nnz - 1);
        row = nearby_partition_point(row, sum.rows, [&](Count r) { return sum.row_end(r) <= entry; });
        const Index column = sum.column(entry);
        const Count end = term.row_end(row);
        place = nearby_partition_point(larger<Count>(place, term.row_begin(row)), end,
                                       [&](Count i) { return term.column(i) < column; });
        if (bit == 0) found.before = static_cast<Offset>(place);
        found.mask |= warp.ballot(place < end && term.column(place) == column) << bit;
      }
      if (warp.lane() == 0) presence[word] = found;
    }
  }
};

template <class Device, class Value, class Offset>
struct RefillSum {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr bool vectorised = true;
  static constexpr int tile_size = ForEach<Device, int>::tile_size;
  /// The sums that a lane holds while it goes through the terms. One lane takes one word of each mask.
  static constexpr int held = Team::lanes == 1 ? 32 : Device::Tuning::array_items;

  TermBatch<Value, Offset> batch;
  Count nnz;
  Value* sums;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count end = smaller(nnz, (tile + 1) * tile_size);
    for (Count first = tile * tile_size + team.lane(); first < end; first += held * Team::lanes) {
      const int count = static_cast<int>(smaller<Count>(held, divide_up<Count>(end - first, Team::lanes)));
      Value own[held];
      RIFFLE_UNROLL
      for (int i = 0; i < held; ++i)
        own[i] = batch.continues && i < count ? sums[first + i * Team::lanes] : Value{};
      for (int term = 0; term < batch.count; ++term) add_term(batch.terms[term], first, count, own);
      RIFFLE_UNROLL
      for (int i = 0; i < held; ++i) {
        if (i < count) sums[first + i * Team::lanes] = own[i];
      }
    }
  }

  static RIFFLE_INLINE void add_term(const PlannedTerm<Value, Offset>& term, Count first, int count,
                                     Value (&own)[held]) {
    if (term.sources == nullptr) {
      add_values(term, first, count, own, [&](Count entry) { return term.values[entry]; });
    } else {
      add_values(term, first, count, own, [&](Count entry) {
        return mapped_value(term.values, term.sources, term.source_offsets, entry);
      });
    }
  }

  template <class ValueAt>
  static RIFFLE_INLINE void add_values(const PlannedTerm<Value, Offset>& term, Count first, int count,
                                       Value (&own)[held], const ValueAt& value_at) {
    if constexpr (Team::lanes == 1) {
      const Presence<Offset> word = term.presence[first >> 5];
      const Value factor = term.factor;
      Count entry = word.before;
      for (std::uint32_t left = word.mask & ~0U >> (32 - count); left != 0; left &= left - 1) {
        own[lowest_bit(left)] += scaled(factor, value_at(entry++));
      }
    } else {
      const std::uint32_t own_bit = 1U << (first & 31);
      Presence<Offset> words[held];
      Value values[held];
      RIFFLE_UNROLL
      for (int i = 0; i < held; ++i)
        words[i] = i < count ? term.presence[(first + i * Team::lanes) >> 5] : Presence<Offset>{};
      RIFFLE_UNROLL
      for (int i = 0; i < held; ++i) {
        const bool present = (words[i].mask & own_bit) != 0;
        values[i] = present ? value_at(words[i].before + count_bits(words[i].mask & (own_bit - 1))) : Value{};
      }
      RIFFLE_UNROLL
      for (int i = 0; i < held; ++i) {
        if ((words[i].mask & own_bit) != 0) own[i] += scaled(term.factor, values[i]);
      }
    }
  }
};

template <class Device, class Value, class Offset>
void refill_sum(const Device& device, const TermBatch<Value, Offset>& batch, Count nnz, Value* sums) {
  using Kernel = RefillSum<Device, Value, Offset>;
  launch(device, "riffle::add::refill", divide_up<Count>(nnz, Kernel::tile_size), Kernel{batch, nnz, sums});
}

}  // namespace riffle::detail
