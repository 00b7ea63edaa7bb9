#pragma once

#include <riffle/detail/csr_ref.hpp>
#include <riffle/detail/dense_ref.hpp>

namespace riffle::detail {

/// y = alpha op(a) x + beta y, for vectors of the right sizes that do not overlap.
template <class Device, class Value, class Offset, class Index, class Scalar>
void spmv(const Device& device, const CsrRef<Value, Offset, Index>& a, Op op, const Scalar* x,
          Update<Scalar> update, Scalar* y);

}  // namespace riffle::detail
