// Gauss-Seidel, one row at a time.
#pragma once

#include <riffle/gauss_seidel_options.hpp>

#include "reference/color.hpp"
#include "reference/spmv.hpp"

namespace riffle::reference {

template <class Real>
Real quotient(Real a, Real b) {
  return a / b;
}

/// Smith's rule.
template <class Real>
std::complex<Real> quotient(std::complex<Real> a, std::complex<Real> b) {
  if (std::abs(b.real()) >= std::abs(b.imag())) {
    const Real ratio = b.imag() / b.real();
    return std::complex(a.real() + a.imag() * ratio, a.imag() - a.real() * ratio) /
           (b.real() + b.imag() * ratio);
  }
  const Real ratio = b.real() / b.imag();
  return std::complex(a.real() * ratio + a.imag(), a.imag() * ratio - a.real()) /
         (b.real() * ratio + b.imag());
}

template <class Value>
std::vector<Value> gauss_seidel(const Csr<Value>& input, const Numbers& colors, const std::vector<Value>& b,
                                std::vector<Value> x, const SweepOptions& options) {
  const Csr<Value> a = canonical(input);
  const Numbers backward = descending(natural_order(a.rows), [&](std::int64_t row) { return colors[row]; });
  Numbers rows;
  if (options.direction != Sweep::backward) rows.assign(backward.rbegin(), backward.rend());
  if (options.direction != Sweep::forward) rows.insert(rows.end(), backward.begin(), backward.end());
  const auto relaxation = static_cast<decltype(std::abs(Value{}))>(options.relaxation);
  for (int done = 0; done < options.sweeps; ++done) {
    for (const std::int64_t row : rows) {
      Value diagonal{};
      std::vector<Value> terms;
      for (std::int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
        if (a.columns[entry] == row) {
          diagonal = a.values[entry];
        } else {
          terms.push_back(times(a.values[entry], x[a.columns[entry]]));
        }
      }
      const Value solution = quotient(b[row] - long_sum(std::move(terms)), diagonal);
      x[row] = options.relaxation == 1 ? solution : x[row] + relaxation * (solution - x[row]);
    }
  }
  return x;
}

}  // namespace riffle::reference
