// The first of two launches that sum over columns with teams of many lanes. Each tile of entries forms its
// terms, and sorts them among hands of columns.
#pragma once

#include "team/digit_ranks.hpp"
#include "team/entry_rows.hpp"
#include "tuning/transpose.hpp"

namespace riffle::detail {

/// Deals the columns to 2^bits hands in rounds. Each round has an order of its own, so that neither heavy
/// neighbours nor a stride fill one hand.
struct Hands {
  int bits;

  [[nodiscard]] RIFFLE_INLINE int count() const { return 1 << bits; }
  [[nodiscard]] RIFFLE_INLINE unsigned round_of(unsigned column) const { return column >> bits; }
  [[nodiscard]] RIFFLE_INLINE int hand_of(unsigned column) const {
    return shuffled(column, round_of(column));
  }
  [[nodiscard]] RIFFLE_INLINE unsigned column_of(int hand, unsigned round) const {
    return round << bits | shuffled(hand, round);
  }

 private:
  [[nodiscard]] RIFFLE_INLINE int shuffled(unsigned place, unsigned round) const {
    return static_cast<int>(place ^ round * 0x9E3779B1U >> 20) & (count() - 1);
  }
};

/// Terms to a lane, in both launches.
template <class Tuning, class Scalar>
inline constexpr int dealt_items = Tuning::items * 8 / larger<int>(sizeof(Scalar), 8);

template <class Scalar>
struct DealtTerms {
  Hands hands;
  Count tiles;
  Scalar* terms;
  std::uint16_t* rounds;  ///< Of each term's column.
  std::uint16_t* starts;  ///< For each tile, where each hand's terms start, then its size.

  [[nodiscard]] RIFFLE_INLINE std::uint16_t* starts_of(Count tile) const {
    return starts + tile * (hands.count() + 1);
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
        int marks[tile_size];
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

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count begin = tile * tile_size;
    const int size = static_cast<int>(smaller<Count>(tile_size, a.nnz - begin));
    const auto present = [&](int step) { return warp_striped_slot<items>(team, step) < size; };
    const auto entry = [&](int step) {
      return begin + smaller(warp_striped_slot<items>(team, step), size - 1);
    };
    // Slots past the end take a column of the last hand.
    const Hands hands = out.hands;
    const unsigned filler = hands.column_of(hands.count() - 1, 0);
    unsigned columns[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step)
      columns[step] =
          present(step) ? static_cast<unsigned>(team.load(a.columns + entry(step)) - a.base) : filler;
    if (team.lane() * items < size) team.prefetch(terms_of.values() + begin + team.lane() * items);

    const RowOffsets<Offset> offsets{a.offsets, a.rows, a.base};
    const auto [first_row, last_row] = bracket_rows(team, scratch.scan, offsets, begin, begin + size - 1);
    int rows[items];
    find_entry_rows(team, scratch.ranking.marks, offsets, begin, static_cast<int>(first_row),
                    static_cast<int>(last_row), rows);
    Scalar terms[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) terms[step] = terms_of(rows[step])(entry(step));

    int slots[items];
    const BinSlots own = scratch.ranking.ranks.rank(
        team, scratch.scan, hands.count(), size, [&](int step) { return hands.hand_of(columns[step]); },
        slots);
    if (team.lane() < hands.count()) out.starts_of(tile)[team.lane()] = static_cast<std::uint16_t>(own.begin);
    if (team.lane() == 0) out.starts_of(tile)[hands.count()] = static_cast<std::uint16_t>(size);
    team.sync();
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      if (!present(step)) continue;
      scratch.sorted.terms[slots[step]] = terms[step];
      scratch.sorted.rounds[slots[step]] = static_cast<std::uint16_t>(hands.round_of(columns[step]));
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
