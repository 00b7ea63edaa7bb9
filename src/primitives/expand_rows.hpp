// From row offsets to one row index for each entry.
#pragma once

#include <riffle/detail/csr_ref.hpp>

#include "team/entry_rows.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
struct ExpandRows {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  static constexpr int items = 2 * Device::Tuning::array_items;
  static constexpr int tile_size = Team::lanes * items;
  struct Scratch {
    Index rows[tile_size + rows_overrun];
  };

  RowOffsets<Offset> matrix;
  Count nnz;
  Index* row_indices;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count begin = tile * tile_size;
    const int size = static_cast<int>(smaller<Count>(tile_size, nnz - begin));
    const auto row_of = [&](Count entry) {
      return static_cast<Index>(partition_point(team.warp(), Count{0}, matrix.rows - 1,
                                                [&](Count row) { return matrix.begin(row + 1) <= entry; }));
    };
    if constexpr (Team::lanes == 1) {
      write_entry_rows(matrix, row_of(begin), begin, size, scratch.rows);
      for (int slot = 0; slot < size; ++slot) row_indices[begin + slot] = scratch.rows[slot];
    } else {
      Index rows[items];
      find_entry_rows(team, scratch.rows, matrix, begin, row_of(begin), row_of(begin + size - 1), rows);
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        const int slot = warp_striped_slot<items>(team, step);
        if (slot < size) row_indices[begin + slot] = rows[step] + matrix.base;
      }
    }
  }
};

template <class Device, class Offset, class Index>
void expand_rows(const Device& device, const PatternRef<Offset, Index>& a, Index* row_indices) {
  using Kernel = ExpandRows<Device, Offset, Index>;
  launch(device, "riffle::expand_rows", divide_up<Count>(a.nnz, Kernel::tile_size),
         Kernel{{a.offsets, a.rows, a.base}, a.nnz, row_indices});
}

}  // namespace riffle::detail
