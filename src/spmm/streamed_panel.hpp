// SpMM for a team of one lane, which walks its rows in order with a row of sums in vector registers.
#pragma once

#include <algorithm>

#include "spmm/panel.hpp"
#include "team/pack.hpp"

namespace riffle::detail {

/// With `Wide`, the rows of x and y are contiguous and whole packs of 64 bytes.
template <class Device, class Product, bool Wide>
struct StreamedPanel {
  using Tuning = typename Device::Tuning::Spmm;
  using Value = typename Product::Value;
  using Offset = typename Product::Offset;
  using Team = TeamOf<Device, 1>;
  using Scratch = NoScratch;
  static constexpr bool vectorised = true;
  static constexpr bool wide = Wide;
  static constexpr int full = 32;  ///< Bytes in a pack.
  static constexpr int half = 16;
  static constexpr int pack_size = Pack<Value>::size;

  /// Up to `most` columns of the panel. Contiguous ones are at least a pack, and their last packs overlap if
  /// they are fewer than `most`. Others are read one by one.
  template <int Packs, int Bytes, bool Contiguous>
  struct Strip {
    using Lanes = Pack<Value, Bytes>;
    static constexpr int packs = Packs;
    static constexpr int most = Packs * Lanes::size;
    static constexpr bool contiguous = Contiguous;

    struct Sums {
      Lanes packs[Packs];

      RIFFLE_INLINE void operator+=(const Sums& other) {
        for (int pack = 0; pack < Packs; ++pack) packs[pack] += other.packs[pack];
      }
    };

    int first;
    int width;

    /// The widest strips are always full, and no other is under half full.
    [[nodiscard]] RIFFLE_INLINE Count column_of(int pack) const {
      const bool fixed = Wide || !Contiguous || Packs == 8 || 2 * pack < Packs;
      return fixed ? pack * Lanes::size : smaller(pack * Lanes::size, width - Lanes::size);
    }
  };

  Product product;
  int lead;      ///< How many entries ahead the rows of x are prefetched, or 0 if a cache holds them all.
  bool streams;  ///< Whether y is written without first being fetched into the caches.

  static StreamedPanel of(const Product& product) {
    const auto& y = product.y;
    const Count lead = Tuning::prefetch_bytes / (y.cols * Count{sizeof(Value)});
    const bool cached = product.x.rows * y.cols * Count{sizeof(Value)} <= Tuning::cached_bytes;
    return {product, cached ? 0 : static_cast<int>(std::clamp<Count>(lead, 1, Tuning::prefetch_entries)),
            y.rows_aligned_to(Team::streamed_alignment) && y.cols % (2 * pack_size) == 0 &&
                !product.update.reads_old() &&
                y.rows * y.cols * Count{sizeof(Value)} >= Device::Tuning::least_streamed_bytes};
  }

  /// Only the sparse matrix says which rows of x come next, so the hardware cannot prefetch them.
  template <class Strip>
  RIFFLE_INLINE auto sum_run(const Team& team, Strip strip, Count begin, Count end) const {
    using Lanes = typename Strip::Lanes;
    const auto& a = product.a;
    const Count stride = product.x.row_stride;
    const Value* x = product.x.at(-a.base, strip.first);
    const auto* later = a.columns + smaller<Count>(lead, a.nnz - end);
    const Value* values = a.values;
    // Not the result itself, which the compiler would keep in memory wherever the caller takes its address.
    Lanes sums[Strip::packs];
    RIFFLE_UNROLL_ON_HOST
    for (Lanes& pack : sums) pack = Lanes{};
    const auto add = [&](Count entry, bool prefetches) RIFFLE_INLINED {
      if (prefetches) {
        const Value* ahead = x + later[entry] * stride;
        for (unsigned at = 0; at < sizeof(sums); at += 64) team.prefetch(ahead + at / sizeof(Value));
      }
      const Lanes value = Lanes::filled(as_factor<Value>(values[entry], product.conjugated));
      const Value* row = x + a.columns[entry] * stride;
      for (int pack = 0; pack < Strip::packs; ++pack) {
        const auto strided = [&](int at) RIFFLE_INLINED {
          return row[smaller(pack * Lanes::size + at, strip.width - 1) * product.x.column_stride];
        };
        sums[pack] +=
            value * (Strip::contiguous ? Lanes::load(row + strip.column_of(pack)) : Lanes::generate(strided));
      }
    };
    const bool prefetches = Strip::contiguous && lead > 0;
    Count entry = begin;
    if constexpr (Wide && Strip::packs <= 2) {
      for (; !prefetches && entry + 4 <= end; entry += 4) {
        RIFFLE_UNROLL_ON_HOST
        for (int step = 0; step < 4; ++step) add(entry + step, false);
      }
    }
    for (; entry < end; ++entry) add(entry, prefetches);
    typename Strip::Sums result;
    RIFFLE_UNROLL_ON_HOST
    for (int pack = 0; pack < Strip::packs; ++pack) result.packs[pack].elements = sums[pack].elements;
    return result;
  }

