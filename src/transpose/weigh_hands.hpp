// Estimates from a sample of entries how evenly a matrix's terms would be dealt.
#pragma once

#include <riffle/detail/csr_ref.hpp>

#include "team/scan.hpp"
#include "team/search.hpp"
#include "transpose/hands.hpp"

namespace riffle::detail {

/// Heavy columns are sought if all columns have at most so many bits.
inline constexpr int heavy_column_bits = 20;

struct HandWeights {
  Count heaviest;  ///< The most terms in one hand, without its heavy column.
  int heavy_count;
};

/// Lives in scratch.
template <class Team>
class HandSample {
 public:
  /// Unless `heavy_columns` is null, it gets each hand's heaviest column if that is a large part of a hand,
  /// and `heavy_hands` lists the hands that have one.
  template <class Offset, class Index>
  RIFFLE_INLINE void take(const Team& team, const PatternRef<Offset, Index>& a, Hands hands,
                          unsigned* heavy_columns, int* heavy_hands, HandWeights& out) {
    const int own = team.lane();
    unsigned columns[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      columns[step] = static_cast<unsigned>(a.column(sampled_place(step * Team::lanes + own, a.nnz)));
      sketch_[step * Team::lanes + own] = 0;
    }
    counts_[own] = 0;
    heaviest_[own] = 0;
    if (own == 0) most_ = 0;
    team.sync();
    if (heavy_columns != nullptr) find_heavy_columns(team, hands, columns);
    for (const unsigned column : columns) {
      const int hand = hands.hand_of(column);
      if (heavy_column(hand) != column) team.scratch_add(counts_ + hand, 1);
    }
    const bool has_heavy = heavy_column(own) != no_column;
    const Prefix<int> listed = team_prefix(team, scan_, has_heavy ? 1 : 0);
    if (has_heavy) heavy_hands[listed.before] = own;
    if (heavy_columns != nullptr) heavy_columns[own] = heavy_column(own);
    team.scratch_max(&most_, counts_[own]);
    team.sync();
    if (own == 0) out = {most_ * a.nnz / samples, listed.total};
  }

 private:
  static constexpr int items = 8;
  static constexpr int samples = Team::lanes * items;
  /// Chance gives a light column the first count now and then, so one must reach the second.
  static constexpr int least_heavy = 7;
  static constexpr int least_heaviest = 14;

  /// A column's samples are counted in two places that others share, and the lesser count is nearly its own.
  RIFFLE_INLINE void find_heavy_columns(const Team& team, Hands hands, const unsigned (&columns)[items]) {
    const auto counter = [&](unsigned column, unsigned nth) {
      return sketch_ + column * (nth == 0 ? 0x9E3779B1U : 0x85EBCA6BU) / (~0U / samples + 1) / 2 * 2 + nth;
    };
    for (const unsigned column : columns) {
      team.scratch_add(counter(column, 0), 1);
      team.scratch_add(counter(column, 1), 1);
    }
    team.sync();
    bool is_uneven = false;
    for (const unsigned column : columns) {
      const unsigned count =
          smaller(smaller(*counter(column, 0), *counter(column, 1)), ~0U >> heavy_column_bits);
      if (count >= least_heavy)
        team.scratch_max(heaviest_ + hands.hand_of(column), count << heavy_column_bits | column);
      is_uneven |= count >= least_heaviest;
    }
    if (!team.sync_any(is_uneven)) heaviest_[team.lane()] = 0;
    team.sync();
  }

  [[nodiscard]] RIFFLE_INLINE unsigned heavy_column(int hand) const {
    return heaviest_[hand] == 0 ? no_column : heaviest_[hand] % (1U << heavy_column_bits);
  }

  unsigned sketch_[samples];
  unsigned heaviest_[Team::lanes];  ///< Each hand's greatest count, above its column.
  int counts_[Team::lanes];
  int most_;
  ScanScratch<Team, int> scan_;
};

}  // namespace riffle::detail
