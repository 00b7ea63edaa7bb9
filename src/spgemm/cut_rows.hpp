// Cuts each huge row into pieces of about equal work, at quantiles of a sample of its products' columns.
#pragma once

#include "spgemm/pieces.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
struct CutRows {
  using Team = TeamOf<Device, SpgemmTuning<Device>::piece_lanes>;
  static constexpr int samples_per_piece = 4;
  static constexpr int most_samples = samples_per_piece * most_pieces_of_a_row;
  struct Scratch {
    Index samples[most_samples];
    Index sorted[most_samples];
    ExtentScratch<Team, Index> extent;
    ScanScratch<Team, Count> scan;
    Count place;
  };

  PieceJob<Offset, Index> job;
  /// Rows with this method are cut too: segmented_merge when they could not be merged.
  RowMethod also;

  /// Takes the column of every `stride`-th product, and returns how many that is.
  RIFFLE_INLINE int sample(const Team& team, Scratch& scratch, const RowRange<Offset, Index>& range,
                           Count stride) const {
    Count seen = 0;
    for (Count first = range.begin; first < range.end; first += Team::lanes) {
      const Count entry = first + team.lane();
      const auto row = entry < range.end ? job.factors.b_row(team, entry) : Segment<Offset>{};
      const Prefix<Count> prefix = team_prefix<Team, Count>(team, scratch.scan, row.length());
      const Count before = seen + prefix.before;
      for (Count item = divide_up(before, stride); item * stride < before + row.length(); ++item) {
        scratch.samples[item] = job.factors.b_column(team, row.begin + item * stride - before);
      }
      seen += prefix.total;
      team.sync();
    }
    return static_cast<int>(divide_up(seen, stride));
  }

  RIFFLE_INLINE void sort_samples(const Team& team, Scratch& scratch, int size) const {
    for (int item = team.lane(); item < size; item += Team::lanes) {
      const Index own = scratch.samples[item];
      int rank = 0;
      for (int other = 0; other < size; ++other) {
        rank += scratch.samples[other] < own || (scratch.samples[other] == own && other < item) ? 1 : 0;
      }
      scratch.sorted[rank] = own;
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Index row = job.rows.rows[tile];
    const RowMethod method = job.states.methods[row];
    if (method != RowMethod::many_pieces && method != also) return;
    const int pieces = static_cast<int>(job.states.counts[row]);
    const auto cols = static_cast<Index>(job.factors.b.cols);
    const RowRange<Offset, Index> range{job.factors.a.row_begin(row), job.factors.a.row_end(row), 0, cols};
    const Count products = measure(team, scratch.extent, job.factors, range).products;
    const int size = sample(team, scratch, range, products / (Count{samples_per_piece} * pieces) + 1);
    sort_samples(team, scratch, size);
    if (team.lane() == 0) {
      scratch.place = team.atomic_add(&job.tally->pieces_made, pieces);
      job.states.counts[row] = 0;
      job.states.methods[row] = RowMethod::many_pieces;
    }
    team.sync();
    const auto cut = [&](int piece) -> Index {
      return piece == 0 ? 0 : piece == pieces || size == 0 ? cols : scratch.sorted[piece * size / pieces];
    };
    for (int piece = team.lane(); piece < pieces; piece += Team::lanes) {
      job.pieces[scratch.place + piece] = {row, cut(piece), cut(piece + 1), 0, piece};
    }
  }
};

}  // namespace riffle::detail
