// SpMM with a cache line of dense columns, from a CPU plan's slices. So narrow a product is bound by its
// instructions and by the branches at the ends of rows, and a slice shares those among its rows.
#pragma once

#include <atomic>

#include "primitives/locality.hpp"
#include "spmm/strip.hpp"
#include "spmv/sliced_matrix.hpp"

namespace riffle::detail {

inline constexpr int sliced_panel_bytes = 64;

/// The rows of x follow each other with no gap.
template <class Device, class Product, bool Wide>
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

  /// Sums the pieces of the slots from `first` on. One that has ended reads zeros, since x may be infinite.
  template <ColumnCode Code>
  RIFFLE_INLINE void sum_pieces(const Team& team, SliceHeader header, const Slot* slots, int first,
                                Sums (&totals)[abreast]) const {
    alignas(sliced_panel_bytes) static constexpr Value zeros[width] = {};
    const Value* values = tiles.slices.values(header) + first;
    const Index* origins = tiles.slices.origins(header);
    const auto* differences = tiles.slices.template differences<Code>(header) + first;
    const Value* x = operands.product.x.data;
    const int steps = header.steps();
    const int shortest = slots[first + abreast - 1].length();
    SlicePrefetcher<Device, Format> ahead(tiles, header);
    for (int step = 0; step < steps;) {
      Lanes runs[abreast * packs];
      RIFFLE_UNROLL_ON_HOST
      for (Lanes& pack : runs) pack = Lanes{};
      const auto add_step = [&](bool masks) RIFFLE_INLINED {
        ahead.step(team);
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
            runs[i * packs + pack] += value * Lanes::load(row + pack * Lanes::size);
        }
      };
      const int end = smaller(steps, step + run_length);
      for (const int even_end = smaller(end, shortest); step < even_end; ++step) add_step(false);
      for (; step < end; ++step) add_step(true);
      RIFFLE_UNROLL_ON_HOST
      for (int at = 0; at < abreast * packs; ++at) totals[at / packs].packs[at % packs] += runs[at];
    }
  }

  RIFFLE_INLINE void multiply(const Team& team, const Line& line, Count slice, int first) const {
    const SliceHeader header = tiles.slices.headers[slice];
    const Slot* slots = tiles.slices.slots + slice * height;
    Sums totals[abreast];
    RIFFLE_UNROLL_ON_HOST
    for (int at = 0; at < abreast * packs; ++at) totals[at / packs].packs[at % packs] = Lanes{};
    with_code(header.code(),
              [&](auto code) RIFFLE_INLINED { sum_pieces<code>(team, header, slots, first, totals); });
    const Count window = Format::first_piece_of_window(slice);
    RIFFLE_UNROLL_ON_HOST
    for (int i = 0; i < abreast; ++i) {
      const Slot slot = slots[first + i];
      if (!slot.present()) break;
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
    for (Count slice = begin; slice < end; ++slice) {
      // A window's rows come in an order that the hardware cannot foresee.
      const Count ahead = slice * height + window_pieces;
      if (!operands.streams && ahead + height <= operands.product.y.rows) {
        for (int row = 0; row < height; ++row) team.prefetch(operands.product.y.at(ahead + row, 0));
      }
      RIFFLE_COLD_LOOP
      for (int first = 0; first < height; first += abreast) multiply(team, line, slice, first);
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

/// A plan's second form of its matrix, for real values on a CPU.
template <class Device, class Value, class Offset, class Index>
class NarrowSpmm {
  using Matrix = CsrRef<Value, Offset, Index>;
  static constexpr int width = sliced_panel_bytes / sizeof(Value);

 public:
  /// Slices do not prefetch x, and do not share the reads of twins.
  static bool pays(const Matrix& a, const Buffer<bool>& twins) {
    using Vectors = typename TeamOf<Device, 1>::Wide;
    if constexpr (Vectors::compiled) {
      if (Vectors::exist() && 2 * std::count(twins.data(), twins.data() + a.rows, true) > a.rows)
        return false;
    }
    return a.nnz > 0 && !columns_are_scattered(a, Device::Tuning::Spmm::widest_sliced);
  }
  static bool takes(const DenseRef<const Value>& x, const DenseRef<Value>& y) {
    return x.cols == width && x.row_stride == width && x.column_stride == 1 && y.column_stride == 1;
  }

  NarrowSpmm(const Device& device, const Matrix& a)
      : slices_(device, a, {Op::none, SpmvLayout::slices}),
        run_totals_(device, slices_.long_runs() * width) {}

  void take_values(const Device& device, const Matrix& a) { slices_.take_values(device, a); }

  void multiply(const Device& device, const DenseRef<const Value>& x, Update<Value> update,
                const DenseRef<Value>& y) const {
    using Product = PanelProduct<Value, Offset, Index>;
    using Vectors = typename TeamOf<Device, 1>::Wide;
    const auto operands =
        StreamedOperands<Product>::template of<Device>({{}, false, x, update, y, {}, {}, {}}, nullptr);
    const auto tiles = slices_.tiles(device);
    const auto run = [&]<bool Wide>(std::bool_constant<Wide>) {
      launch(device, "riffle::spmm::slices", tiles.count,
             SlicedPanel<Device, Product, Wide>{operands, tiles, run_totals_.data()});
    };
    if constexpr (Vectors::compiled) {
      if (Vectors::exist()) return run(std::true_type{});
    }
    run(std::false_type{});
  }

 private:
  SlicedMatrix<Device, Value, Offset, Index> slices_;
  Buffer<Value> run_totals_;
};

}  // namespace riffle::detail
