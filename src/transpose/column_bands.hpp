// Bands of columns whose sums belong to one team of one lane each.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "primitives/workspace.hpp"
#include "team/fixed_order_sum.hpp"
#include "tuning/transpose.hpp"

namespace riffle::detail {

/// A sum in the fixed order for each column. A level holds an open run of the totals of the level below,
/// and is written before it is read, so a column with few terms never touches the upper ones.
template <class Scalar, class Offset>
struct ColumnSums {
  struct Open {
    Scalar run;
    Offset terms;
  };

  Count level_size;
  Open* open;
  Scalar* levels;

  static Count levels_for(Count most_terms) {
    return most_terms < run_length ? 0 : 1 + levels_for(most_terms / run_length);
  }

  RIFFLE_INLINE void add(Count column, Scalar term) const {
    open[column].run += term;
    if ((++open[column].terms & (run_length - 1)) == 0) [[unlikely]]
      close_run(column);
  }

  RIFFLE_INLINE void close_run(Count column) const {
    Scalar total = std::exchange(open[column].run, Scalar{});
    Scalar* level = levels + column;
    for (auto totals = static_cast<std::uint64_t>(open[column].terms) / run_length;;
         totals /= run_length, level += level_size) {
      *level = total = totals % run_length == 1 ? total : *level + total;
      if (totals % run_length != 0) return;
    }
  }

  [[nodiscard]] RIFFLE_INLINE Scalar total(Count column) const {
    Scalar sum = open[column].run;
    Count at = column;
    for (Count totals = open[column].terms / run_length; totals > 0; totals /= run_length, at += level_size) {
      if (totals % run_length != 0) sum += levels[at];
    }
    return sum;
  }
};

/// The sums of all bands, which are not cleared.
template <class Scalar, class Offset>
class BandSums {
 public:
  using Sums = ColumnSums<Scalar, Offset>;

  template <class Device>
  BandSums(const Device& device, Count rows, Count cols, Count bands)
      : open_(device, cols + (bands - 1) * gap), levels_(device, open_.size() * Sums::levels_for(rows)) {}

  [[nodiscard]] Sums of(Count band) const {
    return {open_.size(), open_.data() + band * gap, levels_.data() + band * gap};
  }

 private:
  /// Keeps a core's prefetching from taking the lines of the next band.
  static constexpr Count gap = 512;

  Buffer<typename Sums::Open> open_;
  Buffer<Scalar> levels_;
};

/// The first column of each of some bands with about equally many entries, by a sample, then `a.cols`.
template <class Offset, class Index>
std::vector<Count> balance_bands(const PatternRef<Offset, Index>& a, Count bands) {
  if (bands == 1) return {0, a.cols};
  constexpr Count samples_per_band = 32;
  std::vector<Index> samples(bands * samples_per_band);
  // Steps by the golden ratio, since equal steps could meet rows of one length at one place.
  for (Count i = 0; i < std::ssize(samples); ++i) {
    const double share = std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0);
    samples[i] = a.column(static_cast<Count>(share * static_cast<double>(a.nnz - 1)));
  }
  std::ranges::sort(samples);
  std::vector<Count> starts(bands + 1);
  for (Count band = 1; band < bands; ++band) starts[band] = samples[band * samples_per_band];
  starts[bands] = a.cols;
  return starts;
}

}  // namespace riffle::detail
