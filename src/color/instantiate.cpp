#include <riffle/config.hpp>

#include "backend.hpp"
#include "color/aggregate.hpp"
#include "color/driver.hpp"
#include "color/is_valid.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE(Offset, Index)                                                                   \
  template Count color(const ThisDevice&, const PatternRef<Offset, Index>&, const ColorOptions&, Index*);   \
  template void group_by_color<Offset>(const ThisDevice&, const Index*, Count, Count, int, Index*, Index*); \
  template bool is_valid_coloring(const ThisDevice&, const PatternRef<Offset, Index>&, ColorKind,           \
                                  const Index*);                                                            \
  template Count independent_set(const ThisDevice&, const PatternRef<Offset, Index>&,                       \
                                 const IndependentSetOptions&, Index*);                                     \
  template Count aggregate(const ThisDevice&, const PatternRef<Offset, Index>&,                             \
                           const IndependentSetOptions&, Index*, Index*);
RIFFLE_FOR_EACH_PATTERN_TYPE(RIFFLE_INSTANTIATE)

}  // namespace riffle::detail
