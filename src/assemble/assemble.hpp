// The drivers of assembly: group the triplets by row, keeping their order, and make those rows canonical.
#pragma once

#include "assemble/few_triplets.hpp"
#include "assemble/row_runs.hpp"
#include "primitives/jobs.hpp"
#include "transpose/grouped_map.hpp"

namespace riffle::detail {

/// The triplets that are not skipped, as a matrix with unsorted rows and duplicates.
template <class Payload, class Offset, class Index>
struct TripletsByRow {
  PatternRef<Offset, Index> pattern;
  Buffer<Offset> offsets;
  Buffer<Index> columns;
  Buffer<Payload> payloads;
};

/// The row of each triplet, with the skipped ones in one more row after the last.
template <class Device, class Index>
Buffer<Index> rows_with_skipped_last(const Device& device, const Coordinates<Index>& triplets) {
  check_fits<Count, Index>("assemble", {triplets.rows + 1, 0, 0, 0});
  Buffer<Index> buffer(device, triplets.size);
  Index* rows = buffer.data();
  for_each(
      device, "riffle::skip_triplets", triplets.size, RIFFLE_LAMBDA(Count i) {
        const Index row = triplets.row_indices[i];
        rows[i] = is_skipped(triplets, row, triplets.column_indices[i])
                      ? static_cast<Index>(triplets.rows + triplets.base)
                      : row;
      });
  return buffer;
}

/// Null payloads stand for the triplets' positions.
template <class Offset, class Device, class Payload, class Index>
TripletsByRow<Payload, Offset, Index> group_by_row(const Device& device, const Coordinates<Index>& triplets,
                                                   const Payload* payloads) {
  const Count skipped = check_triplets(device, triplets).skipped;
  KeyedEntries<Payload, Offset, Index> entries{
      triplets.size, triplets.rows, triplets.base, triplets.row_indices, triplets.column_indices, {},
      payloads,      false};
  Buffer<Index> rows;
  if (skipped > 0) {
    rows = rows_with_skipped_last(device, triplets);
    entries.keys = rows.data();
    ++entries.groups;
  }

  TripletsByRow<Payload, Offset, Index> grouped{
      {}, {device, entries.groups + 1}, {device, entries.size}, {device, entries.size}};
  const CsrArrays<Payload, Offset, Index> out{grouped.offsets.data(), grouped.columns.data(),
                                              grouped.payloads.data()};
  const Count kept = triplets.size - skipped;
  grouped.pattern = {triplets.rows, triplets.cols,    kept, out.offsets, out.columns,
                     triplets.base, {kept == 0, kept}};
  if constexpr (!has_one_lane<Device>) {
    if (try_grouping_runs(device, entries, out)) return grouped;
  }
  group_by_key(device, entries, out);
  return grouped;
}

template <class Offset, class Index>
void check_triplets_fit(const Coordinates<Index>& triplets) {
  check_fits<Offset, Index>("assemble", {triplets.rows, triplets.cols, triplets.size, triplets.base});
}

template <class Device, class Value, class Offset, class Index>
void assemble(const Device& device, const Coordinates<Index>& triplets, const Value* values,
              CsrSink<Value, Offset, Index>& result) {
  check_triplets_fit<Offset>(triplets);
  if constexpr (!has_one_lane<Device>) {
    if (triplets.size > 1 && larger(triplets.size, triplets.rows) <= Device::Tuning::Assemble::few_triplets &&
        triplets.negative == NegativeIndices::refuse && result.takes_upper_bound()) {
      return assemble_few(device, triplets, values, result);
    }
  }
  const auto grouped = group_by_row<Offset>(device, triplets, values);
  NamingSink<Value, Offset, Index> sink("assemble", result);
  canonicalize(device, CsrRef<Value, Offset, Index>{grouped.pattern, grouped.payloads.data()}, sink);
}

template <class Offset, class Device, class Index>
EntryMap<Offset, Index> assembly_map(const Device& device, const Coordinates<Index>& triplets) {
  check_triplets_fit<Offset>(triplets);
  const auto grouped = group_by_row<Offset>(device, triplets, static_cast<const Offset*>(nullptr));
  return join_duplicates(device, grouped.pattern, grouped.payloads.data());
}

}  // namespace riffle::detail
