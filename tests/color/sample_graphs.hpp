// Graphs for the tests of coloring and its users.
#pragma once

#include "reference/color.hpp"
#include "support/support.hpp"

namespace riffle::test {

using reference::Numbers;

inline Csr<double> from_rows(std::int64_t cols, const std::vector<Numbers>& rows) {
  Csr<double> a{std::ssize(rows), cols};
  for (const Numbers& row : rows) {
    for (const std::int64_t column : row) a.push(column, 1);
    a.end_row();
  }
  return a;
}

inline Csr<double> graph_where(std::int64_t size,
                               const std::function<bool(std::int64_t, std::int64_t)>& joined) {
  std::vector<Numbers> rows(size);
  for (std::int64_t row = 0; row < size; ++row) {
    for (std::int64_t column = 0; column < size; ++column) {
      if (joined(row, column)) rows[row].push_back(column);
    }
  }
  return from_rows(size, rows);
}

/// The first `hubs` vertices are joined to all.
inline Csr<double> star(std::int64_t size, std::int64_t hubs = 1) {
  std::vector<Numbers> rows(size, reference::natural_order(hubs));
  std::fill_n(rows.begin(), hubs, reference::natural_order(size));
  return from_rows(size, rows);
}

/// The 27-point stencil, or with `steps` = 1 the 7-point one, with `unknowns` at each node.
inline Csr<double> stencil(std::int64_t side, int steps = 3, int unknowns = 1) {
  return graph_where(side * side * side * unknowns, [&](std::int64_t row, std::int64_t column) {
    std::int64_t apart = 0;
    for (const std::int64_t stride : {std::int64_t{1}, side, side * side}) {
      const std::int64_t step = row / unknowns / stride % side - column / unknowns / stride % side;
      apart += step * step;
    }
    return apart <= steps;
  });
}

}  // namespace riffle::test
