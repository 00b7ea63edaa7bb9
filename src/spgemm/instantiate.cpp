#include <riffle/config.hpp>

#include "backend.hpp"
#include "spgemm/estimate.hpp"
#include "spgemm/spgemm.hpp"
#include "tuning/spgemm.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE_PATTERN(Offset, Index)                                \
  template void spgemm_pattern(const ThisDevice&, const Product<Offset, Index>&, \
                               CsrSink<NoValue, Offset, Index>&);                \
  template Count spgemm_nnz(const ThisDevice&, const Product<Offset, Index>&);   \
  template SpgemmEstimate spgemm_estimate(const ThisDevice&, const Product<Offset, Index>&);
RIFFLE_FOR_EACH_PATTERN_TYPE(RIFFLE_INSTANTIATE_PATTERN)

#define RIFFLE_INSTANTIATE_VALUES(Value, Offset, Index)                                                     \
  template void spgemm(const ThisDevice&, const Product<Offset, Index>&, const Value*, const Value*, Value, \
                       CsrSink<Value, Offset, Index>&);                                                     \
  template ProductState<Value, Offset, Index> plan_spgemm(const ThisDevice&, const Product<Offset, Index>&, \
                                                          CsrSink<NoValue, Offset, Index>&);                \
  template void refill_spgemm(const ThisDevice&, const ProductState<Value, Offset, Index>&,                 \
                              const PatternRef<Offset, Index>&, const PatternRef<Offset, Index>&,           \
                              const PatternRef<Offset, Index>&, const ProductValues<Value>&);
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_INSTANTIATE_VALUES)

}  // namespace riffle::detail
