// The sampled product for a team of warps. A warp takes 32 entries at a time. Its lanes read the dense rows
// side by side, a cache line of each, and leave the products in scratch; each lane then adds up one entry's.
#pragma once

#include <riffle/detail/kernels/sddmm.hpp>

#include "team/chunk.hpp"
#include "team/entry_rows.hpp"
#include "team/fixed_order_sum.hpp"

namespace riffle::detail {

template <class Device, class Product, bool Aligned>
struct SampleByWarps {
  using Tuning = typename Device::Tuning::Sddmm;
  using Value = typename Product::Value;
  using Index = typename Product::Index;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Warp = typename Team::Warp;
  using Chunk = detail::Chunk<Value>;
  static constexpr int resident_teams = Aligned ? Tuning::resident_teams : 1;
  static constexpr int items = Tuning::items;
  static constexpr int tile_size = items * Team::lanes;
  /// A crew of lanes reads one line of a dense row, for as many consecutive entries as it has lanes.
  static constexpr int crew = 8;
  static constexpr int line_columns = crew * Chunk::size;
  static constexpr int batch = Tuning::batch;
  struct Scratch {
    Chunk products[Team::lanes][crew + 1];  // The spare chunk staggers the banks.
    Index rows[tile_size];
    Index columns[tile_size];
    Index outer_rows[2];
  };

  Product product;

  RIFFLE_INLINE void stage_entries(const Team& team, Scratch& scratch, Count begin) const {
    const auto& pattern = product.pattern;
    const Count last = smaller(begin + tile_size, pattern.nnz) - 1;
    RIFFLE_UNROLL
    for (int item = 0; item < items; ++item) {
      const int slot = warp_striped_slot<items>(team, item);
      scratch.columns[slot] = team.load_once(pattern.columns + smaller(begin + slot, last)) - pattern.base;
    }
    if (team.warp_index() < 2) {
      const Count entry = team.warp_index() == 0 ? begin : last;
      const Count row = partition_point(team.warp(), Count{0}, pattern.rows - 1,
                                        [&](Count probe) { return pattern.row_end(probe) <= entry; });
      if (team.warp().lane() == 0) scratch.outer_rows[team.warp_index()] = static_cast<Index>(row);
    }
    team.sync();
    Index rows[items];
    find_entry_rows<items>(team, scratch.rows,
                           RowOffsets<typename Product::Offset>{pattern.offsets, pattern.rows, pattern.base},
                           begin, scratch.outer_rows[0], scratch.outer_rows[1], rows);
    RIFFLE_UNROLL
    for (int item = 0; item < items; ++item) scratch.rows[warp_striped_slot<items>(team, item)] = rows[item];
    team.warp().sync();
  }

  static RIFFLE_INLINE Chunk load(const Warp& warp, const DenseRef<const Value>& from, Count row,
                                  Count column) {
    if constexpr (Aligned)
      return warp.load(reinterpret_cast<const Chunk*>(from.data + row * from.row_stride + column));
    return Chunk::gather(warp, from.at(row, column), from.column_stride, from.cols - column);
  }

  /// One line's products for the warp's entries. A test before a load would keep it out of the batch, so a
  /// lane past the last column reads the line's start, and its products are masked.
  RIFFLE_INLINE void stage_products(const Team& team, Scratch& scratch, int first_slot, Count line) const {
    const int member = team.lane() % crew;
    const int inside =
        static_cast<int>(smaller<Count>(product.g.cols - line, line_columns)) - member * Chunk::size;
    const Count column = inside > 0 ? line + member * Chunk::size : line;
    const int own_slots = first_slot + team.warp().lane() - member;
    RIFFLE_UNROLL
    for (int first = 0; first < crew; first += batch) {
      Chunk g[batch];
      Chunk x[batch];
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) {
        x[i] = load(team.warp(), product.x, scratch.columns[own_slots + first + i], column);
        g[i] = load(team.warp(), product.g, scratch.rows[own_slots + first + i], column);
      }
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) {
        RIFFLE_UNROLL
        for (int at = 0; at < Chunk::size; ++at) {
          const Value term = g[i].elements[at] * as_factor<Value>(x[i].elements[at], product.conjugates_x);
          x[i].elements[at] = at < inside ? term : Value{};
        }
        scratch.products[team.lane() - member + first + i][member] = x[i];
      }
    }
  }

  RIFFLE_INLINE Value dot(const Team& team, Scratch& scratch, int first_slot) const {
    RunningSum<Value> groups;
    groups.clear();
    RunTotals<Value> totals(groups);
    Value run{};
    RIFFLE_NO_UNROLL
    for (Count line = 0; line < product.g.cols; line += line_columns) {
      stage_products(team, scratch, first_slot, line);
      team.warp().sync();
      RIFFLE_UNROLL
      for (int member = 0; member < crew; ++member) {
        const Chunk terms = scratch.products[team.lane()][member];
        RIFFLE_UNROLL
        for (const Value term : terms.elements) run += term;
      }
      team.warp().sync();
      if ((line + line_columns) % run_length != 0 && line + line_columns < product.g.cols) continue;
      totals.add(run);
      run = {};
    }
    return totals.finish();
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count begin = tile * tile_size;
    stage_entries(team, scratch, begin);
    RIFFLE_NO_UNROLL
    for (int item = 0; item < items; ++item) {
      const int slot = warp_striped_slot<items>(team, item);
      const int first_slot = slot - team.warp().lane();
      if (begin + first_slot >= product.pattern.nnz) return;
      const Value sum = dot(team, scratch, first_slot);
      if (begin + slot < product.pattern.nnz) product.update(product.values + begin + slot, sum);
    }
  }
};

}  // namespace riffle::detail
