#pragma once

#include <cstdint>
#include <limits>

#include "io/buffer.hpp"

namespace riffle::io {

/// The most rows or columns that a HostMatrix can have.
inline constexpr std::int64_t max_dimension = std::numeric_limits<std::int32_t>::max();

/// A canonical CSR matrix in host memory: indices from 0, rows sorted, no duplicates.
struct HostMatrix {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  bool is_complex = false;
  Buffer<std::int64_t> row_offsets = {0};  ///< rows + 1 of them
  Buffer<std::int32_t> columns;
  Buffer<double> values;  ///< One for each entry, or if complex two: real part, imaginary part.

  std::int64_t nnz() const { return static_cast<std::int64_t>(columns.size()); }
  int doubles_per_value() const { return is_complex ? 2 : 1; }
};

/// A dense vector in host memory, with values laid out like a HostMatrix's.
struct HostVector {
  bool is_complex = false;
  Buffer<double> values;

  std::int64_t size() const { return std::ssize(values) / doubles_per_value(); }
  int doubles_per_value() const { return is_complex ? 2 : 1; }
};

}  // namespace riffle::io
