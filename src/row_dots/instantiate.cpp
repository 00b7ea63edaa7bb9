#include <riffle/config.hpp>

#include "backend.hpp"
#include "row_dots/row_dots.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE(Value, Offset, Index) template struct RowDots<ThisDevice, Value, Offset, Index>;
RIFFLE_FOR_EACH_REAL_MATRIX_TYPE(RIFFLE_INSTANTIATE)

}  // namespace riffle::detail
