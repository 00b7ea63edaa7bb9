#include "dense_product.hpp"

namespace riffle::peers::kk {

template <class Space>
using Spmv = DenseProduct<Space, Vector<double, Space>>;

TrialPointer spmv(const Request& request) { return make_trial<Spmv>(request); }

}  // namespace riffle::peers::kk
