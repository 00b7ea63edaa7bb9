// The rows that a plan cuts into runs: finding them, and adding up their runs' totals after a product.
#pragma once

#include <riffle/detail/dense_ref.hpp>

#include "primitives/for_each.hpp"
#include "primitives/scan.hpp"
#include "team/fixed_order_sum.hpp"

namespace riffle::detail {

template <class Offset, class Index>
struct LongRowsRef {
  Count count;
  Count runs;
  Count huge_count;
  const Index* rows;
  const Offset* first_runs;  ///< One more than the rows.
  const Index* huge;         ///< On a GPU, the places in `rows` of those with more than one run of runs.
};

template <class Offset, class Index>
class LongRows {
 public:
  template <class Device>
  LongRows(const Device& device, const PatternRef<Offset, Index>& a, int longer_than) {
    if (a.facts.longest_row <= longer_than) return;
    const auto totals = zeroed<Totals>(device, 1);
    rows_ = Buffer<Index>(device, smaller(a.rows, a.nnz / longer_than));
    exclusive_scan<Index>(device, "riffle::spmv_plan::long_rows", a.rows, IsLong{a, longer_than},
                          ListRow{{a, longer_than}, rows_.data(), totals.data()});
    const Count count = read_back(device, totals.data()).count;
    first_runs_ = Buffer<Offset>(device, count + 1);
    huge_ = Buffer<Index>(device, has_one_lane<Device> ? 0 : smaller(count, a.nnz / group_length));
    const RunCount run_count{a, rows_.data()};
    exclusive_scan<Offset>(
        device, "riffle::spmv_plan::runs", count, run_count,
        NumberRuns<Device>{run_count, count, first_runs_.data(), huge_.data(), totals.data()});
    totals_ = read_back(device, totals.data());
  }

  [[nodiscard]] LongRowsRef<Offset, Index> ref() const {
    return {totals_.count, totals_.runs, totals_.huge_count, rows_.data(), first_runs_.data(), huge_.data()};
  }

  struct Totals {
    Count count;
    Count runs;
    Count huge_count;
  };

  struct IsLong {
    PatternRef<Offset, Index> a;
    int longer_than;
    RIFFLE_INLINE int operator()(Count row) const { return a.row_length(row) > longer_than ? 1 : 0; }
  };

  struct ListRow {
    IsLong is_long;
    Index* rows;
    Totals* totals;
    RIFFLE_INLINE void operator()(Count row, Index place) const {
      if (row == is_long.a.rows) {
        totals->count = place;
      } else if (is_long(row) != 0) {
        rows[place] = static_cast<Index>(row);
      }
    }
  };

  struct RunCount {
    PatternRef<Offset, Index> a;
    const Index* rows;
    RIFFLE_INLINE Offset operator()(Count place) const {
      return divide_up(a.row_length(rows[place]), run_length);
    }
  };

  template <class Device>
  struct NumberRuns {
    RunCount run_count;
    Count count;
    Offset* first_runs;
    Index* huge;
    Totals* totals;
    RIFFLE_INLINE void operator()(Count place, Offset first) const {
      first_runs[place] = first;
      if (place == count) {
        totals->runs = first;
      } else if (!has_one_lane<Device> && run_count(place) > run_length) {
        huge[Access<Device>::atomic_add(&totals->huge_count, 1)] = static_cast<Index>(place);
      }
    }
  };

 private:
  Totals totals_{};
  Buffer<Index> rows_;
  Buffer<Offset> first_runs_;
  Buffer<Index> huge_;
};

/// A GPU's second launch. A huge row takes a team, and any other long row a lane.
template <class Device, class Offset, class Index, class Scalar>
struct FinishLongRows {
  using Tuning = typename Device::Tuning::Spmv;
  using Team = TeamOf<Device, 128>;
  static constexpr int rows_per_tile = Tuning::long_rows_per_tile;
  struct Scratch {
    SumScratch<Scalar, 2 * group_length> sum;
  };

  LongRowsRef<Offset, Index> long_rows;
  const Scalar* run_totals;
  Update<Scalar> update;
  Scalar* y;

  [[nodiscard]] Count tiles() const {
    return long_rows.huge_count + divide_up<Count>(long_rows.count, rows_per_tile);
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto total = [&](Count run) { return team.load(run_totals + run); };
    const Offset* first_runs = long_rows.first_runs;
    if (tile < long_rows.huge_count) {
      const Count place = long_rows.huge[tile];
      const Scalar sum = fixed_order_sum(team, scratch.sum, first_runs[place], first_runs[place + 1], total);
      if (team.lane() == 0) update(y + long_rows.rows[place], sum);
      return;
    }
    const Count first = (tile - long_rows.huge_count) * rows_per_tile;
    for (Count place = first + team.lane(); place < smaller(long_rows.count, first + rows_per_tile);
         place += Team::lanes) {
      const Offset begin = first_runs[place];
      const Offset end = first_runs[place + 1];
      if (end - begin <= run_length) update(y + long_rows.rows[place], sum_run(begin, end, total));
    }
  }
};

}  // namespace riffle::detail
