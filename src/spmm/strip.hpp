// What a team of one lane does with a strip of the dense columns, whose sums fit its vector registers.
#pragma once

#include <algorithm>

#include "spmm/panel.hpp"
#include "team/pack.hpp"
#include "tuning/spmm.hpp"

namespace riffle::detail {

/// The operands, and how to move them through the caches.
template <class Product>
struct StreamedOperands {
  Product product;
  const bool* twins;  ///< If not null, whether each row has the columns of the next.
  int lead;      ///< How many entries ahead the rows of x are prefetched, or 0 if a cache holds them all.
  bool streams;  ///< Whether y is written without first being fetched into the caches.
  bool has_aligned_lines;
  int x_turn;  ///< How many bytes into a cache line the rows of x start, if that is the same for all.

  template <class Device>
  static StreamedOperands of(const Product& product, const bool* twins) {
    using Tuning = typename Device::Tuning::Spmm;
    const auto& y = product.y;
    const Count row_bytes = y.cols * Count{sizeof(typename Product::Value)};
    const Count lead = std::clamp<Count>(Tuning::prefetch_bytes / row_bytes, 1, Tuning::prefetch_entries);
    const bool x_turns = product.x.row_stride * sizeof(*y.data) % 64 == 0;
    return {product,
            twins,
            product.x.rows * row_bytes <= Tuning::cached_bytes ? 0 : static_cast<int>(lead),
            y.rows_aligned_to(TeamOf<Device, 1>::streamed_alignment) && row_bytes % 64 == 0 &&
                !product.update.reads_old() && y.rows * row_bytes >= Device::Tuning::least_streamed_bytes,
            y.rows_aligned_to(64),
            x_turns ? static_cast<int>(reinterpret_cast<std::uintptr_t>(product.x.data) % 64) : 0};
  }
};

/// Up to `most` columns of the panel. Contiguous ones are at least a pack, and their last packs overlap if
/// they are fewer than `most`. Others are read one by one.
template <class Team, class Product, int Packs, int Bytes, bool Contiguous>
struct Strip {
  using Value = typename Product::Value;
  using Lanes = Pack<Value, Bytes>;
  static constexpr int most = Packs * Lanes::size;
  /// So few sums would wait for each other's additions.
  static constexpr bool is_narrow = Packs <= 2 && Contiguous;
  /// A store that misses holds up those after it, so y is prefetched.
  static constexpr int rows_ahead = 4;
  static constexpr bool is_widest = Packs == 8;

  struct Sums {
    Lanes packs[Packs];

    RIFFLE_INLINE void operator+=(const Sums& other) {
      RIFFLE_UNROLL_ON_HOST
      for (int pack = 0; pack < Packs; ++pack) packs[pack] += other.packs[pack];
    }
  };

  const Team& team;
  const StreamedOperands<Product>& operands;
  int first;
  int width;

  /// The widest strips and those of the widest packs are always full, and no other is under half full.
  [[nodiscard]] RIFFLE_INLINE Count column_of(int pack) const {
    const bool fixed = Bytes == 64 || !Contiguous || is_widest || 2 * pack < Packs;
    return fixed ? pack * Lanes::size : smaller(pack * Lanes::size, width - Lanes::size);
  }

  [[nodiscard]] RIFFLE_INLINE Lanes load(const Value* row, int pack) const {
    if constexpr (Contiguous) return Lanes::load(row + column_of(pack));
    return Lanes::generate([&](int at) RIFFLE_INLINED {
      return row[smaller(pack * Lanes::size + at, width - 1) * operands.product.x.column_stride];
    });
  }

  /// The widest packs read x in whole cache lines, from this many elements before each row.
  [[nodiscard]] RIFFLE_INLINE int turn() const {
    return Bytes == 64 ? operands.x_turn / static_cast<int>(sizeof(Value)) : 0;
  }

  /// A pack of the row of x that starts in `line`. `turned` says that it does not start the line.
  [[nodiscard]] RIFFLE_INLINE Lanes load_turned(const Value* line, int pack, bool turned) const {
    if constexpr (Bytes == 64) {
      if (pack == 0 && turned) {
        Lanes ends;
        typename Team::Wide::Turn{operands.x_turn}.load_ends(line, line + most, &ends);
        return ends;
      }
    }
    return load(line, pack);
  }

  /// Puts the sums of turned rows in the order of their columns.
  RIFFLE_INLINE void straighten(const Lanes* turned, Sums& sums) const {
    RIFFLE_UNROLL_ON_HOST
    for (int pack = 0; pack < Packs; ++pack) {
      Lanes own = turned[pack];
      if constexpr (Bytes == 64) {
        const Lanes next = turned[(pack + 1) % Packs];
        typename Team::Wide::Turn{operands.x_turn}.straighten(&own, &next, &own);
      }
      sums.packs[pack].elements = own.elements;
    }
  }

