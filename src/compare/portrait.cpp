#include "compare/portrait.hpp"

#include <algorithm>
#include <bit>

namespace riffle::compare {

Portrait portrait_of(const io::HostMatrix& matrix) {
  Portrait portrait;
  portrait.height = static_cast<int>(std::min<std::int64_t>(matrix.rows, Portrait::most_cells));
  portrait.width = static_cast<int>(std::min<std::int64_t>(matrix.cols, Portrait::most_cells));
  portrait.entries_in_cell.resize(static_cast<std::size_t>(portrait.height) * portrait.width);
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    const std::int64_t begin = matrix.row_offsets[row];
    const std::int64_t end = matrix.row_offsets[row + 1];
    const std::int64_t first_cell = row * portrait.height / matrix.rows * portrait.width;
    for (std::int64_t entry = begin; entry < end; ++entry) {
      ++portrait
            .entries_in_cell[first_cell + std::int64_t{matrix.columns[entry]} * portrait.width / matrix.cols];
    }
    const std::size_t digits = std::bit_width(static_cast<std::uint64_t>(end - begin));
    if (digits >= portrait.rows_by_length.size()) portrait.rows_by_length.resize(digits + 1);
    ++portrait.rows_by_length[digits];
  }
  return portrait;
}

}  // namespace riffle::compare
