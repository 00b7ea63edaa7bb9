// The order in which a CPU's plan keeps its rows. Each window of rows is sorted by length, so that a loop
// over a row usually ends where the last one did, and so that rows which can be summed side by side are
// neighbours.
#pragma once

#include <algorithm>
#include <numeric>
#include <riffle/detail/kernels/canonical.hpp>

#include "primitives/jobs.hpp"
#include "team/fixed_order_sum.hpp"
#include "tuning/spmm.hpp"

namespace riffle::detail {

/// How a row is like those that follow it. Twins have the same columns, as the unknowns of a mesh's node do.
enum class Likeness : std::uint8_t { none, length, two_twins, three_twins };

struct RowNote {
  static constexpr int window = 256;

  std::uint8_t place;  ///< Where in its window the row was.
  Likeness likeness;
};

/// The places of a window's rows, shortest first and otherwise in order.
template <class Offset, class Index>
void sort_window(const PatternRef<Offset, Index>& a, Count first, int size, RowNote* notes) {
  constexpr int keys = 256;
  const auto key_of = [&](int place) { return smaller<Count>(a.row_length(first + place), keys - 1); };
  int next[keys] = {};
  for (int place = 0; place < size; ++place) ++next[key_of(place)];
  std::exclusive_scan(next, next + keys, next, 0);
  for (int place = 0; place < size; ++place)
    notes[next[key_of(place)]++].place = static_cast<std::uint8_t>(place);
}

template <class Offset, class Index>
void note_likenesses(const PatternRef<Offset, Index>& a, Count first, int size, int shortest_twin,
                     RowNote* notes) {
  Likeness after = Likeness::none;
  notes[size - 1].likeness = after;
  for (int slot = size - 2; slot >= 0; --slot) {
    const Count row = first + notes[slot].place;
    const Count next = first + notes[slot + 1].place;
    const Count length = a.row_length(row);
    if (length != a.row_length(next) || length > group_length) {
      after = Likeness::none;
    } else if (length >= shortest_twin && std::equal(a.columns + a.row_begin(row), a.columns + a.row_end(row),
                                                     a.columns + a.row_begin(next))) {
      after = after >= Likeness::two_twins ? Likeness::three_twins : Likeness::two_twins;
    } else {
      after = Likeness::length;
    }
    notes[slot].likeness = after;
  }
}

/// Reorders the map's rows, and returns a note for each. A map with no sources gets the positions that its
/// entries had. One that sums duplicates is left as it is, with no notes.
template <class Device, class Offset, class Index>
Buffer<RowNote> arrange_rows(const Device& device, EntryMap<Offset, Index>& map) {
  const PatternRef<Offset, Index> a = map.pattern;
  if (map.source_offsets.size() > 0 || a.nnz == 0) return {};
  Buffer<RowNote> notes(device, a.rows);
  EntryMap<Offset, Index> arranged{a, {device, a.rows + 1}, {device, a.nnz}, {device, a.nnz}, {}};
  arranged.pattern.offsets = arranged.offsets.data();
  arranged.pattern.columns = arranged.columns.data();
  arranged.offsets.data()[a.rows] = a.offsets[a.rows];
  run_jobs(device, "riffle::spmm_plan::arrange_rows", divide_up<Count>(a.rows, RowNote::window),
           [&](const auto& /*team*/, Count window) {
             const Count first = window * RowNote::window;
             const int size = static_cast<int>(smaller<Count>(RowNote::window, a.rows - first));
             RowNote* own = notes.data() + first;
             sort_window(a, first, size, own);
             note_likenesses(a, first, size, Device::Tuning::Spmm::shortest_twin, own);
             const Offset* sources = map.sources.size() > 0 ? map.sources.data() : nullptr;
             Count to = a.row_begin(first);
             for (int slot = 0; slot < size; ++slot) {
               arranged.offsets.data()[first + slot] = static_cast<Offset>(to + a.base);
               const Count row = first + own[slot].place;
               for (Offset from = a.row_begin(row), end = a.row_end(row); from < end; ++from, ++to) {
                 arranged.columns.data()[to] = a.columns[from];
                 arranged.sources.data()[to] = sources != nullptr ? sources[from] : from;
               }
             }
           });
  map = std::move(arranged);
  return notes;
}

}  // namespace riffle::detail
