// Sums over each column of a matrix for teams of one lane, without a transpose.
//
// Each tile owns a band of columns and walks, in order, the rows that reach into it. A column therefore
// meets its terms in the order of the transpose's row, and keeps its place in the fixed order of additions.
#pragma once

#include "primitives/jobs.hpp"
#include "primitives/locality.hpp"
#include "transpose/column_bands.hpp"

namespace riffle::detail {

/// The least and greatest column of a block of rows. `least` is the greater if the rows are empty.
struct ColumnSpan {
  Count least;
  Count greatest;
};

template <class Offset, class Index>
ColumnSpan span_of_rows(const PatternRef<Offset, Index>& a, Count first, Count end) {
  ColumnSpan span{a.cols, -1};
  for (Count row = first; row < end; ++row) {
    if (a.row_length(row) == 0) continue;
    span = {smaller<Count>(span.least, a.column(a.row_begin(row))),
            larger<Count>(span.greatest, a.column(a.row_end(row) - 1))};
  }
  return span;
}

template <class Device, class Scalar, class Offset, class Index, class TermsOf, class Finish>
struct ScatterColumns {
  using Sums = ColumnSums<Scalar, Offset>;
  using Team = TeamOf<Device, 1>;
  using Scratch = NoScratch;
  static constexpr int lead = Device::Tuning::Transpose::Scatter::lead;
  static constexpr int row_lead = Device::Tuning::Transpose::Scatter::row_lead;

  PatternRef<Offset, Index> a;
  TermsOf terms_of;
  Finish finish;
  Count block_rows;
  const ColumnSpan* spans;
  const Count* band_starts;
  const BandSums<Scalar, Offset>* all_sums;
  bool is_scattered;
  bool prefetches;

  /// The first entry of a row in or after `column`. The choice of half is a move, not a branch to predict.
  [[nodiscard]] RIFFLE_INLINE Count first_from(Count begin, Count end, Count column) const {
    for (Count size = end - begin; size > 1; size -= size / 2)
      begin += a.column(begin + size / 2 - 1) < column ? size / 2 : 0;
    return begin + (a.column(begin) < column ? 1 : 0);
  }

  RIFFLE_INLINE void prefetch_entries(Count begin, Count end) const {
    for (; prefetches && begin < end; begin += 16) {
      Team::prefetch(a.columns + begin);
      Team::prefetch(terms_of.values() + begin);
      Team::prefetch(terms_of.values() + begin + 8);
    }
  }

  /// The flags say whether the rows may pass the band's first and last column. A row's terms go to different
  /// columns, so it can be walked from whichever end is inside.
  template <bool Below, bool Above>
  [[gnu::noinline]] void scatter_block(const Sums sums, Count block, Count first, Count last) const {
    const ScatterColumns own = *this;
    for (Count row = block * block_rows, rows = smaller(a.rows, row + block_rows); row < rows; ++row) {
      Count begin = own.a.row_begin(row);
      Count end = own.a.row_end(row);
      const auto term = own.terms_of(row);
      own.prefetch_entries(begin + row_lead, smaller(end, begin + row_lead / 2) + row_lead);
      if constexpr (Below && !Above) {
        while (begin < end-- && own.a.column(end) >= first) sums.add(own.a.column(end), term(end));
      } else {
        if constexpr (Below) {
          if (begin == end || own.a.column(end - 1) < first) continue;
          if (own.a.column(begin) < first) begin = own.first_from(begin, end, first);
        }
        if (!Above && !Below && own.is_scattered && end + lead <= own.a.nnz) {
          for (; begin < end; ++begin) {
            Team::prefetch(sums.open + own.a.column(begin + lead));
            sums.add(own.a.column(begin), term(begin));
          }
        }
        for (; begin < end && (!Above || own.a.column(begin) < last); ++begin)
          sums.add(own.a.column(begin), term(begin));
      }
    }
  }

  RIFFLE_INLINE void operator()(const Team& /*team*/, Scratch& /*scratch*/, Count band) const {
    const Sums sums = all_sums->of(band);
    const Count first = band_starts[band];
    const Count last = band_starts[band + 1];
    // Columns are cleared just before their first use, while they can still stay in the cache.
    Count cleared = first;
    const auto clear_up_to = [&](Count end) {
      for (; cleared < end; ++cleared) sums.open[cleared] = {};
    };
    for (Count block = 0; first < last && block * block_rows < a.rows; ++block) {
      const auto [least, greatest] = spans[block];
      if (least >= last || greatest < first) continue;
      clear_up_to(smaller(last, greatest + 1));
      if (least < first) {
        greatest < last ? scatter_block<true, false>(sums, block, first, last)
                        : scatter_block<true, true>(sums, block, first, last);
      } else {
        greatest < last ? scatter_block<false, false>(sums, block, first, last)
                        : scatter_block<false, true>(sums, block, first, last);
      }
    }
    clear_up_to(last);
    for (Count column = first; column < last; ++column) finish(column, sums.total(column));
  }
};

/// As `sum_columns`, if the rows reach into few bands.
template <class Device, class Offset, class Index, class TermsOf, class Finish>
bool scatter_columns(const Device& device, const PatternRef<Offset, Index>& a,
                     const ColumnSample<Index>& sample, const TermsOf& terms_of, const Finish& finish) {
  using Tuning = typename Device::Tuning::Transpose::Scatter;
  using Scalar = decltype(terms_of(0)(0));
  using Kernel = ScatterColumns<Device, Scalar, Offset, Index, TermsOf, Finish>;
  const Count bands = smaller<Count>(device.workers(), Tuning::most_bands(a.nnz, a.cols));
  const std::vector<Count> starts = sample.band_starts(bands);
  const auto crossings = [&](const ColumnSpan& span) {
    return larger<Count>(
        std::ranges::upper_bound(starts, span.greatest) - std::ranges::upper_bound(starts, span.least), 0);
  };
  const Count most_visits = Tuning::most_row_visits(a.rows, a.nnz);
  if (bands > 1) {
    // Blocks cross at least as many bands as single rows do.
    constexpr int sampled_rows = 16;
    Count crossed = 0;
    for (int nth = 1; nth <= sampled_rows; ++nth) {
      const Count row = sampled_place(nth, a.rows);
      crossed += crossings(span_of_rows(a, row, row + 1));
    }
    if (crossed * a.rows / sampled_rows > most_visits) return false;
  }

  const Count block_rows =
      smaller(divide_up(a.rows, bands * Tuning::row_blocks_per_band), Tuning::most_block_rows);
  std::vector<ColumnSpan> spans(divide_up(a.rows, block_rows), {0, a.cols - 1});
  if (bands > 1) {
    run_jobs(device, "riffle::scatter_columns::spans", std::ssize(spans),
             [&](const auto& /*team*/, Count block) {
               spans[block] = span_of_rows(a, block * block_rows, smaller(a.rows, (block + 1) * block_rows));
             });
  }

  Count row_visits = 0;
  for (const ColumnSpan& span : spans) row_visits += block_rows * crossings(span);
  if (bands > 1 && row_visits > most_visits) return false;

  const BandSums<Scalar, Offset> sums(device, a.rows, a.cols, bands);
  launch(device, "riffle::scatter_columns", bands,
         Kernel{a, terms_of, finish, block_rows, spans.data(), starts.data(), &sums,
                columns_are_scattered(a, Tuning::cached_columns),
                Tuning::prefetches_rows(a.rows, a.nnz, bands)});
  return true;
}

}  // namespace riffle::detail
