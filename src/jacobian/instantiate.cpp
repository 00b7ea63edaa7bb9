#include <riffle/config.hpp>

#include "backend.hpp"
#include "jacobian/jacobian.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE(Value, Offset, Index)                                                 \
  template void fill_seed<ThisDevice, Value, Offset>(const ThisDevice&, const Index*, Count,     \
                                                     const DenseRef<Value>&);                    \
  template void recover_jacobian(const ThisDevice&, const PatternRef<Offset, Index>&, ColorKind, \
                                 const Index*, const DenseRef<const Value>&, Value*);
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_INSTANTIATE)

}  // namespace riffle::detail
