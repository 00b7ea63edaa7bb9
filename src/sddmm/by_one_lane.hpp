// The sampled product for a team of one lane, which adds up a pack of entries at once. It multiplies along
// the dense rows, then transposes the products so that each element of the pack follows one entry.
#pragma once

#include <riffle/detail/kernels/sddmm.hpp>

#include "team/entry_rows.hpp"
#include "team/fixed_order_sum.hpp"
#include "team/pack.hpp"

namespace riffle::detail {

template <class Device, class Product>
struct SampleByOneLane {
  using Tuning = typename Device::Tuning::Sddmm;
  using Value = typename Product::Value;
  using Team = TeamOf<Device, 1>;
  using Sums = Pack<Value>;
  static constexpr bool vectorised = true;
  static constexpr int size = Sums::size;
  static constexpr int tile_size = Tuning::tile_size;
  struct Scratch {
    typename Product::Index rows[tile_size + rows_overrun];
  };

  Product product;

  RIFFLE_INLINE Sums sum_run(const Value* const (&g)[size], const Value* const (&x)[size], Count column,
                             Count end) const {
    Sums sums{};
    if (size > 1 && product.g.column_stride == 1 && product.x.column_stride == 1) {
      for (; column + size <= end; column += size) {
        Sums products[size] = {};
        for (int entry = 0; entry < size; ++entry)
          products[entry] = Sums::load(g[entry] + column) * Sums::load(x[entry] + column);
        Sums::transpose(products);
        for (const Sums& terms : products) sums += terms;
      }
    }
    for (; column < end; ++column) {
      sums += Sums::generate([&](int entry) RIFFLE_INLINED {
        return g[entry][column * product.g.column_stride] *
               as_factor<Value>(x[entry][column * product.x.column_stride], product.conjugates_x);
      });
    }
    return sums;
  }

  /// The hardware follows a row of x once its first lines are on their way.
  RIFFLE_INLINE void prefetch_x(const Team& team, Count entry) const {
    const Value* row = product.x.at(product.pattern.column(smaller(entry, product.pattern.nnz - 1)), 0);
    const Count columns = product.x.column_stride == 1
                              ? smaller<Count>(product.x.cols, Tuning::prefetch_bytes / sizeof(Value))
                              : 0;
    for (Count column = 0; column < columns; column += 64 / sizeof(Value)) team.prefetch(row + column);
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto& pattern = product.pattern;
    const Count begin = tile * tile_size;
    const Count count = smaller<Count>(tile_size, pattern.nnz - begin);
    const RowOffsets<typename Product::Offset> offsets{pattern.offsets, pattern.rows, pattern.base};
    write_entry_rows(offsets, offsets.row_of(begin), begin, count, scratch.rows);
    RunningSum<Sums> groups;
    groups.clear();
    for (Count first = 0; first < count; first += size) {
      const Value* g[size];
      const Value* x[size];
      for (int entry = 0; entry < size; ++entry) {
        const Count slot = smaller(first + entry, count - 1);
        g[entry] = product.g.at(scratch.rows[slot] - pattern.base, 0);
        x[entry] = product.x.at(pattern.column(begin + slot), 0);
        prefetch_x(team, begin + slot + Tuning::prefetch_entries);
      }
      RunTotals<Sums> totals(groups);
      for (Count column = 0; column < product.g.cols; column += run_length) {
        totals.add(sum_run(g, x, column, smaller(product.g.cols, column + run_length)));
      }
      const Sums sums = totals.finish();
      for (int entry = 0; entry < size && first + entry < count; ++entry)
        product.update(product.values + begin + first + entry, sums[entry]);
    }
  }
};

}  // namespace riffle::detail
