#include <riffle/config.hpp>

#include "backend.hpp"
#include "gauss_seidel/layout.hpp"
#include "gauss_seidel/sweep.hpp"
#include "gauss_seidel/values.hpp"

namespace riffle::detail {

#define RIFFLE_INSTANTIATE_PATTERN(Offset, Index)                                                         \
  template SweepLayout<Offset, Index> lay_out_sweeps(const ThisDevice&, const PatternRef<Offset, Index>&, \
                                                     const Index*);
RIFFLE_FOR_EACH_PATTERN_TYPE(RIFFLE_INSTANTIATE_PATTERN)

#define RIFFLE_INSTANTIATE_MATRIX(Value, Offset, Index)                                                    \
  template void take_sweep_values(const ThisDevice&, const CsrRef<Value, Offset, Index>&,                  \
                                  PlannedSweeps<Value, Offset, Index>&);                                   \
  template void sweep(const ThisDevice&, const PlannedSweeps<Value, Offset, Index>&, const Value*, Value*, \
                      const SweepOptions&);
RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_INSTANTIATE_MATRIX)

}  // namespace riffle::detail
