#pragma once

#include <cstdint>

#include "io/line_scanner.hpp"

namespace riffle::io {

enum class Format : std::uint8_t { coordinate, array };
enum class Field : std::uint8_t { real, integer, complex, pattern };
enum class Symmetry : std::uint8_t { general, symmetric, skew_symmetric, hermitian };

/// What a Matrix Market file says of itself before its entries.
struct Header {
  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;  ///< Lines of data, before any are mirrored.

  /// The first row that an array stores of `column`.
  std::int64_t first_stored_row(std::int64_t column) const {
    if (symmetry == Symmetry::general) return 0;
    return symmetry == Symmetry::skew_symmetric ? column + 1 : column;
  }

  /// How many entries an array stores in the columns before `column`.
  std::int64_t stored_before(std::int64_t column) const {
    if (symmetry == Symmetry::general) return column * rows;
    return column * (rows - first_stored_row(0)) - column * (column - 1) / 2;
  }
};

/// Each of these reads one line, or throws BadLine.
Header read_banner(LineScanner& scanner);
void read_sizes(LineScanner& scanner, Header& header);

}  // namespace riffle::io
