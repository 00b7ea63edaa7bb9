#include <riffle/config.hpp>

#include "backend.hpp"
#include "sddmm/sddmm.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE(Value, Offset, Index) \
  template void sddmm(const ThisDevice&, const SampledProduct<Value, Offset, Index>&);
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_INSTANTIATE)

}  // namespace riffle::detail
