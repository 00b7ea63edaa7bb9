// Bands of columns whose sums belong to one team of one lane each.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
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
      closed.carry(column, own.terms >> run_bits, std::exchange(own.run, Scalar{}));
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

/// A sorted sample of the columns of a matrix's entries, from which bands can be balanced.
template <class Index>
class ColumnSample {
 public:
  template <class Offset>
  ColumnSample(const PatternRef<Offset, Index>& a, Count size) : cols_(a.cols), columns_(size) {
    // A column costs about as much as an entry.
    const Count of_entries =
        static_cast<Count>(static_cast<double>(a.nnz) / static_cast<double>(a.nnz + a.cols) *
                           static_cast<double>(columns_.size()));
    for (int nth = 0; nth < std::ssize(columns_); ++nth)
      columns_[nth] = nth < of_entries ? a.column(sampled_place(nth, a.nnz))
                                       : static_cast<Index>(sampled_place(nth, a.cols));
    sort();
  }

  /// The first column of each of some bands with about equally many entries, then the number of columns.
  [[nodiscard]] std::vector<Count> band_starts(Count bands) const {
    std::vector<Count> starts(bands + 1);
    for (Count band = 1; band < bands; ++band) starts[band] = columns_[band * std::ssize(columns_) / bands];
    starts[bands] = cols_;
    return starts;
  }

 private:
  /// By digits, since the mispredictions of a sort by comparisons would take a tenth of a small product's
  /// time.
  void sort() {
    std::vector<Index> other(columns_.size());
    for (int shift = 0; !columns_.empty() && (cols_ - 1) >> shift > 0; shift += 8, columns_.swap(other)) {
      std::array<int, 256> places{};
      for (const Index column : columns_) ++places[column >> shift & 255];
      std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
      for (const Index column : columns_) other[places[column >> shift & 255]++] = column;
    }
  }

  Count cols_;
  std::vector<Index> columns_;
};

}  // namespace riffle::detail
