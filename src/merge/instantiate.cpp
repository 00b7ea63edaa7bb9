#include <riffle/config.hpp>

#include "backend.hpp"
#include "merge/check.hpp"
#include "merge/driver.hpp"
#include "merge/equal_keys.hpp"
#include "tuning/merge.hpp"

namespace riffle::detail {

using Job32 = MergeJob<NumberOrder<std::uint32_t>>;
using Job64 = MergeJob<NumberOrder<std::uint64_t>>;

template void check_segments(const ThisDevice&, const char*, const Job32&);
template void check_segments(const ThisDevice&, const char*, const Job64&);
template void merge_segments(const ThisDevice&, const Job32&, MergeMethod);
template void merge_segments(const ThisDevice&, const Job64&, MergeMethod);

#define RIFFLE_INSTANTIATE_FOR(Job, Value, Offset)                             \
  template Count merge_and_combine(const ThisDevice&, const Job&, MergeMethod, \
                                   const CombinedOutput<Value, Offset>&, const SumOfEquals&);
#define RIFFLE_INSTANTIATE(Value)                    \
  RIFFLE_INSTANTIATE_FOR(Job32, Value, std::int32_t) \
  RIFFLE_INSTANTIATE_FOR(Job32, Value, std::int64_t) \
  RIFFLE_INSTANTIATE_FOR(Job64, Value, std::int32_t) \
  RIFFLE_INSTANTIATE_FOR(Job64, Value, std::int64_t)
RIFFLE_FOR_EACH_VALUE_TYPE(RIFFLE_INSTANTIATE)
RIFFLE_INSTANTIATE(std::int32_t)
RIFFLE_INSTANTIATE(std::int64_t)

}  // namespace riffle::detail
