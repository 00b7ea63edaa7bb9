#include <riffle/config.hpp>

#include "backend.hpp"
#include "dense/dense.hpp"

namespace riffle::detail {

template Buffer<std::byte> reduction_workspace(const ThisDevice&, Count);

#define RIFFLE_INSTANTIATE(Scalar)                                                                \
  template void dot(const ThisDevice&, Count, const Scalar*, const Scalar*, std::byte*, Scalar*); \
  template void norm2(const ThisDevice&, Count, const Scalar*, std::byte*, RealPart<Scalar>*);    \
  template void axpby(const ThisDevice&, Count, Factor<Scalar>, const Scalar*, Factor<Scalar>, Scalar*);
RIFFLE_FOR_EACH_VALUE_TYPE(RIFFLE_INSTANTIATE)

}  // namespace riffle::detail
