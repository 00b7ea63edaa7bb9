// From any valid pattern to a graph, copying only what has to be mended.
#pragma once

#include <riffle/color_options.hpp>
#include <riffle/detail/kernels/transpose.hpp>

#include "color/graphs.hpp"
#include "primitives/for_each.hpp"
#include "primitives/for_each_entry.hpp"
#include "primitives/scan.hpp"
#include "primitives/tally.hpp"

namespace riffle::detail {

/// A canonical pattern, which owns its arrays only if `a` was not canonical.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> canonical_pattern(const Device& device, const PatternRef<Offset, Index>& a) {
  EntryMap<Offset, Index> result;
  result.pattern = a;
  if (!a.facts.canonical) result = canonical_map(device, a);
  result.sources = {};
  result.source_offsets = {};
  return result;
}

/// Of the two entries of an edge, the one in the longer row searches the shorter for its mirror. The
/// canonical pattern is symmetric exactly when the searches that succeed match the other entries.
template <class Device, class Offset, class Index>
bool is_symmetric(const Device& device, const PatternRef<Offset, Index>& a) {
  const auto unmatched = zeroed<Count>(device, 1);
  for_each_entry(
      device, "riffle::color::check_symmetry", a, EveryRow{},
      RIFFLE_LAMBDA(Entry<Offset, Index> entry) {
        if (entry.column == entry.row || entry.column >= a.rows) return 0;
        const Offset excess = a.row_length(entry.row) - a.row_length(entry.column);
        const bool searches = excess > 0 || (excess == 0 && entry.column < entry.row);
        return searches && has_entry(a, entry.column, entry.row) ? -1 : 1;
      },
      unmatched.data());
  return read_back(device, unmatched.data()) == 0;
}

/// The canonical union of the rows of `a` and `mirror`, which may have more rows or fewer.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> unite_rows(const Device& device, const PatternRef<Offset, Index>& a,
                                   PatternRef<Offset, Index> mirror) {
  if (mirror.rows > a.rows) {
    mirror.rows = a.rows;
    mirror.nnz = read_back(device, mirror.offsets + a.rows) - mirror.base;
  }
  const Count cols = larger(a.rows, a.cols);
  const Count nnz = a.nnz + mirror.nnz;
  check_fits<Offset, Index>("color", {a.rows, cols, nnz, 0});
  const Buffer<Offset> offset_buffer(device, a.rows + 1);
  const Buffer<Index> column_buffer(device, nnz);
  Offset* offsets = offset_buffer.data();
  Index* columns = column_buffer.data();
  for_each(
      device, "riffle::color::unite_offsets", a.rows + 1, RIFFLE_LAMBDA(Count row) {
        const Count mirrored = row < mirror.rows ? mirror.row_begin(row) : mirror.nnz;
        offsets[row] = static_cast<Offset>(a.row_begin(row) + mirrored);
      });
  for (const bool first : {true, false}) {
    const PatternRef<Offset, Index> part = first ? a : mirror;
    for_each_entry(
        device, "riffle::color::unite_columns", part, EveryRow{}, RIFFLE_LAMBDA(Entry<Offset, Index> entry) {
          const Offset shift = first ? offsets[entry.row] - part.row_begin(entry.row)
                                     : offsets[entry.row + 1] - part.row_end(entry.row);
          columns[entry.position + shift] = entry.column;
        });
  }
  const Count longest = smaller(nnz, a.facts.longest_row + mirror.facts.longest_row);
  return canonical_pattern(
      device, PatternRef<Offset, Index>{a.rows, cols, nnz, offsets, columns, 0, {false, longest}});
}

/// The canonical pattern of a + a^T, in a's rows.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> symmetric_pattern(const Device& device, const PatternRef<Offset, Index>& a,
                                          Symmetry symmetry) {
  EntryMap<Offset, Index> given = canonical_pattern(device, a);
  if (symmetry == Symmetry::assume || is_symmetric(device, given.pattern)) return given;
  return unite_rows(device, given.pattern, transpose_pattern(device, given.pattern).pattern);
}

