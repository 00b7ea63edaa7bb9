// Names of the element-wise functions and of the statistics.
#pragma once

#include <riffle/types.hpp>

namespace riffle {

/// Complex matrices take the functions up to `square`.
enum class Unary : std::uint8_t {
  negate,
  conjugate,
  real,
  imag,
  abs,
  square,
  sqrt,
  sign,
  relu,
  floor,
  ceil,
  round,  ///< Halves go to the even neighbour.
  trunc,
  // These use the platform's arithmetic, so their last bits may differ between a CPU and a GPU.
  sin,
  tan,
  asin,
  atan,
  sinh,
  tanh,
  asinh,
  atanh,
  expm1,
  log1p,
  // These do not keep zero, and are refused.
  exp,
  log,
  cos,
  cosh,
  acos,
  reciprocal,
};

/// A comparison gives 1 or 0. Complex matrices take the functions up to `not_equal`.
enum class Binary : std::uint8_t {
  multiply,
  divide,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  min,  ///< NaN if either side is.
  max,  ///< NaN if either side is.
};

/// What a statistic is taken over: each row, each column, or all elements at once.
enum class Per : std::uint8_t { row, column, matrix };

/// Absent entries count as zeros. Complex matrices take the statistics up to `norm_max`.
enum class Statistic : std::uint8_t {
  nonzeros,
  sum,
  mean,
  sum_of_squares,  ///< Of the magnitudes.
  norm1,
  norm2,  ///< No square overflows or underflows.
  norm_max,
  min,
  max,
  variance,         ///< Divides by n.
  sample_variance,  ///< Divides by n - 1.
};

/// In place of a Statistic: the mean of (x - mean)^order.
struct CentralMoment {
  int order;
};

/// The rows and columns of each block of a block CSR matrix.
struct BlockSize {
  int rows;
  int cols;
};

/// As the last argument of a call that makes a new pattern: return its number of entries instead.
struct SizeOnly {};
inline constexpr SizeOnly size_only;

}  // namespace riffle
