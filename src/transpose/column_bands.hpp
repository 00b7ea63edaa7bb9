// Bands of columns whose sums belong to one team of one lane each.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "primitives/workspace.hpp"
#include "team/search.hpp"
#include "transpose/closed_runs.hpp"
#include "tuning/transpose.hpp"

namespace riffle::detail {

template <class Scalar, class Offset>
struct ColumnSums {
  using Open = OpenRun<Scalar, Offset>;

  Open* open;
  ClosedRuns<Scalar> closed;

  RIFFLE_INLINE void add(Count column, Scalar term) const {
    Open& own = open[column];
    own.run += term;
    if ((++own.terms & (run_length - 1)) == 0) [[unlikely]]
      closed.carry(column, own.terms / run_length, std::exchange(own.run, Scalar{}));
  }

  [[nodiscard]] RIFFLE_INLINE Scalar total(Count column) const { return closed.total(column, open[column]); }
};

/// The sums of all bands, which are not cleared.
template <class Scalar, class Offset>
class BandSums {
 public:
  using Sums = ColumnSums<Scalar, Offset>;

  template <class Device>
  BandSums(const Device& device, Count rows, Count cols, Count bands)
      : open_(device, cols + (bands - 1) * gap),
        levels_(device, open_.size() * ClosedRuns<Scalar>::levels_for(rows)) {}

  [[nodiscard]] Sums of(Count band) const {
    return {open_.data() + band * gap, {open_.size(), levels_.data() + band * gap}};
  }

 private:
  /// Keeps a core's prefetching from taking the lines of the next band.
  static constexpr Count gap = 512;

  Buffer<typename Sums::Open> open_;
  Buffer<Scalar> levels_;
};

/// A sorted sample of the columns of a matrix's entries, from which up to `most_bands` can be balanced.
template <class Index>
class ColumnSample {
 public:
  template <class Offset>
  ColumnSample(const PatternRef<Offset, Index>& a, Count most_bands)
      : cols_(a.cols), columns_(most_bands > 1 ? most_bands * samples_per_band : 0) {
    for (int nth = 0; nth < std::ssize(columns_); ++nth) columns_[nth] = a.column(sampled_place(nth, a.nnz));
    std::ranges::sort(columns_);
  }

  /// The first column of each of some bands with about equally many entries, then the number of columns.
  [[nodiscard]] std::vector<Count> band_starts(Count bands) const {
    std::vector<Count> starts(bands + 1);
    for (Count band = 1; band < bands; ++band) starts[band] = columns_[band * std::ssize(columns_) / bands];
    starts[bands] = cols_;
    return starts;
  }

 private:
  static constexpr Count samples_per_band = 32;

  Count cols_;
  std::vector<Index> columns_;
};

}  // namespace riffle::detail
