// Inputs that the tests of the everyday operations share.
#pragma once

#include "reference/everyday.hpp"
#include "support/dense.hpp"
#include "support/support.hpp"

namespace riffle::test {

using reference::Table;

/// No dimensions, no entries, several GPU tiles, rows longer than one, and stretches of empty rows.
template <class Value>
std::vector<Csr<Value>> everyday_samples(Random& random) {
  const auto shaped = [&](Count rows, Count cols, const std::function<Count(Count)>& length) {
    return matrix_from<Value>(random, rows, cols, length, [&](Count) { return below(random, cols); });
  };
  return {shaped(0, 6, [](Count) { return 0; }),
          shaped(6, 0, [](Count) { return 0; }),
          shaped(6, 12, [](Count) { return 0; }),
          shaped(60, 66, [&](Count) { return below(random, 120); }),
          reference::canonical(shaped(6, 3000, [](Count row) { return row % 3 == 1 ? 6000 : 11 * row; })),
          reference::canonical(
              shaped(2400, 6, [&](Count row) { return row % 1100 < 90 ? below(random, 9) : 0; }))};
}

/// Of the same shape, with about half of its entries in the same places.
template <class Value>
Csr<Value> overlapping(Random& random, const Table<Value>& a) {
  return Table<Value>(a.rows, a.cols,
                      [&](Count i, Count j) -> std::optional<Value> {
                        if (below(random, a(i, j) ? 2 : 9) != 0) return std::nullopt;
                        return below(random, 4) == 0 ? a.dense(i, j) : random_value<Value>(random);
                      })
      .csr();
}

inline IndexBase random_base(Random& random) {
  return below(random, 2) == 0 ? IndexBase::zero : IndexBase::one;
}

template <class Exec, class Matrix, class Value>
void require_table(const Exec& exec, const char* what, const Matrix& got, const Table<Value>& expected) {
  INFO(what << " of " << expected.rows << " by " << expected.cols);
  const Csr<Value> wanted = expected.csr();
  REQUIRE_SAME_BITS(download(exec, got), wanted);
  Count longest = 0;
  for (Count row = 0; row < wanted.rows; ++row)
    longest = std::max(longest, wanted.offsets[row + 1] - wanted.offsets[row]);
  REQUIRE(got.template ref<Exec>().facts.longest_row >= longest);
}

}  // namespace riffle::test
