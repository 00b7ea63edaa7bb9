#pragma once

#include "common.hpp"

namespace manual::everyday_page {

extern const Kokkos::View<int**> table;

}  // namespace manual::everyday_page
