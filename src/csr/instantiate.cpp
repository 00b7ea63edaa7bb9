#include <riffle/config.hpp>

#include "backend.hpp"
#include "csr/equal_patterns.hpp"
#include "csr/validate.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE(Offset, Index)                                              \
  template PatternFacts validate(const ThisDevice&, const PatternRef<Offset, Index>&); \
  template bool equal_patterns(const ThisDevice&, const PatternRef<Offset, Index>&,    \
                               const PatternRef<Offset, Index>&);
RIFFLE_FOR_EACH_PATTERN_TYPE(RIFFLE_INSTANTIATE)

}  // namespace riffle::detail
