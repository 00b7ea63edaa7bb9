#include <riffle/config.hpp>

#include "add/driver.hpp"
#include "backend.hpp"
#include "tuning/add.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE_PATTERN(Offset, Index)                                                      \
  template Count add_nnz(const ThisDevice&, const char*, std::span<const PatternRef<Offset, Index>>);  \
  template std::vector<TermLayout<Offset, Index>> plan_add(const ThisDevice&, const char*,             \
                                                           std::span<const PatternRef<Offset, Index>>, \
                                                           CsrSink<NoValue, Offset, Index>&);
RIFFLE_FOR_EACH_PATTERN_TYPE(RIFFLE_INSTANTIATE_PATTERN)

#define RIFFLE_INSTANTIATE_REFILL(Value, Offset) \
  template void refill_sum(const ThisDevice&, const TermBatch<Value, Offset>&, Count, Value*);
RIFFLE_FOR_EACH_VALUE_AND_OFFSET_TYPE(RIFFLE_INSTANTIATE_REFILL)

#define RIFFLE_INSTANTIATE(Value, Offset, Index)                                                      \
  template void add(const ThisDevice&, const char*, std::span<const ScaledCsr<Value, Offset, Index>>, \
                    CsrSink<Value, Offset, Index>&);
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_INSTANTIATE)

}  // namespace riffle::detail
