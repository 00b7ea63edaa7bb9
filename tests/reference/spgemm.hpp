#pragma once

#include <map>
#include <riffle/types.hpp>

#include "reference/csr.hpp"

namespace riffle::reference {

template <class Value>
Csr<Value> applied(Op op, const Csr<Value>& a) {
  const Csr<Value> placed = transposes(op) ? transposed(a) : canonical(a);
  return conjugates(op) ? conjugated(placed) : placed;
}

/// Gustavson's loop.
template <class Value>
Csr<Value> product(const Csr<Value>& left, const Csr<Value>& right, Value alpha = Value(1)) {
  const Csr<Value> a = canonical(left);
  const Csr<Value> b = canonical(right);
  Csr<Value> c{a.rows, b.cols};
  for (std::int64_t row = 0; row < a.rows; ++row) {
    std::map<std::int64_t, Value> sums;
    for (std::int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const std::int64_t inner = a.columns[entry];
      for (std::int64_t other = b.offsets[inner]; other < b.offsets[inner + 1]; ++other) {
        sums[b.columns[other]] += times(a.values[entry], b.values[other]);
      }
    }
    for (const auto& [column, sum] : sums) c.push(column, scale(alpha, sum));
    c.end_row();
  }
  return c;
}

/// The values of `full` on the pattern of `mask`, and zeros where it has none.
template <class Value>
Csr<Value> under_mask(const Csr<Value>& full, const Csr<Value>& mask) {
  Csr<Value> c = canonical(mask);
  for (std::int64_t row = 0; row < c.rows; ++row) {
    const auto end = full.columns.begin() + full.offsets[row + 1];
    for (std::int64_t entry = c.offsets[row]; entry < c.offsets[row + 1]; ++entry) {
      const auto found = std::lower_bound(full.columns.begin() + full.offsets[row], end, c.columns[entry]);
      c.values[entry] =
          found != end && *found == c.columns[entry] ? full.values[found - full.columns.begin()] : Value{};
    }
  }
  return c;
}

}  // namespace riffle::reference
