#include "dense_product.hpp"

namespace riffle::peers::kk {

template <class Space>
using Spmm = DenseProduct<Space, Kokkos::View<double**, Kokkos::LayoutRight, Device<Space>>>;

TrialPointer spmm(const Request& request) { return make_trial<Spmm>(request); }

}  // namespace riffle::peers::kk
