#pragma once

#include "common.hpp"

namespace manual::jacobians_page {

void derivative_along(const Values& direction, const Kokkos::View<double*, Kokkos::LayoutStride>& result);

}  // namespace manual::jacobians_page
