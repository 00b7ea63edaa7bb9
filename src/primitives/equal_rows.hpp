// Compares neighbouring rows in host memory.
#pragma once

#include <algorithm>
#include <riffle/detail/csr_ref.hpp>

namespace riffle::detail {

template <class Offset, class Index>
bool next_row_has_same_columns(const PatternRef<Offset, Index>& a, Count row) {
  const Index* end = a.columns + a.row_end(row);
  return row + 1 < a.rows &&
         std::equal(a.columns + a.row_begin(row), end, end, a.columns + a.row_end(row + 1));
}

}  // namespace riffle::detail
