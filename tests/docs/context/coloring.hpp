#pragma once

#include "common.hpp"

namespace manual::coloring_page {

extern const Indices colors;

}  // namespace manual::coloring_page
