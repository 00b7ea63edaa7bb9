#include <riffle/config.hpp>

#include "backend.hpp"
#include "spmv/spmv.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE(Value, Offset, Index, Scalar)                                        \
  template void spmv(const ThisDevice&, const CsrRef<Value, Offset, Index>&, Op, const Scalar*, \
                     Update<Scalar>, Scalar*);
RIFFLE_FOR_EACH_PRODUCT_TYPE(RIFFLE_INSTANTIATE)

#define RIFFLE_INSTANTIATE_PLAN(Value, Offset, Index)                                               \
  template std::unique_ptr<PlannedSpmv<ThisDevice, CsrRef<Value, Offset, Index>, Value>> plan_spmv( \
      const ThisDevice&, const CsrRef<Value, Offset, Index>&, const SpmvPlanOptions&);
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_INSTANTIATE_PLAN)

}  // namespace riffle::detail
