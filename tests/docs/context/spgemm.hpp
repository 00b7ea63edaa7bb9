#pragma once

#include "common.hpp"

namespace manual::spgemm_page {

extern const Matrix d;
extern const int steps;

}  // namespace manual::spgemm_page
