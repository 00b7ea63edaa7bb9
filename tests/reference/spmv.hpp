// The fixed order of long reductions, and the products with a dense vector.
#pragma once

#include "reference/csr.hpp"

namespace riffle::reference {

/// Left to right in runs of 32, then the runs' totals by the same rule.
template <class Scalar>
Scalar long_sum(std::vector<Scalar> terms) {
  do {
    std::vector<Scalar> totals(std::max<std::size_t>(1, (terms.size() + 31) / 32));
    for (std::size_t i = 0; i < terms.size(); ++i) totals[i / 32] += terms[i];
    terms = std::move(totals);
  } while (terms.size() > 1);
  return terms[0];
}

template <class Scalar>
Scalar updated(Scalar alpha, Scalar sum, Scalar beta, Scalar old) {
  return beta == Scalar(0) ? scale(alpha, sum) : scale(alpha, sum) + scale(beta, old);
}

template <class Value, class Scalar>
std::vector<Scalar> spmv(const Csr<Value>& a, const std::vector<Scalar>& x, std::vector<Scalar> y,
                         Scalar alpha, Scalar beta) {
  for (std::int64_t row = 0; row < a.rows; ++row) {
    std::vector<Scalar> terms;
    for (std::int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      terms.push_back(times(Scalar(a.values[entry]), x[a.columns[entry]]));
    }
    y[row] = updated(alpha, long_sum(std::move(terms)), beta, y[row]);
  }
  return y;
}

}  // namespace riffle::reference
