#include <riffle/config.hpp>

#include "backend.hpp"
#include "spmm/spmm.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE(Value, Offset, Index)                                                    \
  template void spmm(const ThisDevice&, const CsrRef<Value, Offset, Index>&, Op,                    \
                     const DenseRef<const Value>&, Update<Value>, const DenseRef<Value>&);          \
  template std::unique_ptr<PlannedSpmm<ThisDevice, CsrRef<Value, Offset, Index>, Value>> plan_spmm( \
      const ThisDevice&, const CsrRef<Value, Offset, Index>&, Op);
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_INSTANTIATE)

}  // namespace riffle::detail
