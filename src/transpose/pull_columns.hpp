// Sums over each column of a matrix for teams of many lanes, without a transpose. If the pattern is
// symmetric, row j lists the rows that have a term for column j, in order.
#pragma once

#include "primitives/for_each.hpp"
#include "team/fixed_order_sum.hpp"
#include "transpose/mirror_search.hpp"
#include "tuning/transpose.hpp"

namespace riffle::detail {

/// A lane to a column.
template <class Device, class Shape, class Scalar, class Offset, class Index, class TermsOf>
struct PullColumns {
  using Tuning = typename Device::Tuning::Transpose::Pull;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Scratch = NoScratch;
  static constexpr int resident_teams = Shape::resident_teams;
  static constexpr int batch = Shape::batch;
  static_assert(run_length % batch == 0 && Tuning::longest_row <= group_length);

  Mirrors<Offset, Index> mirrors;
  Count surveyed_tiles;
  TermsOf terms_of;
  Scalar* sums;

  /// Adds the terms that the entries from `first` on lead to, unless one has no mirror.
  RIFFLE_INLINE bool add_batch(const Team& team, Index column, Offset first, int size, Scalar& sum) const {
    Index rows[batch];
    Index sought[batch];
    RowSearch<Offset, Index> searches[batch];
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i)
      rows[i] = team.load(mirrors.columns + first + smaller(i, size - 1)) - mirrors.matrix.base;
    // Steps past the end repeat the last, so that no branch separates the loads.
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i) {
      searches[i] = mirrors.start_search(first + smaller(i, size - 1), column, rows[i]);
      sought[i] = column;
    }
    if (!mirrors.finish_searches(team, searches, sought, batch)) return false;
    Scalar terms[batch];
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i) terms[i] = terms_of(rows[i])(searches[i].probe);
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i) sum += i < size ? terms[i] : Scalar{};
    return true;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count column = tile * Team::lanes + team.lane();
    if (column >= mirrors.matrix.rows) return;
    const Offset begin = mirrors.matrix.begin(column);
    const int length = static_cast<int>(mirrors.matrix.begin(column + 1) - begin);
    // Through the cache: so many warps would queue for one address, and a stale verdict only costs time.
    if (team.load(mirrors.report).gives_up(surveyed_tiles)) return;
    Scalar total{};
    Scalar run{};
    RIFFLE_NO_UNROLL
    for (int done = 0; done < length; done += batch) {
      if (done % run_length == 0) {
        total += run;
        run = {};
      }
      if (!add_batch(team, static_cast<Index>(column), begin + done, length - done, run)) return;
    }
    sums[column] = total + run;
  }
};

template <class Scalar, class Finish>
struct FinishPulledColumn {
  const MirrorReport* report;
  Count surveyed_tiles;
  const Scalar* sums;
  Finish finish;

  RIFFLE_INLINE void operator()(Count column) const {
    if (!report->gives_up(surveyed_tiles)) finish(column, sums[column]);
  }
};

enum class Pulled : std::uint8_t {
  all,       ///< Every column is finished.
  too_long,  ///< The pattern looks symmetric and local, but some rows are too long for a lane.
  no,
};

/// As `sum_columns`, if a large pattern is symmetric, and its rows are short and not scattered. May wait.
template <class Device, class Offset, class Index, class TermsOf, class Finish>
Pulled pull_columns(const Device& device, const PatternRef<Offset, Index>& a, const TermsOf& terms_of,
                    const Finish& finish) {
  using Scalar = decltype(terms_of(0)(0));
  using Tuning = typename Device::Tuning::Transpose::Pull;
  if (a.rows != a.cols || a.rows + a.nnz < Tuning::least_entries * device.workers()) return Pulled::no;
  const MirrorAttempt<Offset, Index> attempt(device, a, divide_up<Count>(a.nnz, Tuning::samples));
  if (!Tuning::pays(a.rows / device.workers(), a.facts.longest_row))
    return attempt.succeeded(device) ? Pulled::too_long : Pulled::no;
  const Buffer<Scalar> sums(device, a.cols);
  const auto pull = [&]<class Shape>(Shape /*type*/) {
    launch(device, "riffle::pull_columns", divide_up<Count>(a.cols, Tuning::lanes),
           PullColumns<Device, Shape, Scalar, Offset, Index, TermsOf>{attempt.mirrors(), attempt.tiles(),
                                                                      terms_of, sums.data()});
  };
  a.nnz > Tuning::long_mean_row* a.rows ? pull(typename Tuning::Long{}) : pull(typename Tuning::Short{});
  for_each(
      device, "riffle::pull_columns::finish", a.cols,
      FinishPulledColumn<Scalar, Finish>{attempt.mirrors().report, attempt.tiles(), sums.data(), finish});
  return attempt.succeeded(device) ? Pulled::all : Pulled::no;
}

}  // namespace riffle::detail
