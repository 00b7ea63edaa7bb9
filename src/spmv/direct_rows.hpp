// The plain SpMV of short rows on a GPU. Each lane walks a row of its own, and the nearest cache turns the
// warp's strided loads into whole lines. It needs no search, scratch or barrier.
#pragma once

#include "spmv/product.hpp"

namespace riffle::detail {

template <class Device, class Product>
struct DirectRows {
  using Tuning = typename Device::Tuning::Spmv::Direct;
  using Offset = typename Product::Offset;
  using Scalar = typename Product::Scalar;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Scratch = NoScratch;
  static constexpr int longest_row = Tuning::longest_row;
  static_assert(longest_row <= run_length);

  Product product;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const auto& a = product.a;
    const Count row = tile * Team::lanes + team.lane();
    if (row >= a.rows) return;
    const Offset begin = team.load(a.offsets + row) - a.base;
    const auto length = static_cast<int>(team.load(a.offsets + row + 1) - a.base - begin);
    Scalar sum{};
    if (length > 0) {
      // Past the row's end a lane repeats the last entry, so that no branch separates the loads.
      Scalar terms[longest_row];
      RIFFLE_UNROLL
      for (int i = 0; i < longest_row; ++i) {
        const Offset entry = begin + smaller(i, length - 1);
        terms[i] = product.times(team.load(a.values + entry),
                                 team.load(product.x_from_base + team.load(a.columns + entry)));
      }
      RIFFLE_UNROLL
      for (int i = 0; i < longest_row; ++i) sum += i < length ? terms[i] : Scalar{};
    }
    product.update(product.y + row, sum);
  }
};

}  // namespace riffle::detail
