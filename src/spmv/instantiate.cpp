#include <riffle/config.hpp>

#include "backend.hpp"
#include "spmv/spmv.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE(Value, Offset, Index, Scalar)                                        \
  template void spmv(const ThisDevice&, const CsrRef<Value, Offset, Index>&, Op, const Scalar*, \
                     Update<Scalar>, Scalar*);
RIFFLE_FOR_EACH_PRODUCT_TYPE(RIFFLE_INSTANTIATE)

}  // namespace riffle::detail
