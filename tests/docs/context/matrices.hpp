#pragma once

#include "common.hpp"

namespace manual::matrices_page {

extern const int *offsets_ptr, *columns_ptr;
extern const double* values_ptr;
extern const Values other_values;

}  // namespace manual::matrices_page
