// The pattern of rows by segmented merge. A row's products are sorted runs, one for each of its entries
// in A; a stable merge brings equal columns together in the order in which they must be added. Every
// step is split by products, so no shape of row is slower than another.
#pragma once

#include <riffle/detail/kernels/merge.hpp>

#include "primitives/for_each.hpp"
#include "primitives/scan.hpp"
#include "spgemm/budget.hpp"

namespace riffle::detail {

/// The last i below `size` with offsets[i] <= item.
RIFFLE_INLINE std::int32_t owner_of(const std::int32_t* offsets, Count size, Count item) {
  return partition_point<std::int32_t>(0, static_cast<std::int32_t>(size),
                                       [&](std::int32_t i) { return offsets[i + 1] <= item; });
}

/// MergedProducts as kernels take it.
template <class Offset, class Index>
struct MergedRef {
  Factors<Offset, Index> factors;
  Count rows;
  Count runs;
  const Index* row_of_segment;
  const Offset* entry_of_run;
  const std::int32_t* run_offsets;
  const std::int32_t* first_result;

  MergedRef(const Factors<Offset, Index>& both, const MergedProducts<Offset, Index>& merged)
      : factors(both),
        rows(merged.rows),
        runs(merged.runs),
        row_of_segment(merged.row_of_segment.data()),
        entry_of_run(merged.entry_of_run.data()),
        run_offsets(merged.run_offsets.data()),
        first_result(merged.first_result.data()) {}

  struct Entries {
    Offset a;
    Offset b;
  };

  [[nodiscard]] RIFFLE_INLINE Entries entries_of(Count product) const {
    const std::int32_t run = owner_of(run_offsets, runs, product);
    const Offset entry = entry_of_run[run];
    return {entry,
            static_cast<Offset>(factors.b.row_begin(factors.a.column(entry)) + (product - run_offsets[run]))};
  }