/// Each row of a canonical pattern with its own vertex, and without ghosts.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> closed_neighbourhoods(const Device& device, EntryMap<Offset, Index> given) {
  const PatternRef<Offset, Index> a = given.pattern;
  const Adjacency<Offset, Index> graph{a};
  EntryMap<Offset, Index> closed;
  closed.offsets = {device, a.rows + 1};
  Offset* offsets = closed.offsets.data();
  const Tally lengths = tally(
      device, "riffle::color::close_rows", a.rows, RIFFLE_LAMBDA(Count row) {
        return offsets[row] = static_cast<Offset>(graph.degree(static_cast<Index>(row)) + 1);
      });
  if (a.rows == a.cols && lengths.sum == a.nnz) return given;
  check_fits<Offset, Index>("color", {a.rows, a.rows, lengths.sum, 0});
  counts_to_offsets(device, offsets, a.rows, offsets);
  closed.columns = {device, lengths.sum};
  Index* columns = closed.columns.data();
  for_each(
      device, "riffle::color::place_loops", a.rows, RIFFLE_LAMBDA(Count row) {
        columns[offsets[row] + (find_column(a, row, row) - a.row_begin(row))] = static_cast<Index>(row);
      });
  for_each_entry(
      device, "riffle::color::place_neighbours", a, EveryRow{}, RIFFLE_LAMBDA(Entry<Offset, Index> entry) {
        if (entry.column == entry.row || entry.column >= a.rows) return;
        const Offset shift = entry.column < entry.row
                                 ? offsets[entry.row] - a.row_begin(entry.row)
                                 : offsets[entry.row + 1] - graph.ghosts_begin(entry.row);
        columns[entry.position + shift] = entry.column;
      });
  closed.pattern = {a.rows, a.rows, lengths.sum, offsets, columns, 0, {true, lengths.highest}};
  return closed;
}

/// The nets of any kind but distance 1, with the arrays behind them.
template <class Offset, class Index>
struct PreparedNets {
  Nets<Offset, Index> graph;
  EntryMap<Offset, Index> pattern;
  EntryMap<Offset, Index> transposed;
  Buffer<Count> reaches;
};

template <class Device, class Offset, class Index>
void measure_reaches(const Device& device, Nets<Offset, Index>& graph, Count* reaches) {
  constexpr int long_row = 256;
  const PatternRef<Offset, Index> rows = graph.rows;
  const PatternRef<Offset, Index> members = graph.members;
  for_each(
      device, "riffle::color::short_reaches", rows.rows, RIFFLE_LAMBDA(Count vertex) {
        Count reach = 0;
        const Offset end = rows.row_length(vertex) <= long_row ? rows.row_end(vertex) : 0;
        for (Offset at = rows.row_begin(vertex); at < end; ++at) reach += members.row_length(rows.column(at));
        reaches[vertex] = reach;
      });
  if (rows.facts.longest_row > long_row) {
    for_each_entry(
        device, "riffle::color::long_reaches", rows,
        RIFFLE_LAMBDA(Index vertex) { return rows.row_length(vertex) > long_row; },
        RIFFLE_LAMBDA(Entry<Offset, Index> entry) {
          Access<Device>::atomic_add(reaches + entry.row, members.row_length(entry.column));
        });
  }
  const Tally all = tally(device, "riffle::color::tally_reaches", rows.rows, ReadArray<Count>{reaches});
  graph = {rows, members, reaches, all.highest, all.sum};
}

template <class Device, class Offset, class Index>
PreparedNets<Offset, Index> prepare_nets(const Device& device, const PatternRef<Offset, Index>& a,
                                         ColorKind kind, Symmetry symmetry) {
  PreparedNets<Offset, Index> nets;
  if (kind == ColorKind::distance2) {
    nets.pattern = closed_neighbourhoods(device, symmetric_pattern(device, a, symmetry));
    nets.graph = {nets.pattern.pattern, nets.pattern.pattern};
  } else {
    nets.pattern = canonical_pattern(device, a);
    nets.transposed = transpose_pattern(device, nets.pattern.pattern);
    nets.graph = {nets.pattern.pattern, nets.transposed.pattern};
    if (kind == ColorKind::columns) std::swap(nets.graph.rows, nets.graph.members);
  }
  nets.reaches = Buffer<Count>(device, nets.graph.size());
  measure_reaches(device, nets.graph, nets.reaches.data());
  return nets;
}

/// Graphs count from zero, and results from the base of the pattern. The two arrays may be the same.
template <class Device, class Index>
void write_in_base(const Device& device, const Index* from, Count size, int base, Index* to) {
  if (from == to && base == 0) return;
  for_each(device, "riffle::color::write_in_base", size, RIFFLE_LAMBDA(Count i) { to[i] = from[i] + base; });
}

}  // namespace riffle::detail
