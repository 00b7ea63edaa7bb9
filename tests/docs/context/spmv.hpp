#pragma once

#include "common.hpp"

namespace manual::spmv_page {

extern const Kokkos::View<double> result;

}  // namespace manual::spmv_page
