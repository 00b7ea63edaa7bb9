// A summary of a matrix's shape that is small enough to draw.
#pragma once

#include <cstdint>
#include <vector>

#include "io/host_matrix.hpp"

namespace riffle::compare {

struct Portrait {
  static constexpr int most_cells = 96;

  /// The matrix is cut evenly into this many cells: one for each row and column, up to most_cells.
  int height = 0;
  int width = 0;
  std::vector<std::int64_t> entries_in_cell;  ///< Row by row.
  /// Item b counts the rows whose length has b binary digits: 0, 1, 2 to 3, 4 to 7, up to the longest.
  std::vector<std::int64_t> rows_by_length;
};

Portrait portrait_of(const io::HostMatrix& matrix);

}  // namespace riffle::compare
