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
        found.mask |=
            warp.ballot(entry == word * 32 + bit + warp.lane() && place < end && term.column(place) == column)
            << bit;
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
  static constexpr int items = Device::Tuning::array_items;

  TermBatch<Value, Offset> batch;
  Count nnz;
  Value* sums;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count end = smaller(nnz, (tile + 1) * tile_size);
    if constexpr (Team::lanes == 1) {
      // Short blocks stay in the first-level cache, and keep every term's stream moving.
      constexpr int block = 128;
      for (Count first = tile * tile_size; first < end; first += block)
        sum_in_place(first, smaller(end, first + block));
    } else {
      sum_in_registers(tile * tile_size + team.lane(), end);
    }
  }

  /// Calls body(term, value_at) for each term in order.
  template <class Body>
  RIFFLE_INLINE void for_each_term(const Body& body) const {
    for (int index = 0; index < batch.count; ++index) {
      const PlannedTerm<Value, Offset> term = batch.terms[index];
      if (term.sources == nullptr) {
        body(term, [&](Count entry) { return term.values[entry]; });
      } else {
        body(term, [&](Count entry) {
          return mapped_value(term.values, term.sources, term.source_offsets, entry);
        });
      }
    }
  }

  RIFFLE_INLINE void sum_in_place(Count first, Count end) const {
    for (Count entry = first; !batch.continues && entry < end; ++entry) sums[entry] = Value{};
    for_each_term([&](const auto& term, const auto& value_at) RIFFLE_INLINED {
      Count entry = term.presence[first >> 5].before;
      for (Count word = first; word < end; word += 32) {
        Value* own = sums + word;
        std::uint32_t left = term.presence[word >> 5].mask;
        if (left == ~0U) {
          for (int i = 0; i < 32; ++i) own[i] += scaled(term.factor, value_at(entry + i));
          entry += 32;
        } else {
          for (; left != 0; left &= left - 1) own[lowest_bit(left)] += scaled(term.factor, value_at(entry++));
        }
      }
    });
  }

  RIFFLE_INLINE void sum_in_registers(Count first, Count end) const {
    const auto entry = [&](int item) { return first + item * Team::lanes; };
    const std::uint32_t own_bit = 1U << (first & 31);
    Value own[items];
    RIFFLE_UNROLL
    for (int i = 0; i < items; ++i) own[i] = batch.continues && entry(i) < end ? sums[entry(i)] : Value{};
    for_each_term([&](const auto& term, const auto& value_at) {
      Presence<Offset> words[items];
      Value values[items];
      RIFFLE_UNROLL
      for (int i = 0; i < items; ++i)
        words[i] = entry(i) < end ? term.presence[entry(i) >> 5] : Presence<Offset>{};
      RIFFLE_UNROLL
      for (int i = 0; i < items; ++i) {
        const bool present = (words[i].mask & own_bit) != 0;
        values[i] = present ? value_at(words[i].before + count_bits(words[i].mask & (own_bit - 1))) : Value{};
      }
      RIFFLE_UNROLL
      for (int i = 0; i < items; ++i) {
        if ((words[i].mask & own_bit) != 0) own[i] += scaled(term.factor, values[i]);
      }
    });
    RIFFLE_UNROLL
    for (int i = 0; i < items; ++i) {
      if (entry(i) < end) sums[entry(i)] = own[i];
    }
  }
};

template <class Device, class Value, class Offset>
void refill_sum(const Device& device, const TermBatch<Value, Offset>& batch, Count nnz, Value* sums) {
  using Kernel = RefillSum<Device, Value, Offset>;
  launch(device, "riffle::add::refill", divide_up<Count>(nnz, Kernel::tile_size), Kernel{batch, nnz, sums});
}

}  // namespace riffle::detail
