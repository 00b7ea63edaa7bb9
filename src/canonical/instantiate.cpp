#include <riffle/config.hpp>

#include "backend.hpp"
#include "canonical/entry_map.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE_PATTERN(Offset, Index) \
  template EntryMap<Offset, Index> canonical_map(const ThisDevice&, const PatternRef<Offset, Index>&);
RIFFLE_FOR_EACH_PATTERN_TYPE(RIFFLE_INSTANTIATE_PATTERN)

#define RIFFLE_INSTANTIATE(Value, Offset, Index)                                     \
  template void canonicalize(const ThisDevice&, const CsrRef<Value, Offset, Index>&, \
                             CsrSink<Value, Offset, Index>&);                        \
  template void apply_map(const ThisDevice&, const EntryMap<Offset, Index>&, const Value*, Value*, Op);
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_INSTANTIATE)

}  // namespace riffle::detail
