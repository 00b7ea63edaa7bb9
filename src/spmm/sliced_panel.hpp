// SpMM with a cache line of dense columns, from a CPU plan's slices. So narrow a product is bound by its
// instructions and by the branches at the ends of rows, and a slice shares those among its rows.
#pragma once

#include <algorithm>
#include <atomic>

#include "spmm/strip.hpp"
#include "spmv/slice_tiles.hpp"
#include "tuning/spmv.hpp"

namespace riffle::detail {

inline constexpr int sliced_panel_bytes = 64;

/// The rows of x follow each other with no gap. `Turned` ones do not start their cache lines.
template <class Device, class Product, bool Wide, bool Turned>
struct SlicedPanel {
  using Value = typename Product::Value;
  using Index = typename Product::Index;
  using Format = Slices<Value, Index, Device::Tuning::Spmv::slice_height>;
  using Team = TeamOf<Device, 1>;
  using Scratch = NoScratch;
  static constexpr bool vectorised = true;
  static constexpr bool wide = Wide;
  static constexpr int height = Format::height;
  static constexpr int width = sliced_panel_bytes / sizeof(Value);
  static constexpr int packs = Wide ? 1 : 2;
  static constexpr int abreast = height / packs;
  using Line = Strip<Team, Product, packs, sliced_panel_bytes / packs, true>;
  using Lanes = typename Line::Lanes;
  using Sums = typename Line::Sums;

  StreamedOperands<Product> operands;
  SliceTiles<Format, typename Product::Offset> tiles;
  Value* run_totals;
  Value* copies;  ///< If not null, room for each worker's own x, in which the rows start their lines.

  /// Sums the pieces of the slots from `first` on. One that has ended reads zeros, since x may be infinite.
  template <ColumnCode Code>
  RIFFLE_INLINE void sum_pieces(const Line& line, const Value* x, SliceHeader header, const Slot* slots,
                                int first, Sums (&totals)[abreast]) const {
    alignas(sliced_panel_bytes) static constexpr Value zeros[2 * width] = {};
    const Value* values = tiles.slices.values(header) + first;
    const Index* origins = tiles.slices.origins(header);
    const auto* differences = tiles.slices.template differences<Code>(header) + first;
    const int steps = header.steps();
    const int shortest = slots[first + abreast - 1].length();
    SlicePrefetcher<Format> ahead(tiles, header, Device::Tuning::Spmm::slice_prefetch_bytes);
    for (int step = 0; step < steps;) {
      Lanes runs[abreast * packs];
      RIFFLE_UNROLL_ON_HOST
      for (Lanes& pack : runs) pack = Lanes{};
      const auto add_step = [&](bool masks) RIFFLE_INLINED {
        ahead.step(line.team);
        const Value* origin = Code == ColumnCode::full ? x : x + Count{origins[step]} * width;
        keep_in_register(origin);
        RIFFLE_UNROLL_ON_HOST
        for (int i = 0; i < abreast; ++i) {
          const Slot slot = slots[first + i];
          const Count difference =
              Code == ColumnCode::diagonal ? slot.place : differences[Count{step} * height + i];
          const Value* row = origin + difference * width;
          if (masks) {
            keep_in_register(row);
            row = step < slot.stored_length ? row : zeros;
          }
          // Keeps GCC from loading the values together, and then shuffling each into place.
          std::atomic_signal_fence(std::memory_order_seq_cst);
          const Lanes value = Lanes::filled(values[Count{step} * height + i]);
          for (int pack = 0; pack < packs; ++pack)
            runs[i * packs + pack] += value * line.load_turned(row, pack, Turned);
        }
      };
      const int end = smaller(steps, step + run_length);
      for (const int even_end = smaller(end, shortest); step < even_end; ++step) add_step(false);
      for (; step < end; ++step) add_step(true);
      RIFFLE_UNROLL_ON_HOST
      for (int at = 0; at < abreast * packs; ++at) totals[at / packs].packs[at % packs] += runs[at];
    }
  }

  RIFFLE_INLINE void multiply(const Line& line, const Value* x, Count slice, int first) const {
    const SliceHeader header = tiles.slices.headers[slice];
    const Slot* slots = tiles.slices.slots + slice * height;
    Sums totals[abreast];
    RIFFLE_UNROLL_ON_HOST
    for (int at = 0; at < abreast * packs; ++at) totals[at / packs].packs[at % packs] = Lanes{};
    with_code(header.code(),
              [&](auto code) RIFFLE_INLINED { sum_pieces<code>(line, x, header, slots, first, totals); });
    const Count window = Format::first_piece_of_window(slice);
    RIFFLE_UNROLL_ON_HOST
    for (int i = 0; i < abreast; ++i) {
      const Slot slot = slots[first + i];
      if (!slot.present()) break;
      if constexpr (Turned) line.straighten(totals[i].packs, totals[i]);
      if (window < tiles.first_run) {
        line.deliver(window + slot.place, totals[i]);
      } else {
        line.store(totals[i], run_totals + (window - tiles.first_run + slot.place) * width);
      }
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Line line{team, operands, 0, width};
    const auto [begin, end] = tiles.slices_of(tile);
    const Value* x = operands.product.x.data - (Turned ? line.turn() : 0);
    if (copies != nullptr) {
      const Count size = operands.product.x.rows * width;
      x = std::copy_n(x, size, copies + team.worker() * size) - size;
    }
    for (Count slice = begin; slice < end; ++slice) {
      // A window's rows come in an order that the hardware cannot foresee.
      const Count ahead = slice * height + window_pieces;
      if (!operands.streams && ahead + height <= operands.product.y.rows) {
        for (int row = 0; row < height; ++row) team.prefetch(operands.product.y.at(ahead + row, 0));
      }
      RIFFLE_COLD_LOOP
      for (int first = 0; first < height; first += abreast) multiply(line, x, slice, first);
    }
    RunningSum<Sums> groups;
    groups.clear();
    tiles.finish_long_rows(team, begin, end, [&](Count row, Count run, Count last) RIFFLE_INLINED {
      RunTotals<Sums> totals(groups);
      for (; run < last; ++run) {
        Sums total;
        for (int pack = 0; pack < packs; ++pack)
          total.packs[pack] = line.load(run_totals + run * width, pack);
        totals.add(total);
      }
      line.deliver(row, totals.finish());
    });
    if (operands.streams) team.finish_stores_past_caches();
  }
};

}  // namespace riffle::detail
