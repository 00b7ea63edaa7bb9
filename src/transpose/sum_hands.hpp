// The second of two launches that sum over columns with teams of many lanes. A team collects one hand's terms
// from the tiles in order, a chunk at a time, and sorts them by column. Each lane keeps the open runs of some
// columns in its registers.
#pragma once

#include "transpose/closed_runs.hpp"
#include "transpose/deal_terms.hpp"

namespace riffle::detail {

/// A lane has the columns of the rounds lane, lane + lanes and so on: 2^TierBits tiers of them.
template <class Device, int TierBits, class Scalar, class Offset, class Finish>
struct SumHands {
  using Tuning = typename Device::Tuning::Transpose::Deal;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Open = OpenRun<Scalar, Offset>;
  static constexpr int resident_teams = Tuning::resident_teams;
  static constexpr int items = dealt_items<Tuning, Scalar>;
  static constexpr int chunk = Team::lanes * items;
  static constexpr int tiers = 1 << TierBits;
  static constexpr int most_runs = chunk / run_length;

  /// The first term not yet summed: its tile, and how many of the hand's precede it there.
  struct Cursor {
    Count tile;
    int taken;
  };
  /// A column with whole runs in the chunk, which any lanes sum. The run that it closed comes before them.
  struct LongColumn {
    Offset earlier_runs;
    std::uint16_t round;
    std::uint16_t first_run;
    std::uint16_t runs;
  };

  struct Scratch {
    union {
      struct {
        DigitRanks<Team, Tuning::lane_bits> by_lane;
        union {
          int marks[chunk];
          unsigned keys[chunk];
          std::uint16_t final_slots[chunk];
        };
      } sorting;
      StagedTerms<Scalar, chunk> terms;
    };
    union {
      struct {
        int firsts[Team::lanes];
        int shifts[Team::lanes];  ///< From a slot to its place among the terms.
      } tiles;
      std::uint8_t tier_at[chunk];
    };
    DigitRanks<Team, TierBits> by_tier;
    LongColumn long_columns[most_runs];
    std::int16_t run_starts[2 * most_runs];  ///< Negative for a run that is summed already.
    Scalar run_totals[2 * most_runs];
    int long_count;
    int run_count;
    Cursor next;
    ScanScratch<Team, int> scan;
  };

  DealtTerms<Scalar> in;
  Count cols;
  int rounds;
  ClosedRuns<Scalar> all_closed;
  Finish finish;

  /// Finds a chunk's places from the cursor's tile on, in up to a tile for each lane, and returns its size.
  RIFFLE_INLINE int locate(const Team& team, Scratch& scratch, int hand, Cursor& cursor,
                           int (&places)[items]) const {
    const Count tile = cursor.tile + team.lane();
    const int taken = team.lane() == 0 ? cursor.taken : 0;
    const std::uint16_t* starts = in.starts_of(smaller(tile, in.tiles - 1)) + hand;
    const int begin = team.load(starts) + taken;
    const int count = tile < in.tiles ? team.load(starts + 1) - begin : 0;
    const Prefix<int> prefix = team_prefix(team, scratch.scan, count);
    scratch.tiles.firsts[team.lane()] = prefix.before;
    scratch.tiles.shifts[team.lane()] = team.lane() * chunk + begin - prefix.before;
    if (prefix.before <= chunk && chunk < prefix.before + count)
      scratch.next = {tile, taken + chunk - prefix.before};
    if (team.lane() == 0) scratch.long_count = scratch.run_count = 0;
    find_entry_rows(team, scratch.sorting.marks, RowOffsets<int>{scratch.tiles.firsts, Team::lanes, 0}, 0, 0,
                    Team::lanes - 1, places);
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      const int slot = warp_striped_slot<items>(team, step);
      places[step] = slot < prefix.total ? scratch.tiles.shifts[places[step]] + slot : -1;
    }
    cursor = prefix.total > chunk ? scratch.next : Cursor{cursor.tile + Team::lanes, 0};
    return smaller(prefix.total, chunk);
  }

