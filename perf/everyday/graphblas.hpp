// The everyday operations in SuiteSparse:GraphBLAS.
#pragma once

#include <map>
#include <span>
#include <string>

#include "result.hpp"

namespace riffle::perf {

struct HostCsr {
  std::int64_t cols;
  std::span<const int> offsets;
  std::span<const int> columns;
  std::span<const double> values;
};

struct Operands {
  HostCsr a;
  HostCsr b;
  std::span<const double> factors;  ///< Enough for the rows and for the columns.
  std::span<const int> shuffled_rows;
  std::span<const int> shuffled_columns;
  std::span<const int> even_columns;
};

/// By the operation's name. Each call leaves a finished, sorted result.
std::map<std::string, Call> graphblas_calls(const Operands& operands);

}  // namespace riffle::perf
