// Packs B's rows into words.
#pragma once

#include "spgemm/words.hpp"

namespace riffle::detail {

/// A warp takes a few neighbouring rows, and puts their words one after another from the first row's offset.
template <class Device, class Offset, class Index>
struct PackRows {
  using Team = TeamOf<Device, SpgemmTuning<Device>::bitmap_lanes>;
  using Warp = typename Team::Warp;
  using Scratch = NoScratch;
  static constexpr int ahead = 4;

  PatternRef<Offset, Index> b;
  RowWords<Offset, Index> packed;
  int rows_per_warp;

  /// Gives each lane the bits of the lanes after it, up to the next in `starters`.
  static RIFFLE_INLINE std::uint32_t gather_bits(const Warp& warp, std::uint32_t bits,
                                                 std::uint32_t starters) {
    const std::uint32_t later = starters >> warp.lane() >> 1;
    const int followers = later == 0 ? Warp::lanes - 1 - warp.lane() : lowest_bit(later);
    RIFFLE_UNROLL
    for (int distance = 1; distance < Warp::lanes; distance *= 2) {
      const std::uint32_t more = warp.shuffle(bits, (warp.lane() + distance) % Warp::lanes);
      if (distance <= followers) bits |= more;
    }
    return bits;
  }

  /// Each lane holds one row. A word ends with its row, and with each step through the rows' entries.
  RIFFLE_INLINE void pack_together(const Warp& warp, Count first_row, Count last_row) const {
    const Count row = smaller(first_row + warp.lane(), last_row);
    const Count own_begin = b.row_begin(row);
    const Count begin = b.row_begin(first_row);
    const Count end = b.row_begin(last_row);
    auto next = static_cast<Offset>(begin);
    Offset own_first = next;
    for (Count first = begin; first < end; first += ahead * Warp::lanes) {
      Index columns[ahead];
      RIFFLE_UNROLL
      for (int step = 0; step < ahead; ++step)
        columns[step] = b.column(smaller(first + step * Warp::lanes + warp.lane(), end - 1));
      RIFFLE_UNROLL
      for (int step = 0; step < ahead; ++step) {
        const Count place = own_begin - (first + step * Warp::lanes);
        const bool begins_here = place >= 0 && place < Warp::lanes && own_begin < end;
        const std::uint32_t own_bit = begins_here ? 1U << place : 0;
        Word<Index> word = Word<Index>::of(columns[step]);
        const bool changes = warp.shuffle_up(word.index, 1) != word.index;
        const std::uint32_t starters = (warp.ballot(changes) | warp.reduce_or(own_bit) | 1) &
                                       warp.ballot(first + step * Warp::lanes + warp.lane() < end);
        word.bits = gather_bits(warp, word.bits, starters);
        if ((starters >> warp.lane() & 1) != 0)
          packed.words[next + count_bits(starters & warp.lanes_below())] = word;
        if (begins_here) own_first = next + count_bits(starters & (own_bit - 1));
        next += count_bits(starters);
      }
    }
    if (own_begin == end) own_first = next;
    const Offset next_first = warp.shuffle(own_first, (warp.lane() + 1) % Warp::lanes);
    if (row < last_row) packed.rows[row] = {own_first, row + 1 < last_row ? next_first : next};
  }

  RIFFLE_INLINE void pack_alone(Count first_row, Count last_row) const {
    Offset last = b.row_begin(first_row) - 1;
    for (Count row = first_row; row < last_row; ++row) {
      const Offset first = last + 1;
      const Offset end = b.row_end(row);
      Word<Index> word{-1, 0};
      for (Offset at = b.row_begin(row); at < end; ++at) {
        const Word<Index> next = Word<Index>::of(b.column(at));
        const std::uint32_t same = next.index == word.index ? 1 : 0;
        word = {next.index, (word.bits & (0 - same)) | next.bits};
        last += static_cast<Offset>(1 - same);
        packed.words[last] = word;
      }
      packed.rows[row] = {first, last + 1};
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count first = (tile * Team::warps + team.warp_index()) * rows_per_warp;
    const Count last = smaller(b.rows, first + rows_per_warp);
    if (first >= last) return;
    if constexpr (Warp::lanes == 1) {
      pack_alone(first, last);
    } else {
      pack_together(team.warp(), first, last);
    }
  }
};

/// `b` has entries.
template <class Device, class Offset, class Index>
void pack_rows(const Device& device, const PatternRef<Offset, Index>& b,
               const RowWords<Offset, Index>& packed) {
  using Kernel = PackRows<Device, Offset, Index>;
  const Count rows = SpgemmTuning<Device>::packed_entries_per_warp / divide_up(b.nnz, b.rows) + 1;
  const auto rows_per_warp =
      static_cast<int>(has_one_lane<Device> ? rows : smaller<Count>(rows, Kernel::Warp::lanes));
  launch(device, "riffle::spgemm::pack_rows", divide_up<Count>(b.rows, rows_per_warp * Kernel::Team::warps),
         Kernel{b, packed, rows_per_warp});
}

}  // namespace riffle::detail
