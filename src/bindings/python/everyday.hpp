// The everyday operations on the C interface's handles. Each does what the C++ call of its name does.
#pragma once

#include <riffle/riffle.h>

#include <any>
#include <array>
#include <complex>
#include <riffle/everyday_options.hpp>
#include <riffle/merge_options.hpp>
#include <variant>
#include <vector>

namespace riffle::python {

using ContextRef = const riffle_context*;
using MatrixRef = const riffle_matrix*;
using Number = std::complex<double>;
/// Value, offset and index.
using Types = std::array<riffle_type, 3>;
/// A Statistic, or the order of a central moment.
using Measure = std::variant<Statistic, int>;

/// A result that the library allocated, with the View that keeps it alive.
struct OwnedArray {
  riffle_array array;
  std::any view;
};
/// The row offsets, columns and values of a BlockCsrMatrix.
using BlockArrays = std::array<OwnedArray, 3>;

// C++ calls with the same arguments share a function here, which keeps the build short.
enum class VectorCall : std::uint8_t { scale_rows, scale_columns, divide_rows, divide_columns };
enum class CountCall : std::uint8_t { count_nonzeros, argmin, argmax };
enum class ZeroCall : std::uint8_t { zero_rows, zero_columns, zero_rows_and_columns };

// elementwise.hpp
riffle_status unary(ContextRef context, MatrixRef a, Unary function, riffle_matrix** c);
riffle_status with_number(ContextRef context, MatrixRef a, Binary function, Number x, riffle_matrix** c);
riffle_status with_dense(ContextRef context, MatrixRef a, Binary function, riffle_dense x, riffle_matrix** c);
riffle_status with_sparse(ContextRef context, MatrixRef a, Binary function, MatrixRef b, riffle_matrix** c);
riffle_status with_vector(ContextRef context, MatrixRef a, VectorCall which, riffle_array x,
                          riffle_matrix** c);
riffle_status add_to_dense(ContextRef context, Number alpha, MatrixRef a, riffle_dense y);
riffle_status drop(ContextRef context, MatrixRef a, Binary comparison, Number threshold, riffle_matrix** c);
riffle_status drop_small(ContextRef context, MatrixRef a, double tolerance, riffle_matrix** c);

// statistics.hpp
riffle_status summarize(ContextRef context, MatrixRef a, Measure statistic, Per per, riffle_array result);
riffle_status count(ContextRef context, MatrixRef a, CountCall which, Per per, riffle_array result);
/// There are two or three factors.
riffle_status sum_of_products(ContextRef context, const std::vector<MatrixRef>& factors, riffle_array result);
riffle_status summarize_groups(ContextRef context, MatrixRef a, Measure statistic, riffle_array labels,
                               Count groups, riffle_matrix** c);
riffle_status covariance(ContextRef context, MatrixRef a, riffle_dense result);

// reorganize.hpp
riffle_status vstack(ContextRef context, const std::vector<MatrixRef>& parts, riffle_matrix** c);
riffle_status hstack(ContextRef context, const std::vector<MatrixRef>& parts, riffle_matrix** c);
riffle_status reshape(ContextRef context, MatrixRef a, Count rows, Count cols, riffle_matrix** c);
riffle_status select_rows(ContextRef context, MatrixRef a, riffle_array rows, riffle_matrix** c);
riffle_status select_columns(ContextRef context, MatrixRef a, riffle_array columns, riffle_matrix** c);
riffle_status row_order(ContextRef context, MatrixRef a, riffle_array keys, SortOrder order,
                        OwnedArray* rows);
riffle_status upper_triangle(ContextRef context, MatrixRef a, Count offset, riffle_matrix** c);
riffle_status lower_triangle(ContextRef context, MatrixRef a, Count offset, riffle_matrix** c);
riffle_status diagonal(ContextRef context, MatrixRef a, Count offset, riffle_array result);

// boundary.hpp
riffle_status zero_lines(ContextRef context, MatrixRef a, ZeroCall which, riffle_array lines, Number diagonal,
                         riffle_matrix** c);
riffle_status shift_diagonal(ContextRef context, MatrixRef a, Number shift, riffle_matrix** c);

// convert.hpp
riffle_status from_dense(ContextRef context, riffle_dense x, Types types, riffle_matrix** c);
riffle_status to_dense(ContextRef context, MatrixRef a, riffle_dense result);
riffle_status one_hot(ContextRef context, riffle_dense table, const std::vector<Count>& categories,
                      Types types, riffle_matrix** c);
riffle_status from_blocks(ContextRef context, MatrixRef blocks, int block_rows, int block_cols,
                          riffle_array values, riffle_matrix** c);
riffle_status to_blocks(ContextRef context, MatrixRef a, int block_rows, int block_cols, BlockArrays* blocks);
riffle_status convert_values(ContextRef context, MatrixRef a, riffle_type value, riffle_matrix** c);
riffle_status convert(ContextRef context, MatrixRef a, Types types, riffle_matrix** c);

}  // namespace riffle::python
