#pragma once

#include <riffle/detail/kernels/spmv.hpp>

#include "spmv/multiply_rows.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index, class Scalar>
void spmv(const Device& device, const CsrRef<Value, Offset, Index>& a, Op op, const Scalar* x,
          Update<Scalar> update, Scalar* y) {
  if (transposes(op)) refuse("spmv: transposed products are not supported");
  const Scalar* x_from_base = a.nnz > 0 ? x - a.base : x;
  multiply_rows(device,
                VectorProduct<Value, Offset, Index, Scalar>{a, conjugates(op), x_from_base, update, y});
}

}  // namespace riffle::detail
