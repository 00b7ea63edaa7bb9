// Four runs of a sum at once, for a team of one lane. Each is an element of a pack, so none waits for
// another's additions, and runs of unequal lengths cost no mispredicted branch.
#pragma once

#include <cmath>

#include "team/fixed_order_sum.hpp"
#include "team/pack.hpp"

namespace riffle::detail::everyday {

inline constexpr int runs_abreast = 4;

/// A CPU's own prefetching keeps too few lines in flight for one core.
inline constexpr int entries_ahead = 512;

/// Every run is read as far as the longest, rounded up to a pack.
template <class Real>
struct FourRuns {
  using Four = Pack<Real, runs_abreast * sizeof(Real)>;

  const Real* values;
  const Count* cuts;  ///< The five ends of the runs.
  Count first_segment;
  Count last_segment;

  [[nodiscard]] RIFFLE_HOST_INLINE Count segment(int run) const {
    return smaller(first_segment + run, last_segment);
  }
  [[nodiscard]] RIFFLE_HOST_INLINE Count length(int run) const { return cuts[run + 1] - cuts[run]; }
  [[nodiscard]] RIFFLE_HOST_INLINE bool can_be_read(Count entries) const {
    return cuts[runs_abreast - 1] + run_length <= entries;
  }

  /// Whether the four are whole runs of one segment.
  [[nodiscard]] RIFFLE_HOST_INLINE bool are_whole() const {
    return last_segment <= first_segment && cuts[runs_abreast] - cuts[0] == runs_abreast * run_length;
  }

  /// Four items of each run, from `at` on.
  template <class Convert>
  RIFFLE_HOST_INLINE void load_square(Count at, const Convert& convert, Four (&square)[runs_abreast]) const {
    const Real* ahead = values + cuts[0] + entries_ahead + at * runs_abreast;
    __builtin_prefetch(ahead);
    __builtin_prefetch(ahead + runs_abreast * runs_abreast / 2);
    RIFFLE_UNROLL_ON_HOST
    for (int run = 0; run < runs_abreast; ++run) {
      square[run] = Four::load(values + cuts[run] + at);
      convert(run, square[run]);
    }
  }

  /// Calls take(items) with the first item of each run, then the second, and so on. A run that has ended
  /// gives `filler`. convert(run, pack) turns four of a run's values into items, in place.
  template <class Convert, class Take>
  RIFFLE_HOST_INLINE void walk(Real filler, const Convert& convert, const Take& take) const {
    Four square[runs_abreast];
    if (are_whole()) {
      RIFFLE_COLD_LOOP
      for (Count at = 0; at < run_length; at += runs_abreast) {
        load_square(at, convert, square);
        Four::transpose(square);
        for (const Four& items : square) take(items);
      }
      return;
    }
    const Count longest = larger(larger(length(0), length(1)), larger(length(2), length(3)));
    Four left = Four::generate([&](int run) RIFFLE_INLINED { return static_cast<int>(length(run)); });
    RIFFLE_COLD_LOOP
    for (Count at = 0; at < longest; at += runs_abreast) {
      load_square(at, convert, square);
      Four::transpose(square);
      RIFFLE_UNROLL_ON_HOST
      for (int step = 0; step < runs_abreast; ++step)
        take(Four{static_cast<Real>(step) < left.elements ? square[step].elements : filler});
      left += Four::filled(-runs_abreast);
    }
  }

  template <class Convert>
  [[nodiscard]] RIFFLE_HOST_INLINE Four sum(const Convert& convert) const {
    Four sums{};
    walk(0, convert, [&](const Four& terms) RIFFLE_INLINED { sums += terms; });
    return sums;
  }

  static RIFFLE_HOST_INLINE void unchanged(int /*run*/, Four& /*items*/) {}

  static RIFFLE_HOST_INLINE Four sizes(const Four& x) {
    return Four::generate([&](int at) RIFFLE_INLINED { return std::fabs(x[at]); });
  }

  /// Whether a comparison of packs held for any run.
  template <class Outcomes>
  static RIFFLE_HOST_INLINE bool any(const Outcomes& held) {
    return (held[0] | held[1] | held[2] | held[3]) != 0;
  }
};

}  // namespace riffle::detail::everyday
