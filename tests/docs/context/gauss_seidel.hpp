#pragma once

#include "common.hpp"

namespace manual::gauss_seidel_page {

extern const Values b;

}  // namespace manual::gauss_seidel_page
