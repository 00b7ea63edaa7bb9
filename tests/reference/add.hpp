// Sums of matrices, as a plain loop.
#pragma once

#include <map>

#include "reference/csr.hpp"

namespace riffle::reference {

template <class Value>
Csr<Value> sum(const std::vector<Value>& factors, std::vector<Csr<Value>> terms) {
  for (Csr<Value>& term : terms) term = canonical(term);
  Csr<Value> result{terms[0].rows, terms[0].cols};
  for (std::int64_t row = 0; row < result.rows; ++row) {
    std::map<std::int64_t, Value> sums;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      for (std::int64_t entry = terms[i].offsets[row]; entry < terms[i].offsets[row + 1]; ++entry) {
        sums[terms[i].columns[entry]] += scale(factors[i], terms[i].values[entry]);
      }
    }
    for (const auto& [column, value] : sums) result.push(column, value);
    result.end_row();
  }
  return result;
}

}  // namespace riffle::reference
