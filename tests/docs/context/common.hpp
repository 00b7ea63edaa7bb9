// The names that the C++ fragments of every page may take as given. Nothing is linked, so none is defined.
#pragma once

#include <riffle/riffle.hpp>
#include <vector>

namespace manual {

using Matrix = riffle::CsrMatrix<double>;
using Indices = Kokkos::View<int*>;
using Values = Kokkos::View<double*>;
using Dense = Kokkos::View<double**>;

extern const Kokkos::DefaultExecutionSpace exec;
extern const riffle::Count rows, cols, nnz;
extern const double alpha, beta;
extern const Matrix a, b;
extern const Matrix::Pattern pattern;
extern const Indices row_offsets, offsets, columns;
extern const Values values, next, x, y;

}  // namespace manual
