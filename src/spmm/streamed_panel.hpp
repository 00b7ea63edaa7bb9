// SpMM for a team of one lane, which walks its rows in order, one strip of the dense columns at a time.
#pragma once

#include "spmm/strip.hpp"
#include "team/arrival.hpp"

namespace riffle::detail {

/// With `Wide`, the rows of x and y are contiguous and whole packs of 64 bytes. A row of more than a group
/// leaves its groups' totals in the workspace, and the last tile to do so adds them up.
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
  static_assert(Tuning::whole_row == group_length);

  template <int Packs, int Bytes, bool Contiguous>
  using StripOf = std::type_identity<Strip<Team, Product, Packs, Bytes, Contiguous>>;

  StreamedOperands<Product> operands;
  Count* arrived;  ///< Resting counters of the entries summed so far, for each long row.

  static RIFFLE_INLINE Value* group_totals(const Product& product, Count row_begin, Count entry) {
    return product.shared.run_totals + product.shared.run_number(row_begin, entry) * product.y.cols;
  }

  /// Takes a copy, so that the caller's can stay in registers.
  [[gnu::noinline]] static void finish_long_row(const Product product, Count row) {
    const Count begin = product.a.row_begin(row);
    const Count groups = divide_up<Count>(product.a.row_length(row), group_length);
    const Value* totals = group_totals(product, begin, begin);
    for (Count column = 0; column < product.y.cols; ++column) {
      const auto total = [&](Count group) { return totals[group * product.y.cols + column]; };
      product.update(product.y.at(row, column), fixed_order_sum(0, groups, total));
    }
  }

  /// Only wide vectors come with the registers to sum twins together.
  [[nodiscard]] RIFFLE_INLINE bool has_twin(Count row, Count end_row) const {
    return Wide && operands.twins != nullptr && row + 1 < end_row && operands.twins[row];
  }

  /// Takes rows until one is longer than a run or has a twin, and returns where it stopped. A strip of few
  /// packs does little for each row, so this loop stays clear of the others' registers.
  template <class Strip>
  RIFFLE_INLINE Count multiply_short_rows(const Strip& strip, Count row, Count end_row) const {
    const auto& a = operands.product.a;
    for (Count begin = a.row_begin(row); row < end_row; ++row) {
      const Count end = a.row_end(row);
      if (end - begin > run_length || has_twin(row, end_row)) break;
      typename Strip::Sums sums[1];
      strip.template sum_runs<1, true>(begin, end, 0, sums);
      strip.deliver(row, sums[0]);
      begin = end;
    }
    return row;
  }

  /// The strips from `first` to `last` take each row in turn, so that the dense rows are read and written
  /// whole.
  template <class Strip>
  RIFFLE_INLINE void multiply(const Team& team, const RowTile<Offset>& rows, int first, int last) const {
    const Product& product = operands.product;
    const auto& a = product.a;
    for (Count row = rows.from.row, begin = rows.from.entry; row < rows.to.row || begin < rows.to.entry;) {
      const Count row_begin = a.row_begin(row);
      const Count row_end = a.row_end(row);
      const Count end = smaller(row_end, begin + group_length);
      const bool is_long = row_end - row_begin > group_length;
      const int twins = !has_twin(row, rows.to.row) ? 1 : has_twin(row + 1, rows.to.row) ? 3 : 2;
      for (int column = first; column < last; column += Strip::most) {
        const Strip strip{team, operands, column, smaller(last - column, Strip::most)};
        if (twins == 1) {
          typename Strip::Sums sums[1];
          strip.sum_group(begin, end, sums);
          is_long ? strip.store(sums[0], group_totals(product, row_begin, begin))
                  : strip.deliver(row, sums[0]);
        } else if constexpr (Wide) {
          twins == 2 ? strip.template multiply_twins<2>(row, begin, end)
                     : strip.template multiply_twins<3>(row, begin, end);
        }
      }
      begin = end;
      if (is_long && last == product.y.cols && (end == row_end || end == rows.to.entry) &&
          arrives_last(team, arrived + row_begin / group_length,
                       end - larger<Count>(row_begin, rows.from.entry), row_end - row_begin)) {
        finish_long_row(product, row);
      }
      if (end < row_end) continue;
      row += twins;
      if constexpr (!Strip::is_widest)
        row = multiply_short_rows(Strip{team, operands, first, last - first}, row, rows.to.row);
      begin = a.row_begin(row);
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Product& product = operands.product;
    const RowTile<Offset> rows{product.cuts.find(team, product.a, tile),
                               product.cuts.find(team, product.a, tile + 1)};
    const bool contiguous = product.x.column_stride == 1 && product.y.column_stride == 1;
    const int width = static_cast<int>(product.y.cols);
    for (int first = 0, last = 0; first < width; first = last) {
      const int left = width - first;
      const auto take = [&]<class Strip>(std::type_identity<Strip>, int columns) RIFFLE_INLINED {
        last = first + smaller(columns, left);
        multiply<Strip>(team, rows, first, last);
      };
      if constexpr (Wide) {
        if (left >= 16 * pack_size) {
          take(StripOf<8, 2 * full, true>{}, left - left % (16 * pack_size));
        } else if (left >= 8 * pack_size) {
          take(StripOf<4, 2 * full, true>{}, 8 * pack_size);
        } else if (left >= 4 * pack_size) {
          take(StripOf<2, 2 * full, true>{}, 4 * pack_size);
        } else {
          take(StripOf<1, 2 * full, true>{}, left);
        }
      } else if (contiguous && left >= 8 * pack_size) {
        take(StripOf<8, full, true>{}, left - left % (8 * pack_size));
      } else if (contiguous && left > 2 * pack_size) {
        take(StripOf<4, full, true>{}, 4 * pack_size);
      } else if (contiguous && left > pack_size) {
        take(StripOf<2, full, true>{}, left);
      } else if (left > pack_size || is_complex<Value>) {
        take(StripOf<2, full, false>{}, 2 * pack_size);
      } else if constexpr (!is_complex<Value>) {
        contiguous && 2 * left >= pack_size ? take(StripOf<2, half, true>{}, left)
                                            : take(StripOf<2, half, false>{}, left);
      }
    }
    if (operands.streams) team.finish_stores_past_caches();
  }
};

}  // namespace riffle::detail
