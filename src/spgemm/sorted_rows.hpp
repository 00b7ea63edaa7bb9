// Counts and writes the rows whose products a warp can sort, and lists the others.
#pragma once

#include "spgemm/sorted_products.hpp"

namespace riffle::detail {

/// A warp takes a few neighbouring rows in turn; each of its first lanes holds what is known of one.
struct RowTurns {
  int rows_per_warp;

  /// Few rows get a warp each, to finish soon.
  template <class Device>
  static RowTurns of(const Device& device, Count rows) {
    using Tuning = SpgemmTuning<Device>;
    return {static_cast<int>(
        smaller<Count>(rows / (Count{256} * device.workers()) + 1, Tuning::most_sorted_rows))};
  }
  template <class Team>
  [[nodiscard]] Count tiles(Count rows) const {
    return divide_up<Count>(rows, rows_per_warp * Team::warps);
  }
  template <class Team>
  [[nodiscard]] RIFFLE_INLINE Count own_row(const Team& team, Count tile) const {
    return (tile * Team::warps + team.warp_index()) * rows_per_warp + team.warp().lane();
  }
};

template <class Device, class Offset, class Index>
struct CountSortedRows {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::sorted_lanes>;
  using Products = SortedProducts<Device, NoValue, Offset, Index>;
  static constexpr int resident_teams = Tuning::resident_sorted_counters;
  struct Scratch {
    typename Products::Scratch warps[Team::warps];
  };

  Factors<Offset, Index> factors;
  RowStates<Index> states;
  RowList<Index> others;
  RowTurns turns;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto warp = team.warp();
    const Count row = turns.own_row(team, tile);
    const bool takes = warp.lane() < turns.rows_per_warp && row < factors.a.rows;
    const Offset begin = takes ? factors.a.row_begin(row) : 0;
    const Offset end = takes ? factors.a.row_end(row) : 0;
    Products products(warp, scratch.warps[team.warp_index()]);
    int own_count = 0;
    for (std::uint32_t owners = warp.ballot(begin < end); owners != 0; owners &= owners - 1) {
      const int owner = lowest_bit(owners);
      const bool fits = products.gather(factors, {}, warp.shuffle(begin, owner), warp.shuffle(end, owner));
      const int count = fits ? products.count() : -1;
      if (warp.lane() == owner) own_count = count;
    }
    if (takes) {
      states.counts[row] = own_count;
      states.methods[row] = RowMethod::short_row;
    }
    const std::uint32_t leavers = warp.ballot(own_count < 0);
    if (leavers == 0) return;
    const Count place =
        warp.shuffle(warp.lane() == 0 ? warp.atomic_add(others.size, count_bits(leavers)) : 0, 0);
    if (own_count < 0)
      others.rows[place + count_bits(leavers & warp.lanes_below())] = static_cast<Index>(row);
  }
};

template <class Device, class Value, class Offset, class Index>
struct WriteSortedRows {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::sorted_lanes>;
  using Products = SortedProducts<Device, Value, Offset, Index>;
  static constexpr int resident_teams = sizeof(Value) <= 8 ? Tuning::resident_sorted_writers : 0;
  struct Scratch {
    typename Products::Scratch warps[Team::warps];
  };

  Factors<Offset, Index> factors;
  const RowMethod* methods;
  PatternOutput<Offset, Index> output;  ///< Null columns when only values are wanted.
  ProductValues<Value> values;
  RowTurns turns;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto warp = team.warp();
    const Count own_row = turns.own_row(team, tile);
    const Count row = smaller(own_row, factors.a.rows - 1);
    const Offset begin = factors.a.row_begin(row);
    const Offset end = factors.a.row_end(row);
    const Offset first = output.offsets[row] - output.base;
    const bool takes =
        warp.lane() < turns.rows_per_warp && row == own_row && methods[row] == RowMethod::short_row;
    Products products(warp, scratch.warps[team.warp_index()]);
    for (std::uint32_t owners = warp.ballot(takes && begin < end); owners != 0; owners &= owners - 1) {
      const int owner = lowest_bit(owners);
      products.gather(factors, values, warp.shuffle(begin, owner), warp.shuffle(end, owner));
      const Offset at = warp.shuffle(first, owner);
      products.write(output.columns == nullptr ? nullptr : output.columns + at, output.base, values.alpha,
                     values.c == nullptr ? nullptr : values.c + at);
    }
  }
};

}  // namespace riffle::detail
