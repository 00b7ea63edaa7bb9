// Matrices and plans, each with the caller's arrays that it needs.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "arrays.hpp"

namespace riffle::python {

/// The caller's row offsets and columns. Empty if the library owns them.
using BorrowedPattern = std::vector<Array>;

struct Matrix {
  Matrix(riffle_matrix* made, bool is_on_gpu) : handle(made, &riffle_matrix_destroy), on_gpu(is_on_gpu) {
    check(riffle_matrix_csr(made, &csr));
  }

  /// Keeps the arrays of an input alive if the library gave this result the input's pattern.
  void inherit(const Matrix& input) {
    if (csr.row_offsets.data != input.csr.row_offsets.data) return;
    if (!shares_pattern || csr.columns.data == input.csr.columns.data) pattern = input.pattern;
    shares_pattern = true;
  }

  BorrowedPattern pattern;
  Array values;
  std::shared_ptr<riffle_matrix> handle;
  riffle_csr csr{};
  bool on_gpu;
  bool shares_pattern = false;
};

struct Plan {
  std::vector<BorrowedPattern> patterns;
  std::shared_ptr<riffle_plan> handle;
  std::optional<Matrix> result{};  ///< The pattern of a sparse result.
  /// A plan owns workspace, so its runs take turns.
  std::unique_ptr<std::mutex> turn = std::make_unique<std::mutex>();
};

}  // namespace riffle::python
