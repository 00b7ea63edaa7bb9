// Assembly from triplets, as plain loops.
#pragma once

#include "reference/csr.hpp"

namespace riffle::reference {

/// Indices count from zero.
template <class Value>
struct Triplets {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<std::int64_t> row_indices{};
  std::vector<std::int64_t> column_indices{};
  std::vector<Value> values{};

  void push(std::int64_t row, std::int64_t column, Value value) {
    row_indices.push_back(row);
    column_indices.push_back(column);
    values.push_back(value);
  }
};

/// Leaves out the triplets with a negative index.
template <class Value>
Csr<Value> assembled(const Triplets<Value>& triplets) {
  std::vector<std::vector<std::size_t>> in_row(triplets.rows);
  for (std::size_t i = 0; i < triplets.values.size(); ++i) {
    if (triplets.row_indices[i] >= 0 && triplets.column_indices[i] >= 0)
      in_row[triplets.row_indices[i]].push_back(i);
  }
  Csr<Value> a{triplets.rows, triplets.cols};
  for (const auto& row : in_row) {
    for (const std::size_t i : row) a.push(triplets.column_indices[i], triplets.values[i]);
    a.end_row();
  }
  return canonical(a);
}

/// Adds each entry of `b` to the first entry of `a` in the same place, which must exist.
template <class Value>
Csr<Value> added_into(Csr<Value> a, const Csr<Value>& b) {
  for (std::int64_t row = 0; row < b.rows; ++row) {
    for (std::int64_t entry = b.offsets[row]; entry < b.offsets[row + 1]; ++entry) {
      std::int64_t place = a.offsets[row];
      while (a.columns[place] != b.columns[entry]) ++place;
      a.values[place] = Value{} + a.values[place] + b.values[entry];
    }
  }
  return a;
}

}  // namespace riffle::reference
