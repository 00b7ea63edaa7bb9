#include <riffle/config.hpp>

#include "backend.hpp"
#include "transpose/transpose.hpp"
#include "tuning/transpose.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE_GROUPING(Payload, Offset, Index)                                  \
  template void group_by_key(const ThisDevice&, const KeyedEntries<Payload, Offset, Index>&, \
                             const CsrArrays<Payload, Offset, Index>&);

#define RIFFLE_INSTANTIATE_MATRIX(Value, Offset, Index)                                                    \
  RIFFLE_INSTANTIATE_GROUPING(Value, Offset, Index)                                                        \
  template void transpose_values(const ThisDevice&, const CsrRef<Value, Offset, Index>&, Offset*, Value*); \
  template void transpose(const ThisDevice&, const CsrRef<Value, Offset, Index>&, Op,                      \
                          CsrSink<Value, Offset, Index>&, TransposeMethod);
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_INSTANTIATE_MATRIX)

#define RIFFLE_INSTANTIATE_PATTERN(Offset, Index)                                                          \
  RIFFLE_INSTANTIATE_GROUPING(Offset, Offset, Index)                                                       \
  template EntryMap<Offset, Index> transpose_map(const ThisDevice&, const PatternRef<Offset, Index>&);     \
  template EntryMap<Offset, Index> transpose_pattern(const ThisDevice&, const PatternRef<Offset, Index>&); \
  template void copy_pattern(const ThisDevice&, const PatternRef<Offset, Index>&, Offset*, Index*);
RIFFLE_FOR_EACH_PATTERN_TYPE(RIFFLE_INSTANTIATE_PATTERN)

}  // namespace riffle::detail
