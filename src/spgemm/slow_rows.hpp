// Term lists for the long rows of A alone, in a plan that has no room for all. A task walks such a row from
// end to end, and a GPU would wait for those few warps long after the rest had finished.
#pragma once

#include "primitives/select.hpp"
#include "spgemm/plan_terms.hpp"
#include "spgemm/value_tasks.hpp"

namespace riffle::detail {

struct SlowRow {
  Count row;
  Count entries;
  Count products;
  Count results;
  bool is_merged;  ///< It has term lists already.
};

/// The merged rows, and the long ones that share no work with a neighbour. Waits.
template <class Device, class Offset, class Index>
std::vector<SlowRow> find_slow_rows(const Device& device, const Factors<Offset, Index>& factors,
                                    const PatternRef<Offset, Index>& c,
                                    const Buffer<RowMethod>& row_methods) {
  constexpr Count longer_than = SpgemmTuning<Device>::slow_row;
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
                      c.row_length(row), methods[row] == RowMethod::segmented_merge};
      });
  return read_all(device, rows, found.size);
}

/// Empty if the rows' lists do not fit the budget.
template <class Device, class Offset, class Index>
std::vector<TermBatch> batches_of(const Factors<Offset, Index>& factors, const std::vector<SlowRow>& rows,
                                  const RowMethod* methods, Budget budget) {
  Count products = 0;
  for (const SlowRow& row : rows) products += row.products;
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

/// Moves the rows from the tasks to the merged ones. Waits.
template <class Device, class Offset, class Index>
void merge_rows(const Device& device, const Factors<Offset, Index>& factors,
                const PatternRef<Offset, Index>& c, const std::vector<SlowRow>& rows,
                const std::vector<TermBatch>& batches, ProductSchedule<Index>& schedule) {
  std::vector<Index> numbers;
  std::vector<std::int32_t> entries_before{0};
  for (const SlowRow& row : rows) {
    numbers.push_back(static_cast<Index>(row.row));
    entries_before.push_back(static_cast<std::int32_t>(entries_before.back() + row.results));
  }
  schedule.merged = {write_all(device, numbers), write_all(device, entries_before), {}};
  RowMethod* methods = schedule.methods.data();
  const Index* merged = schedule.merged.rows.data();
  for_each(
      device, "riffle::spgemm::mark_slow_rows", std::ssize(rows),
      RIFFLE_LAMBDA(Count item) { methods[merged[item]] = RowMethod::segmented_merge; });
  schedule.merged.lists = list_terms(device, factors, batches);
  list_tasks(device, factors.a, c, schedule);
}

/// Takes as many of the longest rows as the budget allows. Waits.
template <class Device, class Offset, class Index>
void plan_slow_rows(const Device& device, const Factors<Offset, Index>& factors,
                    const PatternRef<Offset, Index>& c, const Budget& budget,
                    ProductSchedule<Index>& schedule) {
  Count longer_than = SpgemmTuning<Device>::slow_row;
  const Count search_bytes = (factors.a.rows + factors.a.nnz) * Count{sizeof(Count)};
  if (factors.a.facts.longest_row <= longer_than || search_bytes >= budget.left()) return;
  std::vector<SlowRow> rows = find_slow_rows(device, factors, c, schedule.methods);
  while (std::ssize(rows) > schedule.merged.rows.size()) {
    const auto batches = batches_of<Device>(factors, rows, schedule.methods.data(), budget);
    if (!batches.empty()) return merge_rows(device, factors, c, rows, batches, schedule);
    longer_than *= 2;
    std::erase_if(rows, [&](const SlowRow& row) { return !row.is_merged && row.entries <= longer_than; });
  }
}

}  // namespace riffle::detail
