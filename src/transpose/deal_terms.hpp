// The first of two launches that sum over columns with teams of many lanes. Each tile of entries forms its
// terms, and sorts them among hands of columns.
#pragma once

#include "team/digit_ranks.hpp"
#include "team/entry_rows.hpp"
#include "transpose/hands.hpp"

namespace riffle::detail {

/// A warp finds a tile's first row, or the last row of all. The first warp also clears the weights.
template <class Offset>
struct PrepareDeal {
  RowOffsets<Offset> matrix;
  Count tile_size;
  int* tile_rows;
  int* weights;
  int weight_count;

  template <class Warp>
  RIFFLE_INLINE void operator()(const Warp& warp, Count tile) const {
    for (int pile = warp.lane(); tile == 0 && pile < weight_count; pile += Warp::lanes) weights[pile] = 0;
    const int row = partition_point(warp, 0, static_cast<int>(matrix.rows - 1),
                                    [&](int at) { return matrix.begin(Count{at} + 1) <= tile * tile_size; });
    if (warp.lane() == 0) tile_rows[tile] = row;
  }
};

template <class Device, class Scalar, class Offset, class Index, class TermsOf>
struct DealTerms {
  using Tuning = typename Device::Tuning::Transpose::Deal;
  using Team = TeamOf<Device, Tuning::lanes>;
  static constexpr int resident_teams = Tuning::resident_teams;
  static constexpr int items = dealt_items<Tuning, Scalar>;
  static constexpr int tile_size = Team::lanes * items;

  struct Scratch {
    union {
      struct {
        DigitRanks<Team, Tuning::lane_bits> ranks;
        union {
          int marks[tile_size];
          MaskMatcher<Team> matcher;
        };
      } ranking;
      struct {
        Scalar terms[tile_size];
        std::uint16_t rounds[tile_size];
      } sorted;
    };
    ScanScratch<Team, int> scan;
  };

  PatternRef<Offset, Index> a;  ///< Its rows can be counted in an int.
  TermsOf terms_of;
  DealtTerms<Scalar> out;
  const int* tile_rows;  ///< The first row of each tile, then the last row; or null.

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count begin = tile * tile_size;
    const int size = static_cast<int>(smaller<Count>(tile_size, a.nnz - begin));
    const auto present = [&](int step) { return warp_striped_slot<items>(team, step) < size; };
    const auto entry = [&](int step) {
      return begin + smaller(warp_striped_slot<items>(team, step), size - 1);
    };
    unsigned columns[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step)
      columns[step] = static_cast<unsigned>(team.load(a.columns + entry(step)) - a.base);
    if (team.lane() * items < size) team.prefetch(terms_of.values() + begin + team.lane() * items);

    const RowOffsets<Offset> offsets{a.offsets, a.rows, a.base};
    const RowBracket bracket = tile_rows != nullptr
                                   ? RowBracket{team.load(tile_rows + tile), team.load(tile_rows + tile + 1)}
                                   : bracket_rows(team, scratch.scan, offsets, begin, begin + size - 1);
    const auto first_row = static_cast<int>(bracket.first);
    const auto last_row = static_cast<int>(bracket.last);
    if (const int nth = team.lane() * 16; nth <= last_row - first_row) {
      team.prefetch(a.offsets + first_row + nth);
      terms_of.prefetch_row(team, first_row + nth);
    }

    // The ranks need only the columns, so all else can arrive meanwhile. Slots past the end take the last
    // pile.
    const int piles = out.piles();
    unsigned keys[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      const int hand = out.hands.hand_of(columns[step]);
      const int pile = out.is_heavy(hand, columns[step]) ? out.hands.count() + hand : hand;
      keys[step] = (present(step) ? pile : piles - 1) << 16 | out.hands.round_of(columns[step]);
    }
    int slots[items];
    const BinSlots own = scratch.ranking.ranks.rank(
        team, scratch.scan, scratch.ranking.matcher, piles, size,
        [&](int step) { return static_cast<int>(keys[step] >> 16); }, slots);
    if (team.lane() < piles) out.starts_of(tile)[team.lane()] = static_cast<std::uint16_t>(own.begin);
    if (out.weights != nullptr && tile % Tuning::weighing_step == 0)
      team.atomic_add(out.weights + team.lane(), own.end - own.begin);
    if (team.lane() == 0) out.starts_of(tile)[piles] = static_cast<std::uint16_t>(size);

    int rows[items];
    find_entry_rows(team, scratch.ranking.marks, offsets, begin, first_row, last_row, rows);
    Scalar terms[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) terms[step] = terms_of(rows[step])(entry(step));
    team.sync();
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      if (!present(step)) continue;
      scratch.sorted.terms[slots[step]] = terms[step];
      scratch.sorted.rounds[slots[step]] = static_cast<std::uint16_t>(keys[step]);
    }
    team.sync();
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      const int slot = step * Team::lanes + team.lane();
      if (slot >= size) break;
      out.terms[begin + slot] = scratch.sorted.terms[slot];
      out.rounds[begin + slot] = scratch.sorted.rounds[slot];
    }
  }
};

}  // namespace riffle::detail
