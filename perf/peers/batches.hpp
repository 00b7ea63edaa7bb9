// The batches of rows in which a peer multiplies, for top row dots.
#pragma once

#include <vector>

#include "compare/contender.hpp"

namespace riffle::peers {

struct Batch {
  int first_row = 0;
  int first_entry = 0;
  std::vector<int> offsets;  ///< From 0.

  /// These rows of a, given a copy of `offsets` in a's memory.
  [[nodiscard]] compare::Csr rows_of(const compare::Csr& a, const int* own_offsets) const {
    return {static_cast<std::int64_t>(offsets.size()) - 1, a.cols,
            compare::array_of(own_offsets, offsets.size()),
            compare::array_of(a.indices.as<int>() + first_entry, offsets.back()),
            compare::array_of(a.values.as<double>() + first_entry, offsets.back())};
  }
};

/// Both arrays are in host memory: the matrix's offsets, and the rows at which the batches start.
inline std::vector<Batch> cut_into_batches(const int* offsets, const int* starts, std::int64_t count) {
  std::vector<Batch> batches;
  for (std::int64_t i = 0; i < count; ++i) {
    Batch batch{starts[i], offsets[starts[i]], {offsets + starts[i], offsets + starts[i + 1] + 1}};
    for (int& offset : batch.offsets) offset -= batch.first_entry;
    batches.push_back(std::move(batch));
  }
  return batches;
}

}  // namespace riffle::peers
