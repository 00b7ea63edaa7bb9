// Four sums at once for a team of one lane. One sum in order waits for each addition, and misses a branch at
// its end. So the lane forms four terms of each of four rows or runs, transposes them, and adds across.
#pragma once

#include "spmv/product.hpp"
#include "team/pack.hpp"

namespace riffle::detail {

/// With a `Lead`, the element of x that is that many entries ahead is prefetched. With `Gathers`, the kernel
/// is wide.
template <class Tuning, class Product, int Lead, bool Gathers>
struct PackedSums {
  using Scalar = typename Product::Scalar;
  static constexpr int size = 4;
  using Sums = Pack<Scalar, size * sizeof(Scalar)>;
  static constexpr bool applies = Sums::size == size;

  template <class Team>
  static RIFFLE_HOST_INLINE Sums read_x(const Scalar* x, const typename Product::Index* columns) {
    if constexpr (Gathers) {
      Scalar found[size];
      Team::Wide::gather_four(x, columns, found);
      return Sums::load(found);
    } else {
      const FourIndices own(columns);
      return Sums::generate([&](int k) RIFFLE_INLINED { return x[own[k]]; });
    }
  }

  /// The next entry of each sum, and the next to prefetch.
  struct Walk {
    Count entries[size];
    Count ahead = entries[0] + Tuning::prefetch_entries;

    /// Element i of square[k] becomes the k-th next term of sum i.
    template <class Team>
    RIFFLE_HOST_INLINE void step(const Team& team, const Product& product, Sums (&square)[size]) {
      product.prefetch(team, ahead);
      team.prefetch(product.a.values + ahead + 8);
      ahead += size * size;
      keep_in_register(ahead);
      const Scalar* x = product.x_from_base;
      RIFFLE_UNROLL_ON_HOST
      for (int i = 0; i < size; ++i) {
        const auto* values = product.a.values + entries[i];
        const auto* columns = product.a.columns + entries[i];
        for (int k = 0; Lead > 0 && k < size; ++k) team.prefetch(x + columns[Lead + k]);
        square[i] =
            Sums::generate([&](int k) RIFFLE_INLINED { return values[k]; }) * read_x<Team>(x, columns);
        entries[i] += size;
        keep_in_register(entries[i]);
      }
      Sums::transpose(square);
    }
  };

  /// Calls take(total) for the runs from `begin` on, four at a time, and returns where it stopped.
  template <class Team, class Take>
  static RIFFLE_HOST_INLINE Count take_runs(const Team& team, const Product& product, Count begin, Count end,
                                            const Take& take) {
    for (end = smaller(end, product.a.nnz - Lead); end - begin >= size * run_length;
         begin += size * run_length) {
      Walk walk{{begin, begin + run_length, begin + 2 * run_length, begin + 3 * run_length}};
      Sums sums{};
      while (walk.entries[0] < begin + run_length) {
        Sums square[size];
        walk.step(team, product, square);
        for (const Sums& terms : square) sums += terms;
      }
      for (int i = 0; i < size; ++i) take(sums[i]);
    }
    return begin;
  }

  /// Finishes the four rows from `row` on, unless their lengths differ too much. Each is walked as far as
  /// the longest, into the rows after it, and those terms are masked.
  template <class Team>
  static RIFFLE_HOST_INLINE bool finish_rows(const Team& team, const Product& product, Count row) {
    const auto& a = product.a;
    Walk walk{{a.row_begin(row), a.row_begin(row + 1), a.row_begin(row + 2), a.row_begin(row + 3)}};
    const Count(&at)[size] = walk.entries;
    const Count end = a.row_end(row + 3);
    const Count longest = larger(larger(at[1] - at[0], at[2] - at[1]), larger(at[3] - at[2], end - at[3]));
    if (longest > Tuning::longest_packed_row || !Tuning::packs_pay(longest, end - at[0]) ||
        end + Tuning::longest_packed_row + size + Lead > a.nnz) {
      return false;
    }
    Sums left = Sums::differences(a.offsets + row);
    Sums totals{};
    for (const Count last = at[0] + longest; at[0] < last;) {
      Sums sums{};
      const Count run_end = smaller(last, at[0] + run_length);
      do {
        Sums square[size];
        walk.step(team, product, square);
        for (int k = 0; k < size; ++k) sums += square[k].kept_below(k, left);
        left += Sums::filled(-size);
      } while (at[0] < run_end);
      totals += sums;
    }
    totals = Sums::filled(product.update.alpha) * totals;
    if (product.update.reads_old()) totals += Sums::filled(product.update.beta) * Sums::load(product.y + row);
    totals.store(product.y + row);
    return true;
  }
};

}  // namespace riffle::detail
