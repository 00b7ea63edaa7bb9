// Sums the columns that were dealt to piles of their own, since they would keep a hand's team for too long.
// Their terms need no more sorting, so once each tile knows how many precede it, any team can sum any group.
#pragma once

#include "primitives/workspace.hpp"
#include "team/fixed_order_sum.hpp"
#include "team/scan.hpp"
#include "team/search.hpp"
#include "transpose/hands.hpp"

namespace riffle::detail {

/// A column's pile in one tile.
struct alignas(8) HeavyPile {
  int before;  ///< The column's terms in earlier tiles.
  int start;
};

template <class Scalar>
struct HeavyColumns {
  DealtTerms<Scalar> dealt;
  const int* hands;
  HeavyPile* all_piles;
  Count most_groups;
  Scalar* all_groups;

  /// One for each tile, and one more.
  [[nodiscard]] RIFFLE_INLINE HeavyPile* piles(Count heavy) const {
    return all_piles + heavy * (dealt.tiles + 1);
  }
  [[nodiscard]] RIFFLE_INLINE int size(Count heavy) const { return piles(heavy)[dealt.tiles].before; }
  [[nodiscard]] RIFFLE_INLINE Scalar* groups(Count heavy) const { return all_groups + heavy * most_groups; }
};

/// A team to a column.
template <class Device, class Scalar>
struct CountHeavyTerms {
  using Team = TeamOf<Device, 1024>;
  using Scratch = ScanScratch<Team, int>;
  static constexpr int resident_teams = 1;
  static constexpr int items = 8;

  HeavyColumns<Scalar> columns;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count heavy) const {
    const Count tiles = columns.dealt.tiles;
    const int nth_pile = columns.dealt.hands.count() + columns.hands[heavy];
    int before = 0;
    for (Count begin = 0; begin <= tiles; begin += Count{Team::lanes} * items, team.sync()) {
      const Count own = begin + team.lane() * items;
      int starts[items];
      int counts[items];
      int sum = 0;
      RIFFLE_UNROLL
      for (int i = 0; i < items; ++i) {
        const std::uint16_t* pile = columns.dealt.starts_of(smaller(own + i, tiles - 1)) + nth_pile;
        starts[i] = team.load(pile);
        sum += counts[i] = (team.load(pile + 1) - starts[i]) * (own + i < tiles ? 1 : 0);
      }
      const Prefix<int> prefix = team_prefix(team, scratch, sum);
      int first = before + prefix.before;
      RIFFLE_UNROLL
      for (int i = 0; i < items; first += counts[i++]) {
        if (own + i <= tiles) columns.piles(heavy)[own + i] = {first, starts[i]};
      }
      before += prefix.total;
    }
  }
};

/// A team to a group of runs.
template <class Device, class Scalar>
struct SumHeavyGroups {
  using Team = TeamOf<Device, 128>;
  using Scratch = SumScratch<Scalar, group_length>;
  static constexpr int resident_teams = 10;

  HeavyColumns<Scalar> columns;
  int tile_size;
  int teams_per_column;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count own) const {
    const Count heavy = own / teams_per_column;
    const HeavyPile* piles = columns.piles(heavy);
    const auto tiles = static_cast<int>(columns.dealt.tiles);
    const int size = columns.size(heavy);
    for (Count group = own % teams_per_column; group * group_length < size;
         group += teams_per_column, team.sync()) {
      const auto begin = static_cast<int>(group * group_length);
      const int end = begin + smaller(group_length, size - begin);
      const auto ends_by = [&](int term) { return [=](int tile) { return piles[tile + 1].before <= term; }; };
      const int first_tile = partition_point(team.warp(), 0, tiles, ends_by(begin));
      const int last_tile = partition_point(team.warp(), first_tile, tiles, ends_by(end - 1));
      const Scalar total = fixed_order_sum(team, scratch, begin, end, [&](Count term) {
        const Count tile = partition_point(first_tile, last_tile, ends_by(static_cast<int>(term)));
        const HeavyPile pile = piles[tile];
        return team.load(columns.dealt.terms + tile * tile_size + pile.start + (term - pile.before));
      });
      if (team.lane() == 0) columns.groups(heavy)[group] = total;
    }
  }
};

/// A team to a column.
template <class Device, class Scalar, class Finish>
struct FinishHeavyColumns {
  using Team = TeamOf<Device, 256>;
  using Scratch = SumScratch<Scalar, group_length>;
  static constexpr int resident_teams = 1;

  HeavyColumns<Scalar> columns;
  Finish finish;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count heavy) const {
    const Count groups = divide_up<Count>(columns.size(heavy), group_length);
    const Scalar total =
        fixed_order_sum(team, scratch, 0, groups, [&](Count group) { return columns.groups(heavy)[group]; });
    if (team.lane() == 0) finish(columns.dealt.heavy_columns[columns.hands[heavy]], total);
  }
};

/// `hands` lists the `count` hands that have a heavy column. Takes its workspace before it finishes any.
template <class Device, class Scalar, class Finish>
void sum_heavy_columns(const Device& device, const DealtTerms<Scalar>& dealt, int tile_size, Count most_terms,
                       const int* hands, int count, const Finish& finish) {
  const Count most_groups = divide_up<Count>(most_terms, group_length);
  const Buffer<HeavyPile> piles(device, count * (dealt.tiles + 1));
  const Buffer<Scalar> groups(device, count * most_groups);
  const HeavyColumns<Scalar> columns{dealt, hands, piles.data(), most_groups, groups.data()};
  using Sum = SumHeavyGroups<Device, Scalar>;
  const auto teams = static_cast<int>(smaller<Count>(most_groups, divide_up(128 * device.workers(), count)));
  launch(device, "riffle::heavy_columns::count", count, CountHeavyTerms<Device, Scalar>{columns});
  launch(device, "riffle::heavy_columns::sum", Count{count} * teams, Sum{columns, tile_size, teams});
  launch(device, "riffle::heavy_columns::finish", count,
         FinishHeavyColumns<Device, Scalar, Finish>{columns, finish});
}

}  // namespace riffle::detail
