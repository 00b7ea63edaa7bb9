// Seeded test matrices.
#pragma once

#include <cmath>
#include <functional>
#include <random>

#include "reference/csr.hpp"

namespace riffle::test {

using reference::Csr;
using Random = std::mt19937_64;

inline std::int64_t below(Random& random, std::int64_t bound) {
  return static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(bound));
}

/// Magnitudes vary widely, so that any change in the order of additions changes the bits.
template <class Value>
Value random_value(Random& random) {
  if constexpr (std::is_arithmetic_v<Value>) {
    const double unit = static_cast<double>(random() >> 11) * 0x1p-52 - 1;
    return static_cast<Value>(std::ldexp(unit, static_cast<int>(below(random, 13)) - 6));
  } else {
    return {random_value<typename Value::value_type>(random),
            random_value<typename Value::value_type>(random)};
  }
}

template <class Value>
std::vector<Value> random_values(Random& random, std::int64_t size) {
  std::vector<Value> values(size);
  for (Value& value : values) value = random_value<Value>(random);
  return values;
}

/// Unsorted and with duplicates: row r has length(r) entries, each in column(r).
template <class Value>
Csr<Value> matrix_from(Random& random, std::int64_t rows, std::int64_t cols,
                       const std::function<std::int64_t(std::int64_t)>& length,
                       const std::function<std::int64_t(std::int64_t)>& column) {
  Csr<Value> a{rows, cols};
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t left = cols > 0 ? length(row) : 0; left > 0; --left) {
      const std::int64_t at = std::clamp<std::int64_t>(column(row), 0, cols - 1);
      a.push(at, random_value<Value>(random));
    }
    a.end_row();
  }
  return a;
}

/// A matrix whose kind the generator picks: even, skewed or mostly empty rows of about `mean_length`;
/// scattered, banded or hot columns; canonical, or unsorted with duplicates.
template <class Value>
Csr<Value> random_matrix(Random& random, std::int64_t rows, std::int64_t cols, std::int64_t mean_length) {
  const std::int64_t row_kind = below(random, 3);
  const std::int64_t column_kind = below(random, 3);
  const auto length = [&](std::int64_t) {
    if (row_kind == 1 && below(random, 40) == 0) return below(random, 40 * mean_length + 1);
    if (row_kind == 2 && below(random, 4) != 0) return std::int64_t{0};
    return below(random, 2 * mean_length + 1);
  };
  const auto column = [&](std::int64_t row) {
    if (column_kind == 1) return cols / rows * row + below(random, 4 * mean_length + 1) - 2 * mean_length;
    return below(random, column_kind == 2 ? below(random, below(random, cols) + 1) + 1 : cols);
  };
  const Csr<Value> a = matrix_from<Value>(random, rows, cols, length, column);
  return below(random, 3) == 0 ? a : reference::canonical(a);
}

/// Rows of (-1, 2, -1).
inline Csr<double> tridiagonal(std::int64_t size) {
  Csr<double> a{size, size};
  for (std::int64_t row = 0; row < size; ++row) {
    if (row > 0) a.push(row - 1, -1);
    a.push(row, 2);
    if (row + 1 < size) a.push(row + 1, -1);
    a.end_row();
  }
  return a;
}

}  // namespace riffle::test
