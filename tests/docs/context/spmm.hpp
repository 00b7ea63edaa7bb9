#pragma once

#include "common.hpp"

namespace manual::spmm_page {

extern const Dense g, x, y;

}  // namespace manual::spmm_page
