#include <riffle/config.hpp>

#include "backend.hpp"
#include "everyday/boundary.hpp"
#include "everyday/convert.hpp"
#include "everyday/statistics.hpp"

namespace riffle::detail::everyday {

#define RIFFLE_INSTANTIATE_VALUE(Value) template struct OnValues<ThisDevice, Value>;
RIFFLE_FOR_EACH_VALUE_TYPE(RIFFLE_INSTANTIATE_VALUE)

#define RIFFLE_INSTANTIATE_PATTERN(Offset, Index) template struct OnPatterns<ThisDevice, Offset, Index>;
RIFFLE_FOR_EACH_PATTERN_TYPE(RIFFLE_INSTANTIATE_PATTERN)

#define RIFFLE_INSTANTIATE(Value, Offset, Index)                 \
  template struct Elementwise<ThisDevice, Value, Offset, Index>; \
  template struct Statistics<ThisDevice, Value, Offset, Index>;  \
  template struct Reorganize<ThisDevice, Value, Offset, Index>;  \
  template struct Convert<ThisDevice, Value, Offset, Index>;
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_INSTANTIATE)

#define RIFFLE_INSTANTIATE_CASTS(Narrow, Broad)     \
  template struct Cast<ThisDevice, Narrow, Narrow>; \
  template struct Cast<ThisDevice, Narrow, Broad>;  \
  template struct Cast<ThisDevice, Broad, Narrow>;  \
  template struct Cast<ThisDevice, Broad, Broad>;
RIFFLE_INSTANTIATE_CASTS(float, double)
RIFFLE_INSTANTIATE_CASTS(std::int32_t, std::int64_t)

}  // namespace riffle::detail::everyday
