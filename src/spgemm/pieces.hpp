// Long rows: a team finds the pattern of a piece, which is a range of columns of one row.
#pragma once

#include "spgemm/bitmap_tree.hpp"

namespace riffle::detail {

inline constexpr int most_pieces_of_a_row = 256;

/// A row's pieces are adjacent in their list, in order.
template <class Index>
struct Piece {
  Index row;
  Index from;
  Index to;
  Index count;
  int earlier_pieces;
};

template <class Offset, class Index>
struct PieceJob {
  Factors<Offset, Index> factors;
  RowWords<Offset, Index> words;
  RowStates<Index> states;
  RowList<Index> rows;
  Piece<Index>* pieces;  ///< If given, the work is these and not whole rows.
  ProductTally* tally;
  PatternOutput<Offset, Index> output;
};

/// The number of a range's products, and their first and last columns.
template <class Index>
struct Extent {
  Count products = 0;
  Index first = largest<Index>;
  Index last = -1;

  friend RIFFLE_INLINE Extent operator+(const Extent& a, const Extent& b) {
    return {a.products + b.products, smaller(a.first, b.first), larger(a.last, b.last)};
  }
};

template <class Team, class Index>
struct ExtentScratch {
  // Parts, since scratch cannot hold a type with initialisers.
  Count products[Team::warps];
  Index first[Team::warps];
  Index last[Team::warps];
};

/// Looks at every `stride`-th entry of A.
template <class Team, class Offset, class Index>
RIFFLE_INLINE Extent<Index> measure(const Team& team, ExtentScratch<Team, Index>& scratch,
                                    const Factors<Offset, Index>& factors,
                                    const RowRange<Offset, Index>& range, Count stride = 1) {
  Extent<Index> own;
  for (Count entry = range.begin + team.lane() * stride; entry < range.end; entry += Team::lanes * stride) {
    const Segment<Offset> row = factors.b_row(team, entry, range.from, range.to);
    if (row.length() == 0) continue;
    own = own +
          Extent<Index>{row.length(), factors.b_column(team, row.begin), factors.b_column(team, row.end - 1)};
  }
  const auto warp = team.warp();
  if (team.warp_index() * Team::Warp::lanes * stride < range.end - range.begin) {
    own = {warp_sum(warp, own.products), warp_min(warp, own.first), warp_max(warp, own.last)};
  }
  team.sync();
  if (warp.lane() == 0) {
    scratch.products[team.warp_index()] = own.products;
    scratch.first[team.warp_index()] = own.first;
    scratch.last[team.warp_index()] = own.last;
  }
  team.sync();
  Extent<Index> all;
  RIFFLE_UNROLL
  for (int other = 0; other < Team::warps; ++other) {
    all = all + Extent<Index>{scratch.products[other], scratch.first[other], scratch.last[other]};
  }
  return all;
}

template <class Device, Pass pass, int Cells, class Offset, class Index>
struct Pieces {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::piece_lanes>;
  using Tree = BitmapTree<Device, Cells, Offset, Index>;
  static constexpr int resident_teams = Tuning::resident_piece_teams;
  using Range = RowRange<Offset, Index>;
  struct Scratch {
    typename Tree::Scratch tree;
    ExtentScratch<Team, Index> extent;
  };

  PieceJob<Offset, Index> job;
  Count tiles;

  /// Walks the range in windows that fit scratch, skipping empty stretches. Returns its number of
  /// columns, and writes them unless `columns` is null.
  RIFFLE_INLINE Index find_pattern(const Team& team, Scratch& scratch, Range range, Extent<Index> extent,
                                   Index* columns) const {
    Tree tree(team, scratch.tree, job.factors, job.words);
    Index count = 0;
    Count width = Tree::most_width;
    if (range.from == 0) extent.first -= extent.first % word_columns;
    while (extent.products > 0) {
      const Count rest = Count{extent.last} - extent.first + 1;
      const Count tried = smaller(width, rest);
      Range window = range;
      if (tried < rest) window.to = static_cast<Index>(extent.first + tried);
      width = tree.build(window, extent.first, tried, extent.products);
      if (width < tried) continue;
      count += tree.finish(columns == nullptr ? nullptr : columns + count, job.output.base);
      if (tried == rest) break;
      if (tree.is_roomy()) width = smaller(2 * width, Tree::most_width);
      range.from = window.to;
      extent = measure(team, scratch.extent, job.factors, range);
    }
    return count;
  }

