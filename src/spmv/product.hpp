// What the kernels of the plain SpMV share: the operands, and the hand-over of very long rows.
#pragma once

#include <riffle/detail/dense_ref.hpp>

#include "spmv/row_cuts.hpp"

namespace riffle::detail {

template <class ValueType, class OffsetType, class IndexType, class ScalarType>
struct VectorProduct {
  using Value = ValueType;
  using Offset = OffsetType;
  using Index = IndexType;
  using Scalar = ScalarType;

  CsrRef<Value, Offset, Index> a;
  bool conjugated;
  const Scalar* x_from_base;  ///< x minus the index base, so that stored columns index it.
  Update<Scalar> update;
  Scalar* y;

  [[nodiscard]] RIFFLE_INLINE Scalar times(Value value, Scalar x) const {
    return as_factor<Scalar>(value, conjugated) * x;
  }

  /// A function from an entry to its term.
  template <class Team>
  RIFFLE_INLINE auto terms(const Team& team) const {
    return [this, &team](Count entry) {
      return times(team.load_once(a.values + entry),
                   team.load(x_from_base + team.load_once(a.columns + entry)));
    };
  }
};

/// Where the run totals of the shared row that starts at `row_begin` go. The second term leaves room for
/// the short last run of each shared row before it.
RIFFLE_INLINE Count first_shared_total(Count row_begin, Count shared_above) {
  return row_begin / run_length + row_begin / shared_above;
}

/// A split row that is too long for one team. Each tile leaves the totals of its runs here, and a second
/// launch adds them up. The tile in which any other split row ends sums that row alone.
template <class Scalar>
struct SharedRows {
  static constexpr Count none = -1;

  Count longer_than;  ///< At least run_length.
  Scalar* run_totals;
  Count* row_ending_in;  ///< For each tile, a shared row or `none`. Null if no row is shared.

  template <class Offset>
  [[nodiscard]] RIFFLE_INLINE bool shares(const RowCut<Offset>& cut) const {
    return cut.splits_row() && cut.row_length() > longer_than;
  }

  /// Stores the totals of the runs in [begin, end), a part of the cut's row.
  template <class Team, class Offset, class Term>
  RIFFLE_INLINE void hand_over(const Team& team, const RowCut<Offset>& cut, Count begin, Count end,
                               const Term& term) const {
    if (!shares(cut)) return;
    Scalar* totals = run_totals + first_shared_total(cut.row_begin, longer_than);
    for (Count run = begin + team.lane() * run_length; run < end; run += Team::lanes * run_length) {
      totals[(run - cut.row_begin) / run_length] = sum_run(run, smaller(end, run + run_length), term);
    }
  }

  template <class Team, class Offset, class Term>
  RIFFLE_INLINE void hand_over(const Team& team, const RowTile<Offset>& rows, Count tile,
                               const Term& term) const {
    if (row_ending_in == nullptr) return;
    if (team.lane() == 0)
      row_ending_in[tile] = rows.ends_split_row() && shares(rows.from) ? rows.from.row : none;
    hand_over(team, rows.from, rows.from.entry, rows.head_end(), term);
    hand_over(team, rows.to, rows.tail_begin(), rows.to.entry, term);
  }
};

template <class Device, class Product>
struct FinishSharedRows {
  using Tuning = typename Device::Tuning::Spmv;
  using Scalar = typename Product::Scalar;
  using Team = TeamOf<Device, Tuning::finish_lanes>;
  struct Scratch {
    SumScratch<Scalar, Tuning::finish_window_bytes / sizeof(Scalar)> sum;
  };

  Product product;
  SharedRows<Scalar> shared;
  Count tiles;
  Count teams;

  RIFFLE_INLINE void finish(const Team& team, Scratch& scratch, Count row) const {
    const Scalar* totals =
        shared.run_totals + first_shared_total(product.a.row_begin(row), shared.longer_than);
    const Count runs = divide_up<Count>(product.a.row_length(row), run_length);
    const Scalar sum =
        fixed_order_sum(team, scratch.sum, 0, runs, [&](Count run) { return team.load(totals + run); });
    if (team.lane() == 0) product.update(product.y + row, sum);
    team.sync();
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count first_tile) const {
    // Every warp reads the same tiles' records, most of which name no row.
    const auto warp = team.warp();
    for (; first_tile < tiles; first_tile += teams * Team::Warp::lanes) {
      const Count tile = first_tile + teams * warp.lane();
      const Count row = tile < tiles ? team.load(shared.row_ending_in + tile) : shared.none;
      for (std::uint32_t found = warp.ballot(row != shared.none); found != 0; found &= found - 1) {
        finish(team, scratch, warp.shuffle(row, lowest_bit(found)));
      }
    }
  }
};

}  // namespace riffle::detail
