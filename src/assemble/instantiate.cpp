#include <riffle/config.hpp>

#include "assemble/assemble.hpp"
#include "assemble/given_pattern.hpp"
#include "backend.hpp"
#include "tuning/assemble.hpp"
#include "tuning/transpose.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE_MATRIX(Value, Offset, Index)                                                      \
  template void assemble(const ThisDevice&, const Coordinates<Index>&, const Value*,                         \
                         CsrSink<Value, Offset, Index>&);                                                    \
  template void scatter_sums(const ThisDevice&, const EntryMap<Offset, Index>&, const Offset*, const Value*, \
                             Value*, Count, OldValues);
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_INSTANTIATE_MATRIX)

#define RIFFLE_INSTANTIATE_PATTERN(Offset, Index)                                                           \
  template EntryMap<Offset, Index> assembly_map(const ThisDevice&, const Coordinates<Index>&);              \
  template Buffer<Offset> locate_entries(const ThisDevice&, const Coordinates<Index>&,                      \
                                         const EntryMap<Offset, Index>&, const PatternRef<Offset, Index>&); \
  template void expand_rows(const ThisDevice&, const PatternRef<Offset, Index>&, Index*);
RIFFLE_FOR_EACH_PATTERN_TYPE(RIFFLE_INSTANTIATE_PATTERN)

}  // namespace riffle::detail
