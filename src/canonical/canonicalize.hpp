// A matrix's rows are the segments of a sort, and its duplicates the groups of equal keys.
#pragma once

#include <riffle/detail/kernels/canonical.hpp>

#include "merge/equal_keys.hpp"
#include "primitives/sorting_moves.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
auto sorted_rows(const Device& device, const PatternRef<Offset, Index>& a, const Payload& payload) {
  const auto job = number_job<Index>(rows_of(a), a.columns, nullptr, payload);
  return MergedGroups<Device, NumberOrder<BitsOf<Index>>>(device, job, MergeMethod::tiles);
}

template <class Device, class Value, class Offset, class Index>
void canonicalize(const Device& device, const CsrRef<Value, Offset, Index>& a,
                  CsrSink<Value, Offset, Index>& result) {
  const auto allocate = [&](Count nnz) {
    return result.allocate("canonicalize", {a.rows, a.cols, nnz, a.base, a.facts.longest_row});
  };
  if (a.facts.canonical) {
    const auto out = allocate(a.nnz);
    copy(device, a.offsets, a.rows + 1, out.offsets);
    copy(device, a.columns, a.nnz, out.columns);
    copy(device, a.values, a.nnz, out.values);
    return;
  }
  if constexpr (has_one_lane<Device>) {
    if (const auto moves = find_sorting_moves(device, a.pattern()); moves.size() > 0)
      return apply_sorting_moves(device, a.pattern(), moves.data(), ReadArray<Value>{a.values},
                                 allocate(a.nnz));
  }
  const Buffer<Value> values(device, a.nnz);
  const auto rows = sorted_rows(device, a.pattern(), Payload::values(a.values, values.data()));
  const auto out = allocate(rows.count());
  rows.write_offsets(device, out.offsets);
  rows.combine(device, values.data(), reinterpret_cast<BitsOf<Index>*>(out.columns), out.values,
               SumOfEquals{});
}

}  // namespace riffle::detail