  /// Sums some runs of one length side by side, each `apart` entries after the last. `Twins` have the same
  /// columns. Only the sparse matrix says which rows of x come next, so the hardware cannot prefetch them.
  template <int Runs, bool Twins>
  RIFFLE_INLINE void sum_runs(Count begin, Count end, Count apart, Sums (&result)[Runs]) const {
    const Product& product = operands.product;
    const auto& a = product.a;
    const Count stride = product.x.row_stride;
    const Value* x = product.x.at(-a.base, first) - turn();
    const Count last_run = (Runs - 1) * apart;
    const Count lead = Twins ? last_run + operands.lead : Runs * operands.lead;
    const auto* later = a.columns + smaller<Count>(lead, a.nnz - end - (Twins ? 0 : last_run));
    const Value* values = a.values;
    // Not the result itself, which the compiler would keep in memory wherever the caller takes its address.
    Lanes sums[Runs * Packs];
    RIFFLE_UNROLL_ON_HOST
    for (Lanes& pack : sums) pack = Lanes{};
    const bool prefetches = Contiguous && operands.lead > 0;
    const bool turned = turn() != 0;
    for (Count entry = begin; entry < end; ++entry) {
      Lanes factors[Runs];
      RIFFLE_UNROLL_ON_HOST
      for (int run = 0; run < Runs; ++run) {
        factors[run] = Lanes::filled(as_factor<Value>(values[entry + run * apart], product.conjugated));
        if (!prefetches || (Twins && run > 0)) continue;
        const Value* ahead = x + later[entry + run * apart] * stride;
        RIFFLE_UNROLL_ON_HOST
        for (unsigned at = 0; at < sizeof(Sums); at += 64) team.prefetch(ahead + at / sizeof(Value));
      }
      RIFFLE_UNROLL_ON_HOST
      for (int pack = 0; pack < Packs; ++pack) {
        Lanes read;
        RIFFLE_UNROLL_ON_HOST
        for (int run = 0; run < Runs; ++run) {
          if (!Twins || run == 0)
            read = load_turned(x + a.columns[entry + run * apart] * stride, pack, turned);
          sums[run * Packs + pack] += factors[run] * read;
        }
      }
    }
    RIFFLE_UNROLL_ON_HOST
    for (int run = 0; run < Runs; ++run) straighten(sums + run * Packs, result[run]);
  }

  /// Sums some twin rows, or one row or part of it, of at most a group.
  template <int Rows>
  RIFFLE_INLINE void sum_group(Count begin, Count end, Sums (&totals)[Rows]) const {
    if ((Rows > 1 || is_widest) && end - begin <= run_length)
      return sum_runs<Rows, true>(begin, end, end - begin, totals);
    RIFFLE_UNROLL_ON_HOST
    for (int at = 0; at < Rows * Packs; ++at) totals[at / Packs].packs[at % Packs] = Lanes{};
    Count entry = begin;
    if constexpr (Rows == 1 && is_narrow) {
      for (; end - entry >= 2 * run_length; entry += 2 * run_length) {
        Sums pair[2];
        sum_runs<2, false>(entry, entry + run_length, run_length, pair);
        for (const Sums& run : pair) totals[0] += run;
      }
    }
    for (; entry < end; entry += run_length) {
      Sums runs[Rows];
      sum_runs<Rows, true>(entry, smaller(end, entry + run_length), end - begin, runs);
      RIFFLE_UNROLL_ON_HOST
      for (int row = 0; row < Rows; ++row) totals[row] += runs[row];
    }
  }

  template <int Rows>
  RIFFLE_INLINE void multiply_twins(Count row, Count begin, Count end) const {
    Sums totals[Rows];
    sum_group(begin, end, totals);
    RIFFLE_UNROLL_ON_HOST
    for (int twin = 0; twin < Rows; ++twin) deliver(row + twin, totals[twin]);
  }

  RIFFLE_INLINE void store(const Sums& sums, Value* panel_row) const {
    if constexpr (Contiguous) {
      RIFFLE_UNROLL_ON_HOST
      for (int pack = 0; pack < Packs; ++pack) sums.packs[pack].store(panel_row + first + column_of(pack));
    } else {
      for (int at = 0; at < most && at < width; ++at)
        panel_row[first + at] = sums.packs[at / Lanes::size][at % Lanes::size];
    }
  }

  RIFFLE_INLINE void store_past_caches(Value* to, const Lanes& pack) const {
    if constexpr (Bytes == 64) {
      if (operands.has_aligned_lines) return Team::Wide::store_past_caches(to, &pack);
    }
    team.store_past_caches(to, pack);
  }

  RIFFLE_INLINE void deliver(Count row, Sums sums) const {
    const auto& update = operands.product.update;
    Value* y = operands.product.y.at(row, first);
    if constexpr (Contiguous && !is_complex<Value>) {
      // All old values are read first, as packs may overlap.
      RIFFLE_UNROLL_ON_HOST
      for (int pack = 0; pack < Packs; ++pack) {
        sums.packs[pack] = Lanes::filled(update.alpha) * sums.packs[pack];
        if (update.reads_old())
          sums.packs[pack] += Lanes::filled(update.beta) * Lanes::load(y + column_of(pack));
      }
      RIFFLE_UNROLL_ON_HOST
      for (int pack = 0; pack < Packs; ++pack) {
        if (operands.streams) {
          store_past_caches(y + column_of(pack), sums.packs[pack]);
        } else {
          if (Packs > 2) team.prefetch(y + column_of(pack) + rows_ahead * operands.product.y.row_stride);
          sums.packs[pack].store(y + column_of(pack));
        }
      }
    } else {
      for (int at = 0; at < most && at < width; ++at)
        update(y + at * operands.product.y.column_stride, sums.packs[at / Lanes::size][at % Lanes::size]);
    }
  }
};

}  // namespace riffle::detail
