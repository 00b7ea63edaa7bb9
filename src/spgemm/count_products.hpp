// The number of products that each entry of A has before it.
#pragma once

#include "primitives/scan.hpp"
#include "spgemm/rows.hpp"

namespace riffle::detail {

struct ProductCounts {
  Buffer<Count> before;  ///< For each entry of A, and for the end.
  Count total;
};

/// Waits.
template <class Device, class Offset, class Index>
ProductCounts count_products(const Device& device, const Factors<Offset, Index>& factors) {
  Buffer<Count> before(device, factors.a.nnz + 1);
  exclusive_scan<Count>(
      device, "riffle::spgemm::count_products", factors.a.nnz,
      RIFFLE_LAMBDA(Count entry) { return factors.b.row_length(factors.a.column(entry)); },
      WriteOffsets<Count>{before.data(), 0});
  const Count total = read_back(device, before.data() + factors.a.nnz);
  return {std::move(before), total};
}

/// The row that holds a product, or the number of rows for one past the last.
template <class Offset, class Index>
RIFFLE_INLINE Count row_of_product(const PatternRef<Offset, Index>& a, const Count* before, Count product) {
  return partition_point<Count>(0, a.rows, [&](Count row) { return before[a.row_end(row)] <= product; });
}

}  // namespace riffle::detail
