// The everyday operations on dense tables, in which a cell may be absent.
#pragma once

#include <cmath>
#include <functional>
#include <optional>

#include "reference/spmv.hpp"

namespace riffle::reference {

template <class Value>
struct Table {
  using Cell = std::optional<Value>;

  std::int64_t rows;
  std::int64_t cols;
  std::vector<Cell> cells;

  Table(std::int64_t row_count, std::int64_t column_count,
        const std::function<Cell(std::int64_t, std::int64_t)>& cell)
      : rows(row_count), cols(column_count) {
    for (std::int64_t at = 0; at < rows * cols; ++at) cells.push_back(cell(at / cols, at % cols));
  }

  explicit Table(const Csr<Value>& input) : rows(input.rows), cols(input.cols), cells(rows * cols) {
    const Csr<Value> a = canonical(input);
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry)
        cells[row * cols + a.columns[entry]] = a.values[entry];
    }
  }

  const Cell& operator()(std::int64_t row, std::int64_t column) const { return cells[row * cols + column]; }
  [[nodiscard]] Value dense(std::int64_t row, std::int64_t column) const {
    return (*this)(row, column).value_or(Value{});
  }

  /// What `cell` makes of each stored cell.
  [[nodiscard]] Table map(const std::function<Cell(std::int64_t, std::int64_t, Value)>& cell) const {
    return {rows, cols, [&](std::int64_t i, std::int64_t j) {
              return (*this)(i, j) ? cell(i, j, dense(i, j)) : std::nullopt;
            }};
  }

  [[nodiscard]] Table transposed() const {
    return {cols, rows, [&](std::int64_t i, std::int64_t j) { return (*this)(j, i); }};
  }

  [[nodiscard]] Table reshaped(std::int64_t row_count, std::int64_t column_count) const {
    return {row_count, column_count,
            [&](std::int64_t i, std::int64_t j) { return cells[i * column_count + j]; }};
  }

  [[nodiscard]] Csr<Value> csr() const {
    Csr<Value> a{rows, cols};
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t column = 0; column < cols; ++column) {
        if ((*this)(row, column)) a.push(column, dense(row, column));
      }
      a.end_row();
    }
    return a;
  }

  [[nodiscard]] std::vector<Cell> row(std::int64_t i) const {
    return {cells.begin() + i * cols, cells.begin() + (i + 1) * cols};
  }
};

/// The fixed-order sum of term(value) over the stored cells.
template <class Value, class Term>
Value stored_sum(const std::vector<std::optional<Value>>& line, const Term& term) {
  std::vector<Value> terms;
  for (const auto& cell : line) {
    if (cell) terms.push_back(term(*cell));
  }
  return long_sum(std::move(terms));
}

/// The position of the first NaN, or else of the first element that no other beats.
template <class Real, class Beats>
std::int64_t first_extreme(const std::vector<std::optional<Real>>& line, const Beats& beats) {
  std::size_t best = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (std::isnan(line[at].value_or(0))) return static_cast<std::int64_t>(at);
    if (beats(line[at].value_or(0), line[best].value_or(0))) best = at;
  }
  return static_cast<std::int64_t>(best);
}

/// The sum over all elements of (x - mean)^order, in extended precision.
template <class Real>
long double sum_of_deviations(const std::vector<std::optional<Real>>& line, int order) {
  long double sum = 0;
  for (const auto& cell : line) sum += cell.value_or(0);
  const long double mean = sum / line.size();
  long double deviations = 0;
  for (const auto& cell : line) {
    long double power = 1;
    for (int factor = 0; factor < order; ++factor) power *= cell.value_or(0) - mean;
    deviations += power;
  }
  return deviations;
}

}  // namespace riffle::reference
