// The plain SpMV of short rows on a GPU. Each lane walks a row of its own, and the nearest cache turns the
// warp's strided loads into whole lines. It needs no search, scratch or barrier.
#pragma once

#include "spmv/product.hpp"

namespace riffle::detail {

/// No row may have more than one run.
template <class Device, class Product>
struct DirectRows {
  using Tuning = typename Device::Tuning::Spmv::Direct;
  using Offset = typename Product::Offset;
  using Scalar = typename Product::Scalar;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Scratch = NoScratch;
  static constexpr int batch = Tuning::batch;

  Product product;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const auto& a = product.a;
    const Count row = tile * Team::lanes + team.lane();
    if (row >= a.rows) return;
    const Offset begin = team.load(a.offsets + row) - a.base;
    const auto length = static_cast<int>(team.load(a.offsets + row + 1) - a.base - begin);
    Scalar sum{};
    RIFFLE_NO_UNROLL
    for (int first = 0; first < length; first += batch) {
      // Past the row's end a lane repeats the last entry, so that no branch separates the loads.
      Scalar terms[batch];
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) {
        const Offset entry = begin + smaller(first + i, length - 1);
        terms[i] = product.times(team.load(a.values + entry),
                                 team.load(product.x_from_base + team.load(a.columns + entry)));
      }
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) sum += first + i < length ? terms[i] : Scalar{};
    }
    product.update(product.y + row, sum);
  }
};

}  // namespace riffle::detail
