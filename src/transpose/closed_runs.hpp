// A sum in the fixed order for each column, whose terms come among those of the others.
#pragma once

#include "team/fixed_order_sum.hpp"

namespace riffle::detail {

/// The terms so far, and the sum of those since the last whole run.
template <class Scalar, class Offset>
struct OpenRun {
  Scalar run;
  Offset terms;
};

/// The totals of each column's whole runs. A level holds an open run of the totals of the level below. It is
/// written before it is read, so none needs clearing, and a column with few terms never touches the upper
/// ones.
template <class Scalar>
struct ClosedRuns {
  Count level_size;
  Scalar* levels;

  static Count levels_for(Count most_terms) {
    return most_terms < run_length ? 0 : 1 + levels_for(most_terms / run_length);
  }

  /// Those from one column on.
  [[nodiscard]] RIFFLE_INLINE ClosedRuns from(Count column) const { return {level_size, levels + column}; }

  /// Takes the total of the column's nth run, counted from one.
  template <class Runs>
  RIFFLE_INLINE void carry(Count column, Runs runs, Scalar total) const {
    auto nth = static_cast<std::make_unsigned_t<Runs>>(runs);
    RIFFLE_NO_UNROLL
    for (Scalar* level = levels + column;; nth /= run_length, level += level_size) {
      *level = total = nth % run_length == 1 ? total : *level + total;
      if (nth % run_length != 0) return;
    }
  }

  /// Takes the totals of some runs that follow the column's first `runs`.
  template <class TotalOf>
  RIFFLE_INLINE void carry_all(Count column, std::uint64_t runs, int count, const TotalOf& total_of) const {
    constexpr int batch = 8;
    Scalar group = runs % run_length == 0 ? Scalar{} : levels[column];
    RIFFLE_NO_UNROLL
    for (int done = 0; done < count;) {
      const int size =
          smaller(smaller(batch, count - done), run_length - static_cast<int>(runs % run_length));
      add_batch<batch>(group, size, [&](int at) { return total_of(done + at); });
      done += size;
      runs += size;
      if (runs % run_length != 0) continue;
      carry(column + level_size, runs / run_length, group);
      group = Scalar{};
    }
    levels[column] = group;
  }

  template <class Offset>
  [[nodiscard]] RIFFLE_INLINE Scalar total(Count column, const OpenRun<Scalar, Offset>& open) const {
    Scalar sum = open.run;
    RIFFLE_COLD_LOOP
    for (Offset totals = open.terms / run_length; totals > 0; totals /= run_length, column += level_size) {
      if (totals % run_length != 0) sum += levels[column];
    }
    return sum;
  }
};

}  // namespace riffle::detail
