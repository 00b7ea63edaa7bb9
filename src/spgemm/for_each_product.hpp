// Visits the products of a row in no particular order, for the kernels that only need its pattern.
#pragma once

#include "spgemm/words.hpp"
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
      decltype(load(Item{})) items[Ahead];
      RIFFLE_UNROLL
      for (int ahead = 0; ahead < Ahead; ++ahead) {
        // Lanes past the end load the first position again, so that no load waits for a branch.
        const Item item = step + ahead * stride + warp.lane();
        const int segment = spread.segment(warp, step + ahead * stride);
        items[ahead] = load(item < spread.total() ? spread.position(segment, item) : spread.position(0, 0));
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

/// Calls visit(load(position)) for each position in segment_of(entry) of A's entries [begin, end), with no
/// barrier between the team's warps.
template <class Team, class Offset, class SegmentOf, class Load, class Visit>
RIFFLE_INLINE void for_each_in_row(const Team& team, ProductScratch<Team, Offset>& scratch, Offset begin,
                                   Offset end, SegmentOf segment_of, Load load, Visit visit) {
  constexpr int batch = Team::Warp::lanes;
  const auto warp = team.warp();
  // Warps form as many groups as there are batches of A's entries, and a group shares each batch's steps.
  const auto batches =
      static_cast<unsigned>(smaller<Count>(divide_up<Count>(end - begin, batch), Team::warps));
  const int groups = 1 << highest_bit(larger(batches, 1U));
  const StepShare share{team.warp_index() / groups, Team::warps / groups};
  for (Count first = Count{begin} + team.warp_index() % groups * batch; first < end;
       first += groups * batch) {
    const Count entry = first + warp.lane();
    const Segment<Offset> own = entry < end ? segment_of(entry) : Segment<Offset>{};
    for_each_position<4>(warp, scratch.shifts[team.warp_index()], own, share, load, visit,
                         [] { return true; });
  }
}

/// Calls visit(column) for each product in the range.
template <class Team, class Offset, class Index, class Visit>
RIFFLE_INLINE void for_each_product(const Team& team, ProductScratch<Team, Offset>& scratch,
                                    const Factors<Offset, Index>& factors,
                                    const RowRange<Offset, Index>& range, Visit visit) {
  for_each_in_row(
      team, scratch, range.begin, range.end,
      [&](Count entry) { return factors.b_row(team, entry, range.from, range.to); },
      [&](Count at) { return factors.b_column(team, at); }, visit);
}

/// Calls visit(word) for each of the packed words of a whole row.
template <class Team, class Offset, class Index, class Visit>
RIFFLE_INLINE void for_each_word(const Team& team, ProductScratch<Team, Offset>& scratch,
                                 const Factors<Offset, Index>& factors, const RowWords<Offset, Index>& packed,
                                 const RowRange<Offset, Index>& range, Visit visit) {
  for_each_in_row(
      team, scratch, range.begin, range.end, [&](Count entry) { return packed.row(team, factors, entry); },
      [&](Count at) { return team.load(packed.words + at); }, visit);
}

}  // namespace riffle::detail
