// Term lists for the long rows of A alone, in a plan that has no room for all. A task walks such a row from
// end to end, and a GPU would wait for those few warps long after the rest had finished.
#pragma once

#include "spgemm/row_batches.hpp"
#include "spgemm/value_tasks.hpp"

namespace riffle::detail {

/// Moves the rows from the tasks to the merged ones. Waits.
template <class Device, class Offset, class Index>
void merge_rows(const Device& device, const Factors<Offset, Index>& factors,
                const PatternRef<Offset, Index>& c, const std::vector<SlowRow>& rows,
                const std::vector<TermBatch>& batches, ProductSchedule<Index>& schedule) {
  auto [numbers, entries_before] = list_rows<Index>(device, rows, &SlowRow::results);
  schedule.merged = {std::move(numbers), std::move(entries_before), {}};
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
  if (factors.a.facts.longest_row <= longer_than) return;
  std::vector<SlowRow> rows = find_slow_rows(device, factors, c, schedule.methods, longer_than, budget);
  while (std::ssize(rows) > schedule.merged.rows.size()) {
    const auto batches = batches_of<Device>(factors, rows, schedule.methods.data(), budget);
    if (!batches.empty()) return merge_rows(device, factors, c, rows, batches, schedule);
    longer_than *= 2;
    std::erase_if(rows, [&](const SlowRow& row) { return !row.is_merged && row.entries <= longer_than; });
  }
}

}  // namespace riffle::detail