  /// Segmented merge suits a long row of A whose rows of B are short beside the number of value tasks,
  /// each of which would have to search them all.
  static RIFFLE_INLINE RowMethod method_for(Count entries, Count products, Count span) {
    const Count tasks = smaller(products, span) / Tuning::long_task;
    if (entries > Tuning::deep_row && products / entries < larger<Count>(32, tasks / 4))
      return RowMethod::segmented_merge;
    return products > Tuning::uncut_products ? RowMethod::many_pieces : RowMethod::one_piece;
  }

  /// A row that one team should not take alone is left with its number of pieces in place of its count.
  RIFFLE_INLINE bool defers(const Team& team, Index row, Count entries, const Extent<Index>& extent,
                            Count stride) const {
    const Count products = extent.products * stride;
    const RowMethod method =
        method_for(entries, products, products == 0 ? 0 : Count{extent.last} - extent.first + 1);
    if (team.lane() == 0) job.states.methods[row] = method;
    if (method == RowMethod::one_piece) return false;
    if (team.lane() == 0) {
      const Count pieces = smaller<Count>(most_pieces_of_a_row, products / Tuning::products_per_piece + 1);
      job.states.counts[row] = static_cast<Index>(pieces);
      if (method == RowMethod::many_pieces) {
        team.atomic_add(&job.tally->cut_pieces, pieces);
      } else {
        team.atomic_add(&job.tally->deep_rows, 1);
        team.atomic_add(&job.tally->deep_entries, entries);
        team.atomic_add(&job.tally->deep_pieces, pieces);
      }
    }
    return true;
  }

  RIFFLE_INLINE void take_item(const Team& team, Scratch& scratch, Count item) const {
    const bool whole_row = job.pieces == nullptr;
    const Piece<Index> piece =
        whole_row ? Piece<Index>{job.rows.rows[item], 0, static_cast<Index>(job.factors.b.cols), 0, 0}
                  : job.pieces[item];
    const Range range{job.factors.a.row_begin(piece.row), job.factors.a.row_end(piece.row), piece.from,
                      piece.to};
    const Count entries = range.end - range.begin;
    if (pass == Pass::write && whole_row && job.states.methods[piece.row] != RowMethod::one_piece) return;

    // A sample is enough to route a deep row.
    Count stride =
        pass == Pass::count && whole_row && entries > Tuning::deep_row ? divide_up<Count>(entries, 1024) : 1;
    Extent<Index> extent = measure(team, scratch.extent, job.factors, range, stride);
    if (pass == Pass::count && whole_row && defers(team, piece.row, entries, extent, stride)) return;
    if (stride > 1) extent = measure(team, scratch.extent, job.factors, range);

    if constexpr (pass == Pass::count) {
      const Index count = find_pattern(team, scratch, range, extent, nullptr);
      if (team.lane() != 0) return;
      if (whole_row) {
        job.states.counts[piece.row] = count;
      } else {
        job.pieces[item].count = count;
        team.atomic_add(job.states.counts + piece.row, count);
      }
    } else {
      Index* columns = job.output.row(piece.row);
      for (int earlier = 1; earlier <= piece.earlier_pieces; ++earlier)
        columns += job.pieces[item - earlier].count;
      find_pattern(team, scratch, range, extent, columns);
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count items = job.pieces == nullptr ? *job.rows.size : job.tally->pieces_made;
    for (Count item = tile; item < items; item += tiles) take_item(team, scratch, item);
  }
};

}  // namespace riffle::detail
