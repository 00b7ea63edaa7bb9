// Short rows: one lane merges a few rows of B from registers. The merge meets equal columns in the
// order of A's entries and yields the result sorted, so it needs no accumulator.
#pragma once

#include "spgemm/rows.hpp"
#include "team/scan.hpp"

namespace riffle::detail {

template <int Ways, class Offset, class Index>
class RegisterMerge {
 public:
  /// Unsigned, so that an exhausted row of B sorts last even when columns count from one.
  using Head = std::make_unsigned_t<Index>;
  static constexpr Head exhausted = ~Head{0};

  /// Takes A's entries [begin, end), at most Ways, and returns their number of products.
  template <class Team>
  RIFFLE_INLINE Count open(const Team& team, const Factors<Offset, Index>& factors, Offset begin,
                           Offset end) {
    Count products = 0;
    RIFFLE_UNROLL
    for (int way = 0; way < Ways; ++way) {
      rest_[way] = way < end - begin ? factors.b_row(team, begin + way) : Segment<Offset>{};
      products += rest_[way].length();
    }
    return products;
  }

  template <class Team>
  RIFFLE_INLINE void load_heads(const Team& team, const Index* columns) {
    RIFFLE_UNROLL
    for (int way = 0; way < Ways; ++way) load_head(team, columns, way);
  }

  [[nodiscard]] RIFFLE_INLINE Head lowest() const {
    Head column = heads_[0];
    RIFFLE_UNROLL
    for (int way = 1; way < Ways; ++way) column = smaller(column, heads_[way]);
    return column;
  }

  /// Calls take(way, entry of B) for each row of B that is at `column`, in order, and moves it on.
  template <class Team, class Take>
  RIFFLE_INLINE void pass(const Team& team, const Index* columns, Head column, Take take) {
    RIFFLE_UNROLL
    for (int way = 0; way < Ways; ++way) {
      if (heads_[way] != column) continue;
      take(way, rest_[way].begin++);
      load_head(team, columns, way);
    }
  }

 private:
  template <class Team>
  RIFFLE_INLINE void load_head(const Team& team, const Index* columns, int way) {
    heads_[way] = rest_[way].begin < rest_[way].end ? team.load(columns + rest_[way].begin) : exhausted;
  }

  Segment<Offset> rest_[Ways];
  Head heads_[Ways];
};

/// Calls body(std::integral_constant<int, ways>) for one of the tuning's three widths.
template <class Tuning, class Body>
void with_merge_ways(int ways, const Body& body) {
  if (ways == Tuning::few_ways) return body(std::integral_constant<int, Tuning::few_ways>{});
  if (ways == Tuning::some_ways) return body(std::integral_constant<int, Tuning::some_ways>{});
  body(std::integral_constant<int, Tuning::many_ways>{});
}

/// Counts the rows that suit the register merge, and lists the others.
template <class Device, int Ways, class Offset, class Index>
struct CountShortRows {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::count_lanes>;
  static constexpr int tile_size = Team::lanes * Tuning::count_steps;
  struct Scratch {
    Index left[tile_size];
    ScanScratch<Team, int> scan;
    Count place;
  };

  Factors<Offset, Index> factors;
  RowStates<Index> states;
  RowList<Index> others;

  RIFFLE_INLINE bool count_row(const Team& team, Count row) const {
    const Offset begin = factors.a.row_begin(row);
    const Offset end = factors.a.row_end(row);
    RegisterMerge<Ways, Offset, Index> merge;
    if (end - begin > Ways || merge.open(team, factors, begin, end) > Ways * Tuning::products_per_way)
      return false;
    merge.load_heads(team, factors.b.columns);
    Index count = 0;
    for (auto column = merge.lowest(); column != merge.exhausted; column = merge.lowest(), ++count) {
      merge.pass(team, factors.b.columns, column, [](int, Offset) {});
    }
    states.counts[row] = count;
    states.methods[row] = RowMethod::register_merge;
    return true;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    int left = 0;
    for (int step = 0; step < tile_size && tile * tile_size + step < factors.a.rows; step += Team::lanes) {
      const Count row = tile * tile_size + step + team.lane();
      const bool leaves = row < factors.a.rows && !count_row(team, row);
      if (!team.sync_any(leaves)) continue;
      const Prefix<int> prefix = team_prefix(team, scratch.scan, leaves ? 1 : 0);
      if (leaves) scratch.left[left + prefix.before] = static_cast<Index>(row);
      left += prefix.total;
    }
    if (left == 0) return;
    if (team.lane() == 0) scratch.place = team.atomic_add(others.size, left);
    team.sync();
    for (int item = team.lane(); item < left; item += Team::lanes)
      others.rows[scratch.place + item] = scratch.left[item];
  }
};

}  // namespace riffle::detail
