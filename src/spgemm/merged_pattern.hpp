// The pattern of the rows that go by segmented merge, read from the lists of their terms.
#pragma once

#include "spgemm/term_lists.hpp"

namespace riffle::detail {

/// Where the entries of term lists lie in the result. With no rows, the lists cover all of it.
template <class Offset, class Index>
struct EntryPlaces {
  Count size = 0;
  const Index* rows = nullptr;
  const std::int32_t* entries_before = nullptr;
  const Offset* offsets = nullptr;
  int base = 0;

  EntryPlaces() = default;
  EntryPlaces(const MergedRows<Index>& merged, const Offset* result_offsets, int result_base)
      : size(merged.rows.size()),
        rows(merged.rows.data()),
        entries_before(merged.entries_before.data()),
        offsets(result_offsets),
        base(result_base) {}

  RIFFLE_INLINE Count operator()(Count entry) const {
    if (rows == nullptr) return entry;
    const std::int32_t row = owner_of(entries_before, size, entry);
    return offsets[rows[row]] - base + (entry - entries_before[row]);
  }
};

/// Counts the chosen rows, and leaves in `entry_of_term` what `write_merged_columns` needs. Returns false,
/// having changed nothing, if they are too large for term lists or for the budget.
template <class Device, class Offset, class Index>
bool count_by_merge(const Device& device, const Factors<Offset, Index>& factors, const RowChoice& choice,
                    Budget& budget, Index* counts, MergedRows<Index>& merged,
                    Buffer<std::int32_t>& entry_of_term) {
  using Runs = ProductRuns<Device, Offset, Index>;
  if (!Runs::fit(factors, choice, budget)) return false;
  Runs runs(device, factors, choice);
  if (runs.products() > most_terms || !budget.grants(runs.products() * Runs::bytes_per_product)) return false;
  {
    const auto products = runs.merge();
    merged.lists = term_lists_for(device, runs.products());
    runs.write_terms(products, merged.lists.terms.data());
  }
  entry_of_term = Buffer<std::int32_t>(device, runs.products() + 1);
  count_entries(device, merged.lists, entry_of_term.data());

  const Segments segments = runs.segments();
  merged.rows = runs.take_rows();
  merged.entries_before = Buffer<std::int32_t>(device, choice.rows + 1);
  const Index* rows = merged.rows.data();
  const std::int32_t* before_term = entry_of_term.data();
  std::int32_t* before_row = merged.entries_before.data();
  for_each(
      device, "riffle::spgemm::count_merged_rows", choice.rows + 1, RIFFLE_LAMBDA(Count row) {
        const std::int32_t before = before_row[row] = before_term[segments.begin(row)];
        if (row < segments.count) counts[rows[row]] = before_term[segments.begin(row + 1)] - before;
      });
  return true;
}

template <class Device, class Offset, class Index>
void write_merged_columns(const Device& device, const PatternRef<Offset, Index>& b,
                          const MergedRows<Index>& merged, const std::int32_t* entry_of_term,
                          const PatternOutput<Offset, Index>& output) {
  const EntryPlaces<Offset, Index> place_of(merged, output.offsets, output.base);
  const Term* terms = merged.lists.terms.data();
  for_each(
      device, "riffle::spgemm::write_merged_columns", merged.lists.size, RIFFLE_LAMBDA(Count at) {
        const Term term = terms[at];
        if (term.opens()) output.columns[place_of(entry_of_term[at])] = b.column(term.b) + output.base;
      });
}

}  // namespace riffle::detail
