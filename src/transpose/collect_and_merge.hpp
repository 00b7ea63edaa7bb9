// The transpose by segmented merge, after Liu, Wang and Vinter. Atomic counters collect each column's
// entries in whatever order the threads reach them, which leaves sorted runs; merging those fixes the order.
#pragma once

#include <riffle/detail/kernels/merge.hpp>

#include "primitives/expand_rows.hpp"
#include "primitives/for_each.hpp"
#include "primitives/scan.hpp"
#include "transpose/group_by_key.hpp"

namespace riffle::detail {

/// Each column's rows and values, in any order. The offsets count from zero.
template <class Value, class Offset, class Index>
struct Collected {
  Buffer<Offset> offsets;
  Buffer<Index> rows;
  Buffer<Value> values;
};

/// Two levels of offsets: each column's runs, and each run's entries.
template <class Offset>
struct ColumnRuns {
  Count count;
  Buffer<Offset> column_offsets;
  Buffer<Offset> run_offsets;
};

template <class Device, class Offset, class Index>
Buffer<Offset> column_offsets_of(const Device& device, const PatternRef<Offset, Index>& a) {
  auto offsets = zeroed<Offset>(device, a.cols + 1);
  Offset* counts = offsets.data();
  for_each(
      device, "riffle::count_columns", a.nnz,
      RIFFLE_LAMBDA(Count entry) { Access<Device>::atomic_add(counts + a.column(entry), 1); });
  counts_to_offsets(device, counts, a.cols, counts);
  return offsets;
}

template <class Device, class Value, class Offset, class Index>
Collected<Value, Offset, Index> collect_columns(const Device& device, const PatternRef<Offset, Index>& a,
                                                const KeyedEntries<Value, Offset, Index>& entries) {
  Collected<Value, Offset, Index> collected{column_offsets_of(device, a), {device, a.nnz}, {device, a.nnz}};
  const Buffer<Offset> cursors(device, a.cols);
  copy(device, collected.offsets.data(), a.cols, cursors.data());
  const Buffer<Index> entry_rows(device, a.nnz);
  expand_rows(device, a, entry_rows.data());

  const Index* rows = entry_rows.data();
  const CsrArrays<Value, Offset, Index> to{cursors.data(), collected.rows.data(), collected.values.data()};
  for_each(
      device, "riffle::collect_columns", a.nnz, RIFFLE_LAMBDA(Count entry) {
        const Offset place = Access<Device>::atomic_add(to.offsets + a.column(entry), 1);
        to.columns[place] = rows[entry];
        to.values[place] = entries.payload(entry);
      });
  return collected;
}

/// A run starts at each column's first entry, and wherever the rows descend. Waits.
template <class Device, class Offset, class Index>
ColumnRuns<Offset> find_runs(const Device& device, Count cols, Count nnz, const Offset* offsets,
                             const Index* rows) {
  const Buffer<Offset> run_numbers(device, nnz + 1);
  Offset* runs = run_numbers.data();
  for_each(
      device, "riffle::mark_descents", nnz,
      RIFFLE_LAMBDA(Count entry) { runs[entry] = entry > 0 && rows[entry] < rows[entry - 1] ? 1 : 0; });
  for_each(
      device, "riffle::mark_columns", cols, RIFFLE_LAMBDA(Count column) {
        if (offsets[column] < offsets[column + 1]) runs[offsets[column]] = 1;
      });
  counts_to_offsets(device, runs, nnz, runs);

  const Count count = read_back(device, runs + nnz);
  ColumnRuns<Offset> found{count, {device, cols + 1}, {device, count + 1}};
  Offset* column_offsets = found.column_offsets.data();
  Offset* run_offsets = found.run_offsets.data();
  for_each(
      device, "riffle::list_runs", larger(cols, nnz) + 1, RIFFLE_LAMBDA(Count i) {
        if (i <= cols) column_offsets[i] = runs[offsets[i]];
        if (i == nnz || (i < nnz && runs[i] < runs[i + 1])) run_offsets[runs[i]] = static_cast<Offset>(i);
      });
  return found;
}

template <class Device, class Offset>
void rebase_offsets(const Device& device, const Offset* from, Count size, int base, Offset* to) {
  for_each(device, "riffle::rebase_offsets", size, RIFFLE_LAMBDA(Count i) { to[i] = from[i] + base; });
}

/// Needs a canonical `a`, whose entries these are. Waits.
template <class Device, class Value, class Offset, class Index>
void collect_and_merge(const Device& device, const PatternRef<Offset, Index>& a,
                       const KeyedEntries<Value, Offset, Index>& entries,
                       const CsrArrays<Value, Offset, Index>& out) {
  const auto collected = collect_columns(device, a, entries);
  const auto runs = find_runs(device, a.cols, a.nnz, collected.offsets.data(), collected.rows.data());
  const Segments columns{a.cols,
                         runs.count,
                         a.nnz,
                         {runs.column_offsets.data(), 0},
                         {runs.run_offsets.data(), 0},
                         smaller(a.rows, a.nnz)};
  merge_segments(device,
                 number_job(columns, collected.rows.data(), out.columns,
                            Payload::values(collected.values.data(), out.values)),
                 MergeMethod::tiles);
  rebase_offsets(device, collected.offsets.data(), a.cols + 1, a.base, out.offsets);
}

}  // namespace riffle::detail
