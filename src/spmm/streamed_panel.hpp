// SpMM for a team of one lane, which walks its rows in order with a row of sums in vector registers.
#pragma once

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

  /// Only the sparse matrix says which rows of x come next, so the hardware cannot prefetch them.
  template <int Packs, bool Contiguous>
  RIFFLE_INLINE Sums<Packs> sum_run(const Team& team, Strip<Packs, Contiguous> strip, Count begin,
                                    Count limit) const {
    const auto& a = product.a;
    const Value* x = product.x.at(0, strip.first);
    Sums<Packs> sums{};
    for (Count entry = begin; entry < smaller(limit, begin + run_length); ++entry) {
      if constexpr (Contiguous) {
        const Value* ahead =
            x + a.column(smaller(entry + Tuning::prefetch_entries, a.nnz - 1)) * product.x.row_stride;
        for (unsigned at = 0; at < sizeof(sums); at += 64) team.prefetch(ahead + at / sizeof(Value));
      }
      const Lanes value = Lanes::filled(as_factor<Value>(a.values[entry], product.conjugated));
      const Value* row = x + a.column(entry) * product.x.row_stride;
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
  RIFFLE_INLINE void deliver(Strip<Packs, Contiguous> strip, Count row, const Sums<Packs>& sums) const {
    Value* y = product.y.at(row, strip.first);
    if constexpr (Contiguous && !is_complex<Value>) {
      for (int pack = 0; pack < Packs; ++pack, y += Lanes::size) {
        Lanes result = Lanes::filled(product.update.alpha) * sums.packs[pack];
        if (product.update.reads_old()) result += Lanes::filled(product.update.beta) * Lanes::load(y);
        result.store(y);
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

  template <int Packs, bool Contiguous>
  RIFFLE_INLINE void multiply(const Team& team, const RowTile<Offset>& rows,
                              Strip<Packs, Contiguous> strip) const {
    RunningSum<Sums<Packs>> groups;
    groups.clear();
    for (Count row = rows.from.row, begin = rows.from.entry; row <= rows.to.row; ++row) {
      const Count end = row < rows.to.row ? product.a.row_end(row) : rows.to.entry;
      const Count row_begin = row == rows.from.row ? rows.from.row_begin : begin;
      const bool split = row == rows.to.row || row_begin < begin;
      if (Contiguous && !split && end - begin <= run_length) {
        deliver(strip, row, sum_run(team, strip, std::exchange(begin, end), end));
        continue;
      }
      RunTotals<Sums<Packs>> totals(groups);
      for (; begin < end; begin += run_length) {
        const Sums<Packs> run = sum_run(team, strip, begin, end);
        split ? hand_over(strip, row_begin, begin, run) : totals.add(run);
      }
      if (!split) deliver(strip, row, totals.finish());
      begin = end;
    }
  }

  /// Strips of `Packs` while they fit, then narrower ones.
  template <int Packs>
  RIFFLE_INLINE int multiply_contiguous(const Team& team, const RowTile<Offset>& rows, int first) const {
    constexpr int width = Packs * Lanes::size;
    for (; first + width <= product.y.cols; first += width)
      multiply(team, rows, Strip<Packs, true>{first, width});
    if constexpr (Packs > 2) return multiply_contiguous<2>(team, rows, first);
    return first;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const RowTile<Offset> rows{product.cuts.find(team, product.a, tile),
                               product.cuts.find(team, product.a, tile + 1)};
    product.ends.record(team, rows, tile);
    const bool contiguous = product.x.column_stride == 1 && product.y.column_stride == 1;
    const int width = static_cast<int>(product.y.cols);
    for (int first = contiguous ? multiply_contiguous<8>(team, rows, 0) : 0; first < width;
         first += 2 * Lanes::size) {
      multiply(team, rows, Strip<2, false>{first, smaller(width - first, 2 * Lanes::size)});
    }
  }
};

}  // namespace riffle::detail
