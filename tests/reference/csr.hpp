// The sequential reference's matrix and arithmetic. It shares no code with the library.
#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>
#include <vector>

namespace riffle::reference {

/// Indices count from zero.
template <class Value>
struct Csr {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> columns{};
  std::vector<Value> values{};

  [[nodiscard]] std::int64_t nnz() const { return static_cast<std::int64_t>(columns.size()); }
  void push(std::int64_t column, Value value) {
    columns.push_back(column);
    values.push_back(value);
  }
  void end_row() { offsets.push_back(nnz()); }
};

template <class Real>
Real times(Real a, Real b) {
  return a * b;
}

template <class Real>
std::complex<Real> times(std::complex<Real> a, std::complex<Real> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// A factor of exactly one leaves a value as it is.
template <class Value>
Value scale(Value factor, Value value) {
  return factor == Value(1) ? value : times(factor, value);
}

template <class Value>
Value conjugated(Value value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else {
    return std::conj(value);
  }
}

/// Rows sorted. An entry stored once keeps its bits; duplicates are summed from +0 in stored order.
template <class Value>
Csr<Value> canonical(const Csr<Value>& a) {
  Csr<Value> result{a.rows, a.cols};
  std::vector<std::int64_t> order;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    order.clear();
    for (std::int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) order.push_back(entry);
    std::ranges::stable_sort(order, {}, [&](std::int64_t entry) { return a.columns[entry]; });
    for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
      Value sum{};
      for (; last < order.size() && a.columns[order[last]] == a.columns[order[first]]; ++last) {
        sum += a.values[order[last]];
      }
      result.push(a.columns[order[first]], last - first == 1 ? a.values[order[first]] : sum);
    }
    result.end_row();
  }
  return result;
}

template <class Value>
Csr<Value> transposed(const Csr<Value>& input) {
  const Csr<Value> a = canonical(input);
  Csr<Value> result{a.cols, a.rows, std::vector<std::int64_t>(a.cols + 1), a.columns, a.values};
  for (const std::int64_t column : a.columns) ++result.offsets[column + 1];
  for (std::int64_t row = 0; row < result.rows; ++row) result.offsets[row + 1] += result.offsets[row];
  std::vector<std::int64_t> next = result.offsets;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const std::int64_t place = next[a.columns[entry]]++;
      result.columns[place] = row;
      result.values[place] = a.values[entry];
    }
  }
  return result;
}

template <class Value>
Csr<Value> conjugated(Csr<Value> a) {
  for (Value& value : a.values) value = conjugated(value);
  return a;
}

}  // namespace riffle::reference
