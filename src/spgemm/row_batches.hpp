// Groups some scattered rows of A into batches whose terms are merged together, so that making their lists
// takes little more room than keeping them.
#pragma once

#include "primitives/select.hpp"
#include "spgemm/plan_terms.hpp"

namespace riffle::detail {

struct SlowRow {
  Count row;
  Count entries;
  Count products;
  Count results;
  bool is_merged;  ///< It has term lists already.
};

/// The merged rows, and the longer ones that share no work with a neighbour. `c` has no offsets while it is
/// being counted. Finds none if the search does not fit the budget. Waits.
template <class Device, class Offset, class Index>
std::vector<SlowRow> find_slow_rows(const Device& device, const Factors<Offset, Index>& factors,
                                    const PatternRef<Offset, Index>& c, const Buffer<RowMethod>& row_methods,
                                    Count longer_than, const Budget& budget) {
  if ((factors.a.rows + factors.a.nnz) * Count{sizeof(Count)} >= budget.left()) return {};
  const PatternRef<Offset, Index> a = factors.a;
  const RowMethod* methods = row_methods.data();
  const RowGroups groups(row_methods);
  const Selection<Index> found = select<Index>(
      device, "riffle::spgemm::find_slow_rows", a.rows, RIFFLE_LAMBDA(Count row) {
        return methods[row] == RowMethod::segmented_merge ||
               (a.row_length(row) > longer_than && !groups.follows(row) && !groups.follows(row + 1));
      });
  if (found.size == 0) return {};
  const ProductCounts products = count_products(device, factors);
  const Buffer<SlowRow> buffer(device, found.size);
  SlowRow* rows = buffer.data();
  const Index* numbers = found.items.data();
  const Count* before = products.before.data();
  for_each(
      device, "riffle::spgemm::measure_slow_rows", found.size, RIFFLE_LAMBDA(Count item) {
        const Count row = numbers[item];
        rows[item] = {row, a.row_length(row), before[a.row_end(row)] - before[a.row_begin(row)],
                      c.offsets == nullptr ? 0 : c.row_length(row),
                      methods[row] == RowMethod::segmented_merge};
      });
  return read_all(device, rows, found.size);
}

inline Count products_of(const std::vector<SlowRow>& rows) {
  Count products = 0;
  for (const SlowRow& row : rows) products += row.products;
  return products;
}

/// Empty if the rows' lists do not fit the budget.
template <class Device, class Offset, class Index>
std::vector<TermBatch> batches_of(const Factors<Offset, Index>& factors, const std::vector<SlowRow>& rows,
                                  const RowMethod* methods, Budget budget) {
  const Count products = products_of(rows);
  const Count batch_size = grant_term_lists<Device, Offset, Index>(products, budget);
  if (products == 0 || batch_size == 0) return {};
  std::vector<TermBatch> batches;
  for (const SlowRow& row : rows) {
    if (batches.empty() || batches.back().products >= batch_size)
      batches.push_back({{row.row, 0, methods, 0, 0}, 0});
    TermBatch& batch = batches.back();
    batch.rows.last = row.row + 1;
    batch.rows.rows += 1;
    batch.rows.entries += row.entries;
    batch.products += row.products;
  }
  return batches_fit<Device>(factors, batches, budget) ? batches : std::vector<TermBatch>{};
}

/// The rows' numbers, and the sums of a measure of theirs before each and after the last.
template <class Index, class Device>
std::pair<Buffer<Index>, Buffer<std::int32_t>> list_rows(const Device& device,
                                                         const std::vector<SlowRow>& rows,
                                                         Count SlowRow::* measure) {
  std::vector<Index> numbers;
  std::vector<std::int32_t> before{0};
  for (const SlowRow& row : rows) {
    numbers.push_back(static_cast<Index>(row.row));
    before.push_back(static_cast<std::int32_t>(before.back() + row.*measure));
  }
  return {write_all(device, numbers), write_all(device, before)};
}

}  // namespace riffle::detail
