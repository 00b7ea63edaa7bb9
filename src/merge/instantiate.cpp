#include "backend.hpp"
#include "merge/compiled.hpp"
#include "tuning/merge.hpp"

namespace riffle::detail {

RIFFLE_MERGES(, ThisDevice)

#define RIFFLE_INSTANTIATE(Value) RIFFLE_COMBINING_MERGES(, ThisDevice, Value)
RIFFLE_FOR_EACH_VALUE_TYPE(RIFFLE_INSTANTIATE)
RIFFLE_INSTANTIATE(std::int32_t)
RIFFLE_INSTANTIATE(std::int64_t)

}  // namespace riffle::detail
