// What the kernels that multiply slices share: the operands.
#pragma once

#include <riffle/detail/dense_ref.hpp>

#include "spmv/slice_format.hpp"

namespace riffle::detail {

template <class FormatType, class ScalarType>
struct SliceProduct {
  using Format = FormatType;
  using Scalar = ScalarType;

  Format slices;
  const Scalar* x;
  const Scalar* hot_x;
  int hot_count;
  Update<Scalar> update;
  Scalar* y;
  Count first_run;
  Scalar* run_totals;

  RIFFLE_INLINE void deliver(Count slice, Slot slot, Scalar sum) const {
    if (!slot.present()) return;
    const Count first = Format::first_piece_of_window(slice);
    if (first < first_run) {
      update(y + first + slot.place, sum);
    } else {
      run_totals[first - first_run + slot.place] = sum;
    }
  }
};

}  // namespace riffle::detail
