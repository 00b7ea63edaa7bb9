// The transposed SpMV for a team of one lane, without a transpose.
//
// Each tile owns a band of columns and walks, in order, the rows that reach into it. A column therefore
// meets its terms in the order of the transpose's row, and keeps its place in the fixed order of additions.
#pragma once

#include <algorithm>
#include <vector>

#include "primitives/workspace.hpp"
#include "spmv/product.hpp"

namespace riffle::detail {

/// The least and greatest column of a block of rows. `least` is the greater if the rows are empty.
struct ColumnSpan {
  Count least;
  Count greatest;
};

template <class Device, class Offset, class Index>
struct SpanRowBlocks {
  using Team = TeamOf<Device, 1>;
  using Scratch = NoScratch;

  PatternRef<Offset, Index> a;
  Count block_rows;
  ColumnSpan* spans;

  RIFFLE_INLINE void operator()(const Team& /*team*/, Scratch& /*scratch*/, Count block) const {
    ColumnSpan span{a.cols, -1};
    for (Count row = block * block_rows; row < smaller(a.rows, (block + 1) * block_rows); ++row) {
      if (a.row_length(row) == 0) continue;
      span = {smaller<Count>(span.least, a.column(a.row_begin(row))),
              larger<Count>(span.greatest, a.column(a.row_end(row) - 1))};
    }
    spans[block] = span;
  }
};

/// A sum in the fixed order for each column. A level holds an open run of the totals of the level below,
/// and is written before it is read, so a column with few terms never touches the upper ones.
template <class Scalar, class Offset>
struct ColumnSums {
  struct Open {
    Scalar run;
    Offset terms;
  };

  Count cols;
  Open* open;
  Scalar* levels;

  static Count levels_for(Count most_terms) {
    return most_terms < run_length ? 0 : 1 + levels_for(most_terms / run_length);
  }

  RIFFLE_INLINE void add(Count column, Scalar term) const {
    open[column].run += term;
    if (++open[column].terms % run_length != 0) [[likely]]
      return;
    Scalar total = std::exchange(open[column].run, Scalar{});
    Scalar* level = levels + column;
    for (Count totals = open[column].terms / run_length;; totals /= run_length, level += cols) {
      *level = total = totals % run_length == 1 ? total : *level + total;
      if (totals % run_length != 0) return;
    }
  }

  [[nodiscard]] RIFFLE_INLINE Scalar total(Count column) const {
    Scalar sum = open[column].run;
    Count at = column;
    for (Count totals = open[column].terms / run_length; totals > 0; totals /= run_length, at += cols) {
      if (totals % run_length != 0) sum += levels[at];
    }
    return sum;
  }
};

template <class Device, class Product>
struct ScatterColumns {
  using Scalar = typename Product::Scalar;
  using Sums = ColumnSums<Scalar, typename Product::Offset>;
  using Team = TeamOf<Device, 1>;
  using Scratch = NoScratch;

  Product product;  ///< Its x has an element for each row, and its y for each column.
  Count block_rows;
  const ColumnSpan* spans;
  const Count* band_starts;
  Sums sums;

  /// The first entry of a row in or after `column`. The choice of half is a move, not a branch to predict.
  [[nodiscard]] RIFFLE_INLINE Count first_from(Count begin, Count end, Count column) const {
    for (Count size = end - begin; size > 1; size -= size / 2)
      begin += product.a.column(begin + size / 2 - 1) < column ? size / 2 : 0;
    return begin + (product.a.column(begin) < column ? 1 : 0);
  }

  RIFFLE_INLINE void scatter_block(Count block, Count first, Count last) const {
    const auto& a = product.a;
    const bool starts_inside = spans[block].least >= first;
    for (Count row = block * block_rows; row < smaller(a.rows, (block + 1) * block_rows); ++row) {
      const Count end = a.row_end(row);
      Count entry = a.row_begin(row);
      if (!starts_inside) {
        if (entry == end || a.column(end - 1) < first) continue;
        if (a.column(entry) < first) entry = first_from(entry, end, first);
      }
      const Scalar x = product.x_from_base[row + a.base];
      for (Count column = 0; entry < end && (column = a.column(entry)) < last; ++entry)
        sums.add(column, product.times(a.values[entry], x));
    }
  }

  RIFFLE_INLINE void operator()(const Team& /*team*/, Scratch& /*scratch*/, Count band) const {
    const Count first = band_starts[band];
    const Count last = band_starts[band + 1];
    std::fill(sums.open + first, sums.open + last, typename Sums::Open{});
    for (Count block = 0; first < last && block * block_rows < product.a.rows; ++block) {
      if (spans[block].least < last && spans[block].greatest >= first) scatter_block(block, first, last);
    }
    for (Count column = first; column < last; ++column)
      product.update(product.y + column, sums.total(column));
  }
};

/// The first column of each of some bands with about equally many entries, by a sample, then `a.cols`.
template <class Offset, class Index>
std::vector<Count> balance_bands(const PatternRef<Offset, Index>& a, Count bands) {
  constexpr Count samples_per_band = 32;
  std::vector<Index> samples(bands * samples_per_band);
  for (Count i = 0; i < std::ssize(samples); ++i) samples[i] = a.column(i * a.nnz / std::ssize(samples));
  std::ranges::sort(samples);
  std::vector<Count> starts(bands + 1);
  for (Count band = 1; band < bands; ++band) starts[band] = samples[band * samples_per_band];
  starts[bands] = a.cols;
  return starts;
}

/// Does nothing and returns false unless the rows are canonical, and reach into so few bands that
/// scattering is quicker than transposing.
template <class Device, class Product>
bool scatter_columns(const Device& device, const Product& product) {
  using Tuning = typename Device::Tuning::Spmv;
  using Kernel = ScatterColumns<Device, Product>;
  const auto& a = product.a;
  if (!a.facts.canonical || a.nnz == 0) return false;
  const Count bands = smaller<Count>(device.workers(), divide_up<Count>(a.nnz, Tuning::least_band_entries));
  const std::vector<Count> starts = balance_bands(a, bands);
  const Count block_rows = divide_up(a.rows, bands * Tuning::row_blocks_per_band);
  std::vector<ColumnSpan> spans(divide_up(a.rows, block_rows));
  launch(
      device, "riffle::spmv::span_rows", std::ssize(spans),
      SpanRowBlocks<Device, typename Product::Offset, typename Product::Index>{a, block_rows, spans.data()});

  Count row_visits = 0;
  for (const auto [least, greatest] : spans) {
    const Count crossed =
        std::ranges::upper_bound(starts, greatest) - std::ranges::upper_bound(starts, least);
    row_visits += block_rows * larger<Count>(crossed, 0);
  }
  if (row_visits > Tuning::row_visits_per_entry * (a.nnz + a.cols)) return false;

  const Buffer<typename Kernel::Sums::Open> open(device, a.cols);
  const Buffer<typename Product::Scalar> levels(device, a.cols * Kernel::Sums::levels_for(a.rows));
  launch(device, "riffle::spmv::scatter", bands,
         Kernel{product, block_rows, spans.data(), starts.data(), {a.cols, open.data(), levels.data()}});
  return true;
}

}  // namespace riffle::detail
