#pragma once

#include "common.hpp"

namespace manual::row_dots_page {

using Rows = riffle::JaggedRows<double, int, int, Matrix::memory_space>;
extern const Matrix matrix;
extern const Indices keys;
extern const Rows b, queries;
extern const Kokkos::View<riffle::Count**> rows;
extern const Dense scores;

}  // namespace manual::row_dots_page
