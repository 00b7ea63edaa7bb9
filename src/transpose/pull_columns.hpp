// Sums over each column of a matrix for teams of many lanes, without a transpose. If the pattern is
// symmetric, row j lists the rows that have a term for column j, in order.
#pragma once

#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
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
  TermsOf terms_of;
  Scalar* sums;
  Index* hubs;  ///< Gets the columns that are too long for a lane.
  int longest;

  /// Adds the terms that the entries from `first` on lead to, unless one has no mirror.
  RIFFLE_INLINE bool add_mirrors(const Team& team, Index column, Offset first, int size, Scalar& sum) const {
    Index rows[batch];
    Index sought[batch];
    RowSearch<Offset, Index> searches[batch];
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i)
      rows[i] = team.load(mirrors.columns + first + smaller(i, size - 1)) - mirrors.matrix.base;
    // Steps past the end all read the first entry, so that no branch separates the loads.
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (i >= size) rows[i] = 0;
      searches[i] = mirrors.start_search(first + i, column, rows[i]);
      if (i >= size) searches[i] = {};
      sought[i] = column;
    }
    if (!mirrors.finish_searches(team, searches, sought, smaller(size, batch))) return false;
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
    if (team.load(&mirrors.report->unsymmetric) != 0) return;
    if (length > longest) {
      hubs[team.atomic_add(&mirrors.report->hubs, 1)] = static_cast<Index>(column);
      return;
    }
    Scalar total{};
    Scalar run{};
    RIFFLE_NO_UNROLL
    for (int done = 0; done < length; done += batch) {
      if (done % run_length == 0) {
        total += run;
        run = {};
      }
      if (!add_mirrors(team, static_cast<Index>(column), begin + done, length - done, run)) return;
    }
    sums[column] = total + run;
  }
};

/// A team to each column that is too long for a lane.
template <class Device, class Scalar, class Offset, class Index, class TermsOf>
struct PullHubs {
  using Team = TeamOf<Device, group_length>;
  using Scratch = SumScratch<Scalar, group_length>;
  static constexpr int resident_teams = 1;

  Mirrors<Offset, Index> mirrors;
  TermsOf terms_of;
  Scalar* sums;
  const Index* hubs;
  int teams;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    for (Count hub = tile; hub < mirrors.report->hubs; hub += teams, team.sync()) {
      const Index sought[] = {hubs[hub]};
      const Index column = sought[0];
      const Scalar total = fixed_order_sum(
          team, scratch, mirrors.matrix.begin(column), mirrors.matrix.begin(Count{column} + 1),
          [&](Count entry) {
            const Index row = team.load(mirrors.columns + entry) - mirrors.matrix.base;
            RowSearch<Offset, Index> search[] = {
                mirrors.start_search(static_cast<Offset>(entry), column, row)};
            return mirrors.finish_searches(team, search, sought, 1) ? terms_of(row)(search[0].probe)
                                                                    : Scalar{};
          });
      if (team.lane() == 0) sums[column] = total;
    }
  }
};

template <class Scalar, class Finish>
struct FinishPulledColumn {
  const MirrorReport* report;
  const Scalar* sums;
  Finish finish;

  RIFFLE_INLINE void operator()(Count column) const {
    if (report->unsymmetric == 0) finish(column, sums[column]);
  }
};

/// As `sum_columns`, if the pattern is symmetric. `report` has found no fault so far. A lane walks up to
/// `longest` entries. Waits.
template <class Device, class Offset, class Index, class TermsOf, class Finish>
bool pull_columns(const Device& device, const PatternRef<Offset, Index>& a, MirrorReport* report, int longest,
                  const TermsOf& terms_of, const Finish& finish) {
  using Scalar = decltype(terms_of(0)(0));
  using Tuning = typename Device::Tuning::Transpose::Pull;
  const Buffer<Scalar> sums(device, a.cols);
  const Buffer<Index> hubs(device, a.facts.longest_row > longest ? a.nnz / longest : 0);
  const Mirrors<Offset, Index> mirrors{{a.offsets, a.rows, a.base}, a.columns, report};
  const auto pull = [&]<class Shape>(Shape /*type*/) {
    launch(device, "riffle::pull_columns", divide_up<Count>(a.cols, Tuning::lanes),
           PullColumns<Device, Shape, Scalar, Offset, Index, TermsOf>{mirrors, terms_of, sums.data(),
                                                                      hubs.data(), longest});
  };
  a.nnz > Tuning::long_mean_row* a.rows ? pull(typename Tuning::Long{}) : pull(typename Tuning::Short{});
  const auto teams = static_cast<int>(smaller<Count>(hubs.size(), device.workers()));
  launch(
      device, "riffle::pull_hubs", teams,
      PullHubs<Device, Scalar, Offset, Index, TermsOf>{mirrors, terms_of, sums.data(), hubs.data(), teams});
  for_each(device, "riffle::pull_columns::finish", a.cols,
           FinishPulledColumn<Scalar, Finish>{report, sums.data(), finish});
  return read_back(device, report).unsymmetric == 0;
}

}  // namespace riffle::detail
