// The everyday operations on the C interface's handles. Each does what the C++ call of its name does.
#pragma once

#include <riffle/riffle.h>

#include <complex>
#include <riffle/everyday_options.hpp>
#include <vector>

namespace riffle::python {

using ContextRef = const riffle_context*;
using MatrixRef = const riffle_matrix*;
using Number = std::complex<double>;

riffle_status unary(ContextRef context, MatrixRef a, Unary function, riffle_matrix** c);
riffle_status with_number(ContextRef context, MatrixRef a, Binary function, Number x, riffle_matrix** c);
riffle_status with_dense(ContextRef context, MatrixRef a, Binary function, riffle_dense x, riffle_matrix** c);
riffle_status with_sparse(ContextRef context, MatrixRef a, Binary function, MatrixRef b, riffle_matrix** c);
riffle_status drop_small(ContextRef context, MatrixRef a, double tolerance, riffle_matrix** c);
riffle_status summarize(ContextRef context, MatrixRef a, Statistic statistic, Per per, riffle_array result);
riffle_status vstack(ContextRef context, const std::vector<MatrixRef>& parts, riffle_matrix** c);
riffle_status hstack(ContextRef context, const std::vector<MatrixRef>& parts, riffle_matrix** c);
riffle_status reshape(ContextRef context, MatrixRef a, Count rows, Count cols, riffle_matrix** c);
riffle_status select_rows(ContextRef context, MatrixRef a, riffle_array rows, riffle_matrix** c);
riffle_status select_columns(ContextRef context, MatrixRef a, riffle_array columns, riffle_matrix** c);
riffle_status upper_triangle(ContextRef context, MatrixRef a, Count offset, riffle_matrix** c);
riffle_status lower_triangle(ContextRef context, MatrixRef a, Count offset, riffle_matrix** c);
riffle_status diagonal(ContextRef context, MatrixRef a, Count offset, riffle_array result);
riffle_status to_dense(ContextRef context, MatrixRef a, riffle_dense result);

}  // namespace riffle::python