  template <class Strip>
  RIFFLE_INLINE void deliver(const Team& team, Strip strip, Count row, typename Strip::Sums sums) const {
    using Lanes = typename Strip::Lanes;
    Value* y = product.y.at(row, strip.first);
    if constexpr (Strip::contiguous && !is_complex<Value>) {
      // All old values are read first, as packs may overlap.
      for (int pack = 0; pack < Strip::packs; ++pack) {
        sums.packs[pack] = Lanes::filled(product.update.alpha) * sums.packs[pack];
        if (product.update.reads_old())
          sums.packs[pack] += Lanes::filled(product.update.beta) * Lanes::load(y + strip.column_of(pack));
      }
      for (int pack = 0; pack < Strip::packs; ++pack) {
        if (streams) {
          team.store_past_caches(y + strip.column_of(pack), sums.packs[pack].elements);
        } else {
          sums.packs[pack].store(y + strip.column_of(pack));
        }
      }
    } else {
      for (int at = 0; at < Strip::most && at < strip.width; ++at) {
        product.update(y + at * product.y.column_stride, sums.packs[at / Lanes::size][at % Lanes::size]);
      }
    }
  }

  template <class Strip>
  RIFFLE_INLINE void hand_over(Strip strip, Count row_begin, Count entry,
                               const typename Strip::Sums& run) const {
    Value* totals = product.run_totals(row_begin, entry) + strip.first;
    for (int pack = 0; pack < Strip::packs; ++pack) run.packs[pack].store(totals + strip.column_of(pack));
  }

  /// Takes rows until one is longer than a run, and returns where it stopped. A narrow strip does little for
  /// each row, so this loop stays clear of the others' registers.
  template <class Strip>
  RIFFLE_INLINE Count multiply_short_rows(const Team& team, Strip strip, Count row, Count end_row) const {
    for (Count begin = product.a.row_begin(row); row < end_row; ++row) {
      const Count end = product.a.row_end(row);
      if (end - begin > run_length) break;
      deliver(team, strip, row, sum_run(team, strip, begin, end));
      begin = end;
    }
    return row;
  }

  /// The strips from `first` to `last` take each row in turn, so that the dense rows are read and written
  /// whole.
  template <class Strip>
  RIFFLE_INLINE void multiply(const Team& team, const RowTile<Offset>& rows, int first, int last) const {
    using Sums = typename Strip::Sums;
    constexpr int width = Strip::most;
    RunningSum<Sums> groups;
    groups.clear();
    for (Count row = rows.from.row, begin = rows.from.entry; row <= rows.to.row; ++row) {
      if (Strip::most < 8 * pack_size && row > rows.from.row) {
        row = multiply_short_rows(team, Strip{first, last - first}, row, rows.to.row);
        begin = product.a.row_begin(row);
      }
      const Count end = row < rows.to.row ? product.a.row_end(row) : rows.to.entry;
      const Count row_begin = row == rows.from.row ? rows.from.row_begin : begin;
      const bool split = row == rows.to.row || row_begin < begin;
      for (int column = first; column < last; column += width) {
        const Strip strip{column, smaller(last - column, width)};
        if (Strip::most == 8 * pack_size && !split && end - begin <= run_length) {
          deliver(team, strip, row, sum_run(team, strip, begin, end));
          continue;
        }
        RunTotals<Sums> totals(groups);
        for (Count entry = begin; entry < end; entry += run_length) {
          const Sums run = sum_run(team, strip, entry, smaller(end, entry + run_length));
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
    for (int first = 0, last = 0; first < width; first = last) {
      const int left = width - first;
      const auto take = [&]<class Strip>(Strip /*type*/, int columns) RIFFLE_INLINED {
        last = first + smaller(columns, left);
        multiply<Strip>(team, rows, first, last);
      };
      if constexpr (Wide) {
        if (left >= 8 * pack_size) {
          take(Strip<4, 2 * full, true>{}, left - left % (8 * pack_size));
        } else if (left >= 4 * pack_size) {
          take(Strip<2, 2 * full, true>{}, 4 * pack_size);
        } else {
          take(Strip<1, 2 * full, true>{}, left);
        }
      } else if (contiguous && left >= 8 * pack_size) {
        take(Strip<8, full, true>{}, left - left % (8 * pack_size));
      } else if (contiguous && left > 2 * pack_size) {
        take(Strip<4, full, true>{}, 4 * pack_size);
      } else if (contiguous && left > pack_size) {
        take(Strip<2, full, true>{}, left);
      } else if (left > pack_size || is_complex<Value>) {
        take(Strip<2, full, false>{}, 2 * pack_size);
      } else if constexpr (!is_complex<Value>) {
        contiguous && 2 * left >= pack_size ? take(Strip<2, half, true>{}, left)
                                            : take(Strip<2, half, false>{}, left);
      }
    }
    if (streams) team.finish_stores_past_caches();
  }
};

}  // namespace riffle::detail
