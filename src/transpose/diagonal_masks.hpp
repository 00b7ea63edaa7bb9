// Describes each row by the sampled diagonals that it has, and so checks that it has no others.
#pragma once

#include "primitives/workspace.hpp"
#include "team/fixed_order_sum.hpp"
#include "transpose/sample_diagonals.hpp"
#include "tuning/transpose.hpp"

namespace riffle::detail {

/// A row's part in a group of diagonals.
struct DiagonalMask {
  static constexpr int group = 8;

  /// The row's entries on earlier groups, above a bit for each diagonal of this one.
  std::uint16_t bits;

  [[nodiscard]] RIFFLE_INLINE bool has(int nth) const { return (bits >> nth & 1) != 0; }
  [[nodiscard]] RIFFLE_INLINE int entries_before(int nth) const {
    return (bits >> group) + count_bits(bits & ((1U << nth) - 1));
  }
};

/// Writes each row's masks, a group after another, or sets the count of diagonals to zero.
template <class Device, class Offset, class Index>
struct MaskDiagonals {
  using Tuning = typename Device::Tuning::Transpose::Diagonal;
  using Team = TeamOf<Device, Tuning::mask_lanes>;
  static constexpr int resident_teams = Tuning::mask_teams;
  static constexpr int capacity = Tuning::mask_entries;
  static constexpr int most_rows = capacity / 4;
  static constexpr int batch = 8;

  struct Scratch {
    StagedTerms<int, capacity> columns;
    std::uint16_t starts[most_rows + 1];
    int names[most_diagonals];
  };

  PatternRef<Offset, Index> a;
  int tile_rows;
  Diagonals* diagonals;
  DiagonalMask* masks;

  /// Stores `size` values, with several loads in flight.
  template <class Load, class Store>
  static RIFFLE_INLINE void stage(const Team& team, int size, const Load& load, const Store& store) {
    RIFFLE_NO_UNROLL
    for (int first = team.lane(); first < size; first += batch * Team::lanes) {
      int values[batch];
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) values[i] = load(smaller(first + i * Team::lanes, size - 1));
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (first + i * Team::lanes < size) store(first + i * Team::lanes, values[i]);
      }
    }
  }

  /// Returns whether all the row's entries lie on the diagonals.
  RIFFLE_INLINE bool mask_row(Scratch& scratch, int count, unsigned row, int begin, int end) const {
    DiagonalMask* mask = masks + row;
    int at = begin;
    RIFFLE_NO_UNROLL
    for (int first = 0; first < count; first += DiagonalMask::group, mask += a.rows) {
      int bits = (at - begin) << DiagonalMask::group;
      RIFFLE_UNROLL
      for (int nth = 0; nth < DiagonalMask::group; ++nth) {
        if (nth == DiagonalMask::group / 2 && first + nth >= count) break;
        const bool has =
            at < end && static_cast<int>(scratch.columns(at) - row) == scratch.names[first + nth];
        bits |= has ? 1 << nth : 0;
        at += has ? 1 : 0;
      }
      *mask = {static_cast<std::uint16_t>(bits)};
    }
    return at == end;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count first_row = tile * tile_rows;
    const int rows = static_cast<int>(smaller<Count>(tile_rows, a.rows - first_row));
    // Through the cache: so many warps would queue for one address, and a stale count only costs time.
    const int count = team.load(&diagonals->count);
    if (team.sync_any(count == 0)) return;
    const Offset begin = a.row_begin(first_row);
    const int size = static_cast<int>(a.row_begin(first_row + rows) - begin);
    for (int nth = team.lane(); nth < most_diagonals; nth += Team::lanes)
      scratch.names[nth] = team.load(diagonals->names + nth);
    for (int at = team.lane() * 32; at < size; at += Team::lanes * 32) team.prefetch(a.columns + begin + at);
    stage(
        team, rows + 1, [&](int nth) { return static_cast<int>(a.row_begin(first_row + nth) - begin); },
        [&](int nth, int start) { scratch.starts[nth] = static_cast<std::uint16_t>(start); });
    stage(
        team, size, [&](int at) { return static_cast<int>(team.load(a.columns + begin + at) - a.base); },
        [&](int at, int column) { scratch.columns.set(at, column); });
    team.sync();
    bool fits = true;
    for (int nth = team.lane(); nth < rows; nth += Team::lanes) {
      fits &= mask_row(scratch, count, static_cast<unsigned>(first_row + nth), scratch.starts[nth],
                       scratch.starts[nth + 1]);
    }
    if (!fits) team.atomic_store(&diagonals->count, 0);
  }
};

/// Launches nothing and gives no masks if no diagonals were sought.
template <class Device, class Offset, class Index>
Buffer<DiagonalMask> mask_diagonals(const Device& device, const PatternRef<Offset, Index>& a, int limit,
                                    Diagonals* diagonals) {
  using Kernel = MaskDiagonals<Device, Offset, Index>;
  if (limit == 0) return {};
  Buffer<DiagonalMask> masks(device, a.rows * divide_up(limit, DiagonalMask::group));
  auto rows = static_cast<int>(smaller<Count>(Kernel::capacity / a.facts.longest_row, Kernel::most_rows));
  if (rows > Kernel::Team::lanes) rows -= rows % Kernel::Team::lanes;
  launch(device, "riffle::mask_diagonals", divide_up<Count>(a.rows, rows),
         Kernel{a, rows, diagonals, masks.data()});
  return masks;
}

}  // namespace riffle::detail
