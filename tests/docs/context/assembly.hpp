#pragma once

#include "common.hpp"

namespace manual::assembly_page {

extern const Indices i, j;
extern const Values v;

}  // namespace manual::assembly_page
