// Visits the products of a row in no particular order, for the kernels that only need its pattern.
#pragma once

#include "spgemm/rows.hpp"
#include "team/spread.hpp"

namespace riffle::detail {

/// Which steps of a batch of segments a warp takes.
struct StepShare {
  int first = 0;
  int stride = 1;
};

/// Calls visit(load(position)) for each position of the warp's segments, one segment to a lane. Stops
/// and returns false once proceed(), which all lanes call together, does.
template <int Ahead, class Warp, class Offset, class Load, class Visit, class Proceed>
RIFFLE_INLINE bool for_each_position(const Warp& warp, std::make_unsigned_t<Offset>* shifts,
                                     Segment<Offset> own, StepShare share, Load load, Visit visit,
                                     Proceed proceed) {
  if constexpr (Warp::lanes == 1) {
    for (Offset at = own.begin; at < own.end; ++at) {
      visit(load(at));
      if (!proceed()) return false;
    }
  } else {
    using Item = std::make_unsigned_t<Offset>;
    const Spread<Warp, Offset> spread(warp, shifts, own.begin, own.length());
    const Item stride = Warp::lanes * share.stride;
    for (Item step = Warp::lanes * share.first; step < spread.total(); step += Ahead * stride) {
      decltype(load(Item{})) items[Ahead] = {};
      RIFFLE_UNROLL
      for (int ahead = 0; ahead < Ahead; ++ahead) {
        const Item first = step + ahead * stride;
        if (ahead > 0 && first >= spread.total()) break;
        const int segment = spread.segment(warp, first);
        if (first + warp.lane() < spread.total())
          items[ahead] = load(spread.position(segment, first + warp.lane()));
      }
      RIFFLE_UNROLL
      for (int ahead = 0; ahead < Ahead; ++ahead) {
        if (step + ahead * stride + warp.lane() < spread.total()) visit(items[ahead]);
      }
      if (!proceed()) return false;
    }
  }
  return true;
}

/// The columns [from, to) of one row of the product.
template <class Offset, class Index>
struct RowRange {
  Offset begin;  ///< A's entries.
  Offset end;
  Index from;
  Index to;
};

template <class Team, class Offset>
struct ProductScratch {
  std::make_unsigned_t<Offset> shifts[Team::warps][Team::Warp::lanes];
};

/// Calls visit(column) for each product in the range, with no barrier between the team's warps.
template <class Team, class Offset, class Index, class Visit>
RIFFLE_INLINE void for_each_product(const Team& team, ProductScratch<Team, Offset>& scratch,
                                    const Factors<Offset, Index>& factors,
                                    const RowRange<Offset, Index>& range, Visit visit) {
  constexpr int batch = Team::Warp::lanes;
  const auto warp = team.warp();
  // Warps take whole batches of A's entries if there are enough, and otherwise share each batch's steps.
  const bool by_batch = range.end - range.begin >= 2 * Team::lanes;
  const StepShare share = by_batch ? StepShare{} : StepShare{team.warp_index(), Team::warps};
  for (Count first = Count{range.begin} + (by_batch ? team.warp_index() * batch : 0); first < range.end;
       first += by_batch ? Team::lanes : batch) {
    const Count entry = first + warp.lane();
    const auto own = entry < range.end ? factors.b_row(team, entry, range.from, range.to) : Segment<Offset>{};
    for_each_position<4>(
        warp, scratch.shifts[team.warp_index()], own, share,
        [&](Count at) { return factors.b_column(team, at); }, visit, [] { return true; });
  }
}

}  // namespace riffle::detail
