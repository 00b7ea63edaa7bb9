// Sums over each column of a matrix whose entries lie on few diagonals, for teams of many lanes. From the
// last diagonal to the first, a column meets its rows in order.
#pragma once

#include "team/fixed_order_sum.hpp"
#include "transpose/diagonal_masks.hpp"

namespace riffle::detail {

/// A lane to a column.
template <class Device, class Shape, class Offset, class Index, class TermsOf, class Finish>
struct SumDiagonals {
  using Team = TeamOf<Device, Shape::lanes>;
  using Scratch = NoScratch;
  using Scalar = decltype(std::declval<TermsOf>()(0)(0));
  static constexpr int resident_teams = Shape::resident_teams;
  static constexpr int batch = Shape::batch;
  static constexpr int group = DiagonalMask::group;
  static_assert(most_diagonals % batch == 0 && most_diagonals <= group_length);

  PatternRef<Offset, Index> a;
  int count;
  const int* names;
  const DiagonalMask* masks;
  TermsOf terms_of;
  Finish finish;

  /// The column's terms on the diagonals from `first` on. Returns a bit for each that exists.
  RIFFLE_INLINE unsigned load_terms(const Team& team, unsigned column, int first,
                                    Scalar (&terms)[batch]) const {
    const auto last_row = static_cast<unsigned>(a.rows - 1);
    const auto last_entry = static_cast<Offset>(a.nnz - 1);
    unsigned present = 0;
    // An absent term reads some other entry, so that no branch separates the loads.
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i) {
      const unsigned wanted = column - team.load(names + first + i);
      const unsigned row = smaller(wanted, last_row);
      const DiagonalMask mask =
          team.load(masks + smaller(first + i / group * group, count - 1) / group * a.rows + row);
      present |= wanted == row && mask.has(i % group) ? 1U << i : 0;
      terms[i] =
          terms_of(row)(smaller<Offset>(a.row_begin(row) + mask.entries_before(i % group), last_entry));
    }
    return present;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count column = tile * Team::lanes + team.lane();
    if (column >= a.cols) return;
    Scalar total{};
    Scalar run{};
    int added = 0;
    RIFFLE_NO_UNROLL
    for (int first = Shape::most > batch ? (count - 1) / batch * batch : 0; first >= 0; first -= batch) {
      Scalar terms[batch];
      const unsigned present = load_terms(team, static_cast<unsigned>(column), first, terms);
      RIFFLE_UNROLL
      for (int i = batch - 1; i >= 0; --i) {
        run += (present >> i & 1) != 0 ? terms[i] : Scalar{};
        added += static_cast<int>(present >> i & 1);
        if (Shape::most <= run_length || added < run_length) continue;
        total += run;
        run = {};
        added = 0;
      }
    }
    finish(column, total + run);
  }
};

template <class Device, class Offset, class Index, class TermsOf, class Finish>
void sum_diagonals(const Device& device, const PatternRef<Offset, Index>& a, int count, const int* names,
                   const DiagonalMask* masks, const TermsOf& terms_of, const Finish& finish) {
  using Tuning = typename Device::Tuning::Transpose::Diagonal;
  const auto sum_if_few_enough = [&]<class Shape>(Shape /*type*/) {
    if (count > Shape::most) return false;
    launch(device, "riffle::sum_diagonals", divide_up<Count>(a.cols, Shape::lanes),
           SumDiagonals<Device, Shape, Offset, Index, TermsOf, Finish>{a, count, names, masks, terms_of,
                                                                       finish});
    return true;
  };
  static_assert(Tuning::Many::most == most_diagonals);
  sum_if_few_enough(typename Tuning::Four{}) || sum_if_few_enough(typename Tuning::Eight{}) ||
      sum_if_few_enough(typename Tuning::Many{});
}

}  // namespace riffle::detail