  /// Where one of the merged rows' entries lies in the whole result.
  [[nodiscard]] RIFFLE_INLINE Count place_of(Count result, const Offset* offsets, int base) const {
    const std::int32_t segment = owner_of(first_result, rows, result);
    return offsets[row_of_segment[segment]] - base + (result - first_result[segment]);
  }
};

/// Lists the rows marked segmented_merge and their runs, and counts their products. Waits.
template <class Device, class Offset, class Index>
void list_runs(const Device& device, const Factors<Offset, Index>& factors, const RowMethod* methods,
               MergedProducts<Offset, Index>& merged) {
  merged.row_of_segment = Buffer<Index>(device, merged.rows);
  merged.segment_offsets = Buffer<std::int32_t>(device, merged.rows + 1);
  merged.entry_of_run = Buffer<Offset>(device, merged.runs);
  merged.run_offsets = Buffer<std::int32_t>(device, merged.runs + 1);
  const Buffer<Count> total_buffer(device, 1);
  Index* row_of_segment = merged.row_of_segment.data();
  std::int32_t* segment_offsets = merged.segment_offsets.data();
  Offset* entry_of_run = merged.entry_of_run.data();
  std::int32_t* run_offsets = merged.run_offsets.data();
  Count* total = total_buffer.data();
  const Count segments = merged.rows;
  const Count runs = merged.runs;
  const PatternRef<Offset, Index> a = factors.a;

  // One scan counts both rows, in the high half, and their runs.
  exclusive_scan<Count>(
      device, "riffle::spgemm::list_merged_rows", a.rows,
      RIFFLE_LAMBDA(Count row) {
        return methods[row] == RowMethod::segmented_merge ? (Count{1} << 31) + a.row_length(row) : 0;
      },
      RIFFLE_LAMBDA(Count row, Count sum) {
        if (row < a.rows && methods[row] != RowMethod::segmented_merge) return;
        segment_offsets[sum >> 31] = static_cast<std::int32_t>(sum & largest<std::int32_t>);
        if (row < a.rows) row_of_segment[sum >> 31] = static_cast<Index>(row);
      });
  for_each(
      device, "riffle::spgemm::list_runs", runs, RIFFLE_LAMBDA(Count run) {
        const std::int32_t segment = owner_of(segment_offsets, segments, run);
        entry_of_run[run] =
            static_cast<Offset>(a.row_begin(row_of_segment[segment]) + (run - segment_offsets[segment]));
      });
  exclusive_scan<Count>(
      device, "riffle::spgemm::size_runs", runs,
      RIFFLE_LAMBDA(Count run) { return factors.b.row_length(a.column(entry_of_run[run])); },
      RIFFLE_LAMBDA(Count run, Count sum) {
        run_offsets[run] = static_cast<std::int32_t>(sum);
        if (run == runs) *total = sum;
      });
  merged.products = read_back(device, total);
}

/// Merges the listed rows' products, and counts each row's entries. Returns the products' columns in
/// merged order.
template <class Device, class Offset, class Index>
Buffer<Index> merge_products(const Device& device, const Factors<Offset, Index>& factors, Index* counts,
                             ProductTally* tally, MergedProducts<Offset, Index>& merged) {
  const Count products = merged.products;
  const Buffer<Index> unmerged_buffer(device, products + 1);
  Buffer<Index> merged_columns(device, products);
  merged.order = Buffer<std::int32_t>(device, products);
  merged.first_result = Buffer<std::int32_t>(device, merged.rows + 1);
  const MergedRef<Offset, Index> ref(factors, merged);
  Index* unmerged = unmerged_buffer.data();
  Index* columns = merged_columns.data();
  for_each(
      device, "riffle::spgemm::expand_columns", products,
      RIFFLE_LAMBDA(Count product) { unmerged[product] = ref.factors.b.column(ref.entries_of(product).b); });
  const std::int32_t* segment_offsets = merged.segment_offsets.data();
  const Segments segments{merged.rows, merged.runs, products, {segment_offsets, 0}, {ref.run_offsets, 0}};
  merge_segments(device, number_job(segments, unmerged, columns, Payload::positions(merged.order.data())),
                 MergeMethod::tiles);

  // An entry of the result begins where the column changes or a row begins.
  merged.term_offsets = Buffer<std::int32_t>(device, products + 1);
  const auto row_starts = zeroed<bool>(device, products + 1);
  bool* starts_row = row_starts.data();
  std::int32_t* term_offsets = merged.term_offsets.data();
  std::int32_t* first_result = merged.first_result.data();
  Index* results_before = unmerged;
  for_each(
      device, "riffle::spgemm::mark_rows", merged.rows + 1,
      RIFFLE_LAMBDA(Count segment) { starts_row[ref.run_offsets[segment_offsets[segment]]] = true; });
  exclusive_scan<std::int32_t>(
      device, "riffle::spgemm::find_entries", products,
      RIFFLE_LAMBDA(Count at) { return starts_row[at] || columns[at] != columns[at - 1] ? 1 : 0; },
      RIFFLE_LAMBDA(Count at, std::int32_t before) {
        if (starts_row[at]) results_before[at] = before;
        if (starts_row[at] || columns[at] != columns[at - 1])
          term_offsets[before] = static_cast<std::int32_t>(at);
      });
  for_each(
      device, "riffle::spgemm::count_merged_rows", merged.rows + 1, RIFFLE_LAMBDA(Count segment) {
        const Index first = results_before[ref.run_offsets[segment_offsets[segment]]];
        first_result[segment] = static_cast<std::int32_t>(first);
        if (segment == ref.rows) {
          tally->deep_results = first;
        } else {
          counts[ref.row_of_segment[segment]] =
              results_before[ref.run_offsets[segment_offsets[segment + 1]]] - first;
        }
      });
  return merged_columns;
}

/// Counts the `rows` rows marked segmented_merge, which have `runs` entries in A. Returns false, with
/// `merged` empty, if they are too large for it or for the budget.
template <class Device, class Offset, class Index>
bool count_by_merge(const Device& device, const Factors<Offset, Index>& factors,
                    const RowStates<Index>& states, Count rows, Count runs, Budget& budget,
                    ProductTally* tally, MergedProducts<Offset, Index>& merged,
                    Buffer<Index>& merged_columns) {
  // Three columns and three positions, at the height of the merge.
  constexpr Count bytes_per_product = 3 * (sizeof(Index) + sizeof(std::int32_t));
  constexpr Count most = largest<std::int32_t> / 2;
  if (larger(rows, runs) > most || !budget.grants((rows + runs) * Count{sizeof(Offset) + 8})) return false;
  merged.rows = rows;
  merged.runs = runs;
  list_runs(device, factors, states.methods, merged);
  if (merged.products >= largest<std::int32_t> || !budget.grants(merged.products * bytes_per_product)) {
    merged = {};
    return false;
  }
  merged_columns = merge_products(device, factors, states.counts, tally, merged);
  return true;
}

template <class Device, class Offset, class Index>
void write_merged_columns(const Device& device, const Factors<Offset, Index>& factors,
                          const MergedProducts<Offset, Index>& merged, const Index* merged_columns,
                          const PatternOutput<Offset, Index>& output) {
  const MergedRef<Offset, Index> ref(factors, merged);
  const std::int32_t* term_offsets = merged.term_offsets.data();
  for_each(
      device, "riffle::spgemm::write_merged_columns", merged.results, RIFFLE_LAMBDA(Count result) {
        output.columns[ref.place_of(result, output.offsets, output.base)] =
            merged_columns[term_offsets[result]] + output.base;
      });
}

}  // namespace riffle::detail