  /// Ranks the terms by lane, then tier. A key is a round, or all ones past the chunk's end. Returns this
  /// lane's slots.
  static RIFFLE_INLINE BinSlots rank(const Team& team, Scratch& scratch, int size, unsigned (&keys)[items],
                                     int (&slots)[items]) {
    const auto own_slot = [&](int step) { return warp_striped_slot<items>(team, step); };
    const auto tier_of = [&](int step) { return static_cast<int>(keys[step] / Team::lanes % tiers); };
    const auto for_each_present = [&](const auto& body) {
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        if (own_slot(step) < size) body(step);
      }
    };
    if constexpr (tiers > 1) {
      scratch.by_tier.rank(team, scratch.scan, tiers, size, tier_of, slots);
      for_each_present(
          [&](int step) { scratch.sorting.keys[slots[step]] = own_slot(step) << 16 | keys[step]; });
      team.sync();
      for_each_present([&](int step) { keys[step] = scratch.sorting.keys[own_slot(step)]; });
    }
    const BinSlots own = scratch.sorting.by_lane.rank(
        team, scratch.scan, Team::lanes, size,
        [&](int step) { return static_cast<int>(keys[step] % Team::lanes); }, slots);
    if constexpr (tiers > 1) {
      for_each_present([&](int step) {
        scratch.sorting.final_slots[keys[step] >> 16] = static_cast<std::uint16_t>(slots[step]);
        scratch.tier_at[slots[step]] = static_cast<std::uint8_t>(tier_of(step));
      });
      team.sync();
      for_each_present([&](int step) { slots[step] = scratch.sorting.final_slots[own_slot(step)]; });
    }
    return {smaller(own.begin, size), smaller(own.end, size)};
  }

  /// Leaves the next chunk's terms in scratch, sorted, and returns this lane's slots.
  RIFFLE_INLINE BinSlots collect(const Team& team, Scratch& scratch, int hand, Cursor& cursor) const {
    const Count first = cursor.tile * chunk;
    int places[items];
    const int size = locate(team, scratch, hand, cursor, places);
    unsigned keys[items];
    Scalar terms[items];
    const auto load_terms = [&] {
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step)
        terms[step] = places[step] >= 0 ? team.load(in.terms + first + places[step]) : Scalar{};
    };
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      keys[step] = places[step] >= 0 ? team.load(in.rounds + first + places[step]) : ~0U;
      if (tiers > 1 && places[step] >= 0) team.prefetch(in.terms + first + places[step]);
    }
    // Several tiers leave no registers for the terms while they are ranked.
    if constexpr (tiers == 1) load_terms();
    int slots[items];
    const BinSlots own = rank(team, scratch, size, keys, slots);
    if constexpr (tiers > 1) load_terms();
    team.sync();
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      if (warp_striped_slot<items>(team, step) < size) scratch.terms.set(slots[step], terms[step]);
    }
    team.sync();
    return own;
  }

  /// Adds a column's terms but for its whole runs, which it lists. Returns whether there are any.
  static RIFFLE_INLINE bool add_terms(const Team& team, Scratch& scratch, const ClosedRuns<Scalar>& closed,
                                      int round, int begin, int end, Open& open) {
    const Offset earlier_runs = open.terms / run_length;
    const int run_end = begin + run_length - static_cast<int>(open.terms & (run_length - 1));
    open.terms += end - begin;
    for (; begin < smaller(end, run_end); ++begin) open.run += scratch.terms(begin);
    if (end < run_end) return false;
    const int whole_runs = (end - run_end) / run_length;
    if (whole_runs == 0) {
      closed.carry(round, earlier_runs + 1, open.run);
    } else {
      const int first = team.scratch_add(&scratch.run_count, whole_runs + 1);
      scratch.long_columns[team.scratch_add(&scratch.long_count, 1)] = {
          earlier_runs, static_cast<std::uint16_t>(round), static_cast<std::uint16_t>(first),
          static_cast<std::uint16_t>(whole_runs + 1)};
      scratch.run_totals[first] = open.run;
      scratch.run_starts[first] = -1;
      RIFFLE_NO_UNROLL
      for (int run = 1; run <= whole_runs; ++run, begin += run_length)
        scratch.run_starts[first + run] = static_cast<std::int16_t>(begin);
    }
    open.run = sum_run(begin, end, scratch.terms);
    return whole_runs > 0;
  }

  static RIFFLE_INLINE void sum_whole_runs(const Team& team, Scratch& scratch,
                                           const ClosedRuns<Scalar>& closed) {
    static_assert(2 * most_runs <= Team::lanes);
    if (const int begin = team.lane() < scratch.run_count ? scratch.run_starts[team.lane()] : -1; begin >= 0)
      scratch.run_totals[team.lane()] =
          sum_run(0, run_length, [&](int at) { return scratch.terms(begin + at); });
    team.sync();
    if (team.lane() >= scratch.long_count) return;
    const LongColumn column = scratch.long_columns[team.lane()];
    closed.carry_all(column.round, column.earlier_runs, scratch.run_totals + column.first_run, column.runs);
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto hand = static_cast<int>(tile);
    const ClosedRuns<Scalar> closed = all_closed.from(tile * rounds);
    Open open[tiers] = {};
    for (Cursor cursor{0, 0}; cursor.tile < in.tiles;) {
      BinSlots own = collect(team, scratch, hand, cursor);
      bool has_whole_runs = false;
      RIFFLE_UNROLL
      for (int tier = 0; tier < tiers; ++tier) {
        const auto is_within = [&](int slot) { return scratch.tier_at[slot] <= tier; };
        const int end = tier + 1 == tiers ? own.end : partition_point(own.begin, own.end, is_within);
        has_whole_runs |=
            add_terms(team, scratch, closed, tier * Team::lanes + team.lane(), own.begin, end, open[tier]);
        own.begin = end;
      }
      if (team.sync_any(has_whole_runs)) sum_whole_runs(team, scratch, closed);
    }
    team.sync();
    RIFFLE_UNROLL
    for (int tier = 0; tier < tiers; ++tier) {
      const int round = tier * Team::lanes + team.lane();
      if (const Count column = in.hands.column_of(hand, round); column < cols)
        finish(column, closed.total(round, open[tier]));
    }
  }
};

}  // namespace riffle::detail
