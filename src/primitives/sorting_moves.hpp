// Sorts short rows without duplicates, for teams of one lane. An entry's place in its row is the number of
// smaller columns there, which a vector unit counts for several entries at once and without branches.
#pragma once

#include <algorithm>
#include <cstring>

#include "primitives/for_each.hpp"
#include "primitives/row_cuts.hpp"
#include "primitives/workspace.hpp"
#include "tuning/merge.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
struct FindMoves {
  using Team = TeamOf<Device, 1>;
  using Scratch = NoScratch;
  static constexpr bool vectorised = true;
  static constexpr int width = 32 / sizeof(Index);
  using Columns [[gnu::vector_size(32), gnu::aligned(alignof(Index)), gnu::may_alias]] = Index;
  // GCC takes a size that depends on a parameter only for a type that does.
  using Words [[gnu::vector_size(4 * width)]] = std::conditional_t<true, std::int32_t, Index>;
  using Halves [[gnu::vector_size(2 * width)]] = std::conditional_t<true, std::int16_t, Index>;
  using Bytes [[gnu::vector_size(width)]] = std::conditional_t<true, std::int8_t, Index>;

  PatternRef<Offset, Index> a;
  RowCuts cuts;
  std::int8_t* moves;
  int* has_duplicates;

  /// Reads and writes up to a vector past the row. Adds the moves to the elements of `total`, whose sum falls
  /// only if equal columns share a place.
  static RIFFLE_HOST_INLINE void find_moves(const Index* columns, int length, std::int8_t* moves,
                                            Columns& total) {
    Columns slots;
    for (int at = 0; at < width; ++at) slots[at] = at;
    for (int first = 0; first < length; first += width, slots += width) {
      const Columns own = *reinterpret_cast<const Columns*>(columns + first);
      Columns move = -slots;
      RIFFLE_COLD_LOOP
      for (int other = 0; other < length; ++other) move -= columns[other] < own;
      total += move & (slots < length);
      // In steps, since GCC narrows by more than half one element at a time.
      const Words words = __builtin_convertvector(move, Words);
      const Halves halves = __builtin_convertvector(words, Halves);
      const Bytes narrow = __builtin_convertvector(halves, Bytes);
      std::memcpy(moves + first, &narrow, width);
    }
  }

  RIFFLE_HOST_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    if (team.atomic_load(has_duplicates) != 0) return;
    const Count end_row = cuts.find(team, a, tile + 1).row;
    const Count end = a.row_begin(end_row);
    Columns total{};
    for (Count row = cuts.find(team, a, tile).row; row < end_row; ++row) {
      const Count begin = a.row_begin(row);
      const auto length = static_cast<int>(a.row_length(row));
      if (begin + length + width <= end) {
        find_moves(a.columns + begin, length, moves + begin, total);
      } else {
        constexpr int room = Device::Tuning::Merge::longest_counted_row + width;
        Index columns[room] = {};
        std::int8_t found[room];
        std::copy_n(a.columns + begin, length, columns);
        find_moves(columns, length, found, total);
        std::copy_n(found, length, moves + begin);
      }
    }
    Count sum = 0;
    for (int at = 0; at < width; ++at) sum += total[at];
    if (sum != 0) team.atomic_store(has_duplicates, 1);
  }
};

/// How far each entry must move to sort its row. Empty if a row is long or holds a column twice.
template <class Device, class Offset, class Index>
Buffer<std::int8_t> find_sorting_moves(const Device& device, const PatternRef<Offset, Index>& a) {
  using Tuning = typename Device::Tuning::Merge;
  static_assert(Tuning::longest_counted_row <= 128, "a move is one byte");
  if (a.facts.longest_row > Tuning::longest_counted_row) return {};
  Buffer<std::int8_t> moves(device, a.nnz);
  int has_duplicates = 0;
  const RowCuts cuts{Tuning::items, Tuning::longest_counted_row};
  launch(device, "riffle::canonical::find_moves", cuts.tiles(a),
         FindMoves<Device, Offset, Index>{a, cuts, moves.data(), &has_duplicates});
  if (has_duplicates != 0) return {};
  return moves;
}

/// Writes the sorted matrix, with payload_of(entry) as its values.
template <class Device, class Payload, class Offset, class Index, class PayloadOf>
void apply_sorting_moves(const Device& device, const PatternRef<Offset, Index>& a, const std::int8_t* moves,
                         const PayloadOf& payload_of, const CsrArrays<Payload, Offset, Index>& out) {
  copy(device, a.offsets, a.rows + 1, out.offsets);
  for_each(device, "riffle::canonical::move_entries", a.nnz, [=, columns = a.columns](Count entry) {
    const Count place = entry + moves[entry];
    out.columns[place] = columns[entry];
    out.values[place] = payload_of(entry);
  });
}

}  // namespace riffle::detail
