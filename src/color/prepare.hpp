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

enum class Diagonal : std::uint8_t {
  as_stored,
  full,  ///< Every row lists itself, and no ghosts.
};

/// The canonical union of the rows of `a` and `mirror`, which may have more rows or fewer, or none.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> unite_rows(const Device& device, const PatternRef<Offset, Index>& a,
                                   PatternRef<Offset, Index> mirror, Diagonal diagonal) {
  if (mirror.rows > a.rows) {
    mirror.rows = a.rows;
    mirror.nnz = read_back(device, mirror.offsets + a.rows) - mirror.base;
  }
  const int loops = diagonal == Diagonal::full ? 1 : 0;
  const Count cols = loops == 1 ? a.rows : larger(a.rows, a.cols);
  const Count nnz = a.nnz + mirror.nnz + loops * a.rows;
  check_fits<Offset, Index>("color", {a.rows, cols, nnz, 0});
  const Buffer<Offset> offset_buffer(device, a.rows + 1);
  const Buffer<Index> column_buffer(device, nnz);
  Offset* offsets = offset_buffer.data();
  Index* columns = column_buffer.data();
  for_each(
      device, "riffle::color::unite_offsets", a.rows + 1, RIFFLE_LAMBDA(Count row) {
        const Count mirrored = row < mirror.rows ? mirror.row_begin(row) : mirror.nnz;
        offsets[row] = static_cast<Offset>(a.row_begin(row) + mirrored + loops * row);
        if (loops == 1 && row < a.rows) columns[offsets[row]] = static_cast<Index>(row);
      });
  for (const bool first : {true, false}) {
    const PatternRef<Offset, Index> part = first ? a : mirror;
    for_each_entry(
        device, "riffle::color::unite_columns", part, EveryRow{}, RIFFLE_LAMBDA(Entry<Offset, Index> entry) {
          const Offset shift = first ? offsets[entry.row] + loops - part.row_begin(entry.row)
                                     : offsets[entry.row + 1] - part.row_end(entry.row);
          columns[entry.position + shift] = entry.column < cols ? entry.column : entry.row;
        });
  }
  const Count longest = smaller(nnz, a.facts.longest_row + mirror.facts.longest_row + loops);
  return canonical_pattern(
      device, PatternRef<Offset, Index>{a.rows, cols, nnz, offsets, columns, 0, {false, longest}});
}

template <class Device, class Offset, class Index>
bool has_full_diagonal(const Device& device, const PatternRef<Offset, Index>& a) {
  return a.rows == a.cols && tally(
                                 device, "riffle::color::check_diagonal", a.rows, RIFFLE_LAMBDA(Count row) {
                                   return has_entry(a, row, row) ? 0 : 1;
                                 }).sum == 0;
}

/// The canonical pattern of a + a^T, in a's rows.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> symmetric_pattern(const Device& device, const PatternRef<Offset, Index>& a,
                                          Symmetry symmetry, Diagonal diagonal = Diagonal::as_stored) {
  EntryMap<Offset, Index> given = canonical_pattern(device, a);
  EntryMap<Offset, Index> mirror;
  if (symmetry == Symmetry::check && !is_symmetric(device, given.pattern)) {
    mirror = transpose_pattern(device, given.pattern);
  } else if (diagonal == Diagonal::as_stored || has_full_diagonal(device, given.pattern)) {
    return given;
  }
  return unite_rows(device, given.pattern, mirror.pattern, diagonal);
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
                                         ColorKind kind) {
  PreparedNets<Offset, Index> nets;
  if (kind == ColorKind::distance2) {
    // Never trusted: a net's tables are sized by its members, so no other vertex may list it.
    nets.pattern = symmetric_pattern(device, a, Symmetry::check, Diagonal::full);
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
