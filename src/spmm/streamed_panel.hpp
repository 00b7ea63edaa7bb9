// SpMM for a team of one lane, which walks its rows in order with a row of sums in vector registers.
#pragma once

#include <algorithm>

#include "spmm/panel.hpp"
#include "team/pack.hpp"

namespace riffle::detail {

template <class Device, class Product>
struct StreamedPanel {
  using Tuning = typename Device::Tuning::Spmm;
  using Value = typename Product::Value;
  using Offset = typename Product::Offset;
  using Team = TeamOf<Device, 1>;
  using Scratch = NoScratch;
  using Lanes = Pack<Value>;
  static constexpr bool vectorised = true;

  template <int Packs>
  struct Sums {
    Lanes packs[Packs];

    RIFFLE_INLINE void operator+=(const Sums& other) {
      for (int pack = 0; pack < Packs; ++pack) packs[pack] += other.packs[pack];
    }
  };

  /// Some columns of the panel. Contiguous ones fill their packs; others are read one by one.
  template <int Packs, bool Contiguous>
  struct Strip {
    int first;
    int width;
  };

  Product product;
  int lead;      ///< How many entries ahead the rows of x are prefetched.
  bool streams;  ///< Whether y is written without first being fetched into the caches.

  static StreamedPanel of(const Product& product) {
    const auto& y = product.y;
    const Count lead = Tuning::prefetch_bytes / (y.cols * Count{sizeof(Value)});
    return {product, static_cast<int>(std::clamp<Count>(lead, 1, Tuning::prefetch_entries)),
            y.rows_aligned_to(Team::streamed_alignment) && !product.update.reads_old() &&
                y.rows * y.cols * Count{sizeof(Value)} >= Device::Tuning::least_streamed_bytes};
  }

  /// Only the sparse matrix says which rows of x come next, so the hardware cannot prefetch them.
  template <int Packs, bool Contiguous>
  RIFFLE_INLINE Sums<Packs> sum_run(const Team& team, Strip<Packs, Contiguous> strip, Count begin,
                                    Count limit) const {
    const auto& a = product.a;
    const Count stride = product.x.row_stride;
    const Value* x = product.x.at(-a.base, strip.first);
    const Count end = smaller(limit, begin + run_length);
    const auto* later = a.columns + smaller<Count>(lead, a.nnz - end);
    const Value* values = a.values;
    Sums<Packs> sums;
    RIFFLE_UNROLL_ON_HOST
    for (Lanes& pack : sums.packs) pack = Lanes{};
    for (Count entry = begin; entry < end; ++entry) {
      if constexpr (Contiguous) {
        const Value* ahead = x + later[entry] * stride;
        for (unsigned at = 0; at < sizeof(sums); at += 64) team.prefetch(ahead + at / sizeof(Value));
      }
      const Lanes value = Lanes::filled(as_factor<Value>(values[entry], product.conjugated));
      const Value* row = x + a.columns[entry] * stride;
      for (int pack = 0; pack < Packs; ++pack) {
        const auto strided = [&](int at) RIFFLE_INLINED {
          return row[smaller(pack * Lanes::size + at, strip.width - 1) * product.x.column_stride];
        };
        sums.packs[pack] +=
            value * (Contiguous ? Lanes::load(row + pack * Lanes::size) : Lanes::generate(strided));
      }
    }
    return sums;
  }

  template <int Packs, bool Contiguous>
  RIFFLE_INLINE void deliver(const Team& team, Strip<Packs, Contiguous> strip, Count row,
                             const Sums<Packs>& sums) const {
    Value* y = product.y.at(row, strip.first);
    if constexpr (Contiguous && !is_complex<Value>) {
      for (int pack = 0; pack < Packs; ++pack, y += Lanes::size) {
        Lanes result = Lanes::filled(product.update.alpha) * sums.packs[pack];
        if (product.update.reads_old()) result += Lanes::filled(product.update.beta) * Lanes::load(y);
        if (streams) {
          team.store_past_caches(y, result.elements);
        } else {
          result.store(y);
        }
      }
    } else {
      for (int at = 0; at < Packs * Lanes::size && at < strip.width; ++at) {
        product.update(y + at * product.y.column_stride, sums.packs[at / Lanes::size][at % Lanes::size]);
      }
    }
  }

  template <int Packs, bool Contiguous>
  RIFFLE_INLINE void hand_over(Strip<Packs, Contiguous> strip, Count row_begin, Count entry,
                               const Sums<Packs>& run) const {
    Value* totals = product.run_totals(row_begin, entry) + strip.first;
    for (int pack = 0; pack < Packs; ++pack) run.packs[pack].store(totals + pack * Lanes::size);
  }

  /// The strips from `first` to `last` take each row in turn, so that the dense rows are read and written
  /// whole.
  template <int Packs, bool Contiguous>
  RIFFLE_INLINE void multiply(const Team& team, const RowTile<Offset>& rows, int first, int last) const {
    constexpr int width = Packs * Lanes::size;
    if (first >= last) return;
    RunningSum<Sums<Packs>> groups;
    groups.clear();
    for (Count row = rows.from.row, begin = rows.from.entry; row <= rows.to.row; ++row) {
      const Count end = row < rows.to.row ? product.a.row_end(row) : rows.to.entry;
      const Count row_begin = row == rows.from.row ? rows.from.row_begin : begin;
      const bool split = row == rows.to.row || row_begin < begin;
      for (int column = first; column < last; column += width) {
        const Strip<Packs, Contiguous> strip{column, smaller(last - column, width)};
        if (Contiguous && !split && end - begin <= run_length) {
          deliver(team, strip, row, sum_run(team, strip, begin, end));
          continue;
        }
        RunTotals<Sums<Packs>> totals(groups);
        for (Count entry = begin; entry < end; entry += run_length) {
          const Sums<Packs> run = sum_run(team, strip, entry, end);
          split ? hand_over(strip, row_begin, entry, run) : totals.add(run);
        }
        if (!split) deliver(team, strip, row, totals.finish());
      }
      begin = end;
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const RowTile<Offset> rows{product.cuts.find(team, product.a, tile),
                               product.cuts.find(team, product.a, tile + 1)};
    product.ends.record(team, rows, tile);
    const bool contiguous = product.x.column_stride == 1 && product.y.column_stride == 1;
    const int width = static_cast<int>(product.y.cols);
    const int wide_end = contiguous ? width - width % (8 * Lanes::size) : 0;
    const int narrow_end = contiguous ? width - width % (2 * Lanes::size) : 0;
    multiply<8, true>(team, rows, 0, wide_end);
    multiply<2, true>(team, rows, wide_end, narrow_end);
    for (int first = narrow_end; first < width; first += 2 * Lanes::size)
      multiply<2, false>(team, rows, first, smaller(width, first + 2 * Lanes::size));
    if (streams) team.finish_stores_past_caches();
  }
};

}  // namespace riffle::detail
