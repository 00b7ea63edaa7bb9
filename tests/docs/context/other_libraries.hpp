#pragma once

#include "common.hpp"

#if __has_include(<KokkosSparse_CrsMatrix.hpp>)
#include <KokkosSparse_CrsMatrix.hpp>

namespace manual::other_libraries_page {

extern const KokkosSparse::CrsMatrix<double, int, Kokkos::DefaultExecutionSpace, void, int> crs;

}  // namespace manual::other_libraries_page
#endif
