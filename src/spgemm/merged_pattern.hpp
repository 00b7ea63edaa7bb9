// The pattern of the rows that go by segmented merge, read from the lists of their terms.
#pragma once

#include "spgemm/row_batches.hpp"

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

/// Counts the entries of the merged rows from their lists, which `segments` divides.
template <class Device, class Index>
void count_listed_rows(const Device& device, const Segments& segments, Index* counts,
                       MergedRows<Index>& merged, Buffer<std::int32_t>& entry_of_term) {
  entry_of_term = Buffer<std::int32_t>(device, merged.lists.size + 1);
  count_entries(device, merged.lists, entry_of_term.data());
  merged.entries_before = Buffer<std::int32_t>(device, segments.count + 1);
  const Index* rows = merged.rows.data();
  const std::int32_t* before_term = entry_of_term.data();
  std::int32_t* before_row = merged.entries_before.data();
  for_each(
      device, "riffle::spgemm::count_merged_rows", segments.count + 1, RIFFLE_LAMBDA(Count row) {
        const std::int32_t before = before_row[row] = before_term[segments.begin(row)];
        if (row < segments.count) counts[rows[row]] = before_term[segments.begin(row + 1)] - before;
      });
}

/// Counts the chosen rows, and leaves in `entry_of_term` what `write_merged_columns` needs. Returns false,
/// having changed nothing, if they are too large for term lists or for the budget.
template <class Device, class Offset, class Index>
bool count_by_merge(const Device& device, const Factors<Offset, Index>& factors, const RowChoice& choice,
                    Budget& budget, Index* counts, MergedRows<Index>& merged,
                    Buffer<std::int32_t>& entry_of_term) {
  using Runs = ProductRuns<Device, Offset, Index>;
  Budget rest = budget;
  if (!Runs::fit(factors, choice, rest)) return false;
  Runs runs(device, factors, choice);
  if (runs.products() > most_terms || !rest.grants(runs.products() * Runs::bytes_per_product)) return false;
  budget = rest;
  {
    const auto products = runs.merge();
    merged.lists = term_lists_for(device, runs.products());
    runs.write_terms(products, merged.lists.terms.data());
  }
  merged.rows = runs.take_rows();
  count_listed_rows(device, runs.segments(), counts, merged, entry_of_term);
  return true;
}

/// The same for the rows that the schedule marks, a few at a time. It waits more often, and takes less room.
template <class Device, class Offset, class Index>
bool count_by_batches(const Device& device, const Factors<Offset, Index>& factors, Budget& budget,
                      Index* counts, ProductSchedule<Index>& schedule, Buffer<std::int32_t>& entry_of_term) {
  const auto rows = find_slow_rows(device, factors, {}, schedule.methods, largest<Count>, budget);
  const Count products = products_of(rows);
  // The entry of each term is found once the batches have given their room back.
  const Count kept_bytes = products * Count{sizeof(Term) + sizeof(std::int32_t)};
  const auto batches = batches_of<Device>(factors, rows, schedule.methods.data(), budget);
  if (batches.empty() || !budget.grants(kept_bytes)) return false;
  auto [numbers, terms_before] = list_rows<Index>(device, rows, &SlowRow::products);
  schedule.merged = {std::move(numbers), {}, merge_terms(device, factors, batches)};
  const Count size = std::ssize(rows);
  count_listed_rows(device, {size, products, products, {terms_before.data(), 0}}, counts, schedule.merged,
                    entry_of_term);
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
