// Writes the rows that one lane takes: their columns, their values, or both.
#pragma once

#include "spgemm/count_short_rows.hpp"

namespace riffle::detail {

template <class Device, int Ways, int Staged, class Value, class Offset, class Index>
struct WriteShortRows {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::merge_lanes>;
  using Warp = typename Team::Warp;
  static constexpr bool has_values = !std::is_same_v<Value, NoValue>;
  static constexpr bool vectorised = true;
  static constexpr int tile_size = Team::lanes * Tuning::short_rows_per_lane;
  static constexpr int staged = Staged;
  // Odd, so that lanes staging in step hit different banks.
  static constexpr int stride = staged + 1;
  struct Stage {
    Value values[Warp::lanes * stride];
    Index columns[Warp::lanes * stride];
  };
  struct Scratch {
    Stage stages[Team::warps];
  };

  Factors<Offset, Index> factors;
  const RowMethod* methods;
  PatternOutput<Offset, Index> output;  ///< Null columns when only values are wanted.
  ProductValues<Value> values;

  struct Row {
    RegisterMerge<Ways, Offset, Index> merge;
    Value weights[Ways];
  };

  RIFFLE_INLINE void open(const Warp& warp, Row& row, Offset begin, Offset end) const {
    row.merge.open(warp, factors, begin, end);
    row.merge.load_heads(warp, factors.b.columns);
    if constexpr (has_values) {
      RIFFLE_UNROLL
      for (int way = 0; way < Ways; ++way)
        row.weights[way] = way < end - begin ? warp.load(values.a + begin + way) : Value{};
    }
  }

  /// Puts the row's next `count` entries in the two arrays.
  RIFFLE_INLINE void produce(const Warp& warp, Row& row, int count, Index* columns, Value* sums) const {
    RIFFLE_NO_UNROLL
    for (int item = 0; item < count; ++item) {
      const auto column = row.merge.lowest();
      columns[item] = static_cast<Index>(column) - factors.b.base + output.base;
      if constexpr (has_values) {
        // All loads are issued before the first addition waits for one.
        Value terms[Ways];
        bool present[Ways] = {};
        row.merge.pass(warp, factors.b.columns, column, [&](int way, Offset at) {
          terms[way] = warp.load(values.b + at);
          present[way] = true;
        });
        Value sum{};
        RIFFLE_UNROLL
        for (int way = 0; way < Ways; ++way) {
          if (present[way]) sum += row.weights[way] * terms[way];
        }
        sums[item] = scaled(values.alpha, sum);
      } else {
        row.merge.pass(warp, factors.b.columns, column, [](int, Offset) {});
      }
    }
  }

  RIFFLE_INLINE void store(const Warp& warp, const Stage& stage, int slot, Count entry) const {
    if (output.columns != nullptr) warp.store_once(output.columns + entry, stage.columns[slot]);
    if constexpr (has_values) warp.store_once(values.c + entry, stage.values[slot]);
  }

  /// A lane's own stores would each touch another line of memory, so they leave through scratch: all at
  /// once if the warp's rows are adjacent and fit, and otherwise an aligned run of each row at a time.
  RIFFLE_INLINE void write_staged(const Warp& warp, Stage& stage, Row& row, Offset at, Offset end) const {
    const Offset first = warp.shuffle(at, 0);
    const Offset total = warp_sum(warp, end - at);
    const bool at_once = total <= Warp::lanes * stride && warp.shuffle(end, Warp::lanes - 1) - first == total;
    do {
      const int count =
          static_cast<int>(at_once ? end - at : smaller<Offset>(end - at, staged - at % staged));
      const int slot = at_once ? static_cast<int>(at - first) : warp.lane() * stride;
      produce(warp, row, count, stage.columns + slot, stage.values + slot);
      warp.sync();
      if (at_once) {
        for (int item = warp.lane(); item < total; item += Warp::lanes)
          store(warp, stage, item, first + item);
      } else {
        for (int item = warp.lane(); item < Warp::lanes * staged; item += Warp::lanes) {
          const int owner = item / staged;
          const Offset owner_at = warp.shuffle(at, owner);
          if (item % staged < warp.shuffle(count, owner)) {
            store(warp, stage, owner * stride + item % staged, owner_at + item % staged);
          }
        }
      }
      at += count;
    } while (warp.sync_any(at < end));
  }

  RIFFLE_INLINE void write_merged(const Warp& warp, Stage& stage, Count index) const {
    const bool takes = index < factors.a.rows && methods[index] == RowMethod::short_row;
    if (warp.ballot(takes) == 0) return;
    const Offset at = output.offsets[smaller(index, factors.a.rows)] - output.base;
    const Offset end = takes ? output.offsets[index + 1] - output.base : at;
    Row row;
    open(warp, row, takes ? factors.a.row_begin(index) : 0, takes ? factors.a.row_end(index) : 0);
    write_staged(warp, stage, row, at, end);
  }

  RIFFLE_INLINE void write_ranked(const Team& lane, Count first, Count last) const {
    RankedProducts<Device, Value, Offset, Index> products(lane, factors, values);
    for (Count index = first; index < last; ++index) {
      if (methods[index] != RowMethod::short_row) continue;
      if (output.offsets[index] == output.offsets[index + 1]) continue;
      const Offset at = output.offsets[index] - output.base;
      products.expand(factors.a.row_begin(index), factors.a.row_end(index), Tuning::tabled_products);
      products.write(output.columns == nullptr ? nullptr : output.columns + at, output.base - factors.b.base,
                     has_values ? values.c + at : nullptr);
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    if constexpr (Team::lanes == 1) {
      write_ranked(team, tile * tile_size, smaller(factors.a.rows, (tile + 1) * tile_size));
    } else {
      static_assert(tile_size == Team::lanes);
      write_merged(team.warp(), scratch.stages[team.warp_index()], tile * tile_size + team.lane());
    }
  }
};

}  // namespace riffle::detail
