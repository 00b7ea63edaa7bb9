// The second of two launches that sum over columns with teams of many lanes. A team collects one hand's terms
// from the tiles in order, a chunk at a time, and sorts them by column. Each lane keeps the open runs of some
// columns in its registers.
#pragma once

#include "team/turn_ranks.hpp"
#include "transpose/closed_runs.hpp"
#include "transpose/hand_pieces.hpp"

namespace riffle::detail {

/// A lane has the columns of the rounds lane, lane + lanes and so on: 2^TierBits tiers of them.
template <class Device, int TierBits, class Scalar, class Offset, class Finish>
struct SumHands {
  using Tuning = typename Device::Tuning::Transpose::Deal;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Ranks = TurnRanks<Team, Tuning::lane_bits + TierBits>;
  using Open = OpenRun<Scalar, Offset>;
  static constexpr int resident_teams = Tuning::resident_teams;
  static constexpr int items = dealt_items<Tuning, Scalar>;
  static constexpr int chunk = Team::lanes * items;
  static constexpr int tiers = 1 << TierBits;
  static constexpr int most_runs = chunk / run_length;

  /// A column with whole runs in the chunk, which any lanes sum. Each leaves its total in its last slot, as
  /// the run before them has.
  struct LongColumn {
    Offset earlier_runs;
    std::uint16_t round;
    std::uint16_t first_total;
    std::uint16_t runs;
  };

  struct Scratch {
    union {
      struct {
        HandPieces<Team, items> pieces;
        MaskMatcher<Team> matcher;
        unsigned places[tiers > 1 ? chunk : 1];
      } sorting;
      struct {
        StagedTerms<Scalar, chunk> terms;
        LongColumn long_columns[most_runs];
        std::uint16_t run_starts[most_runs];
      } sorted;
    };
    Ranks ranks;
    int long_count;
    int run_count;
    int hand;
    ScanScratch<Team, int> scan;
  };

  DealtTerms<Scalar> in;
  Count cols;
  int rounds;
  ClosedRuns<Scalar> all_closed;
  Finish finish;

  /// Leaves the terms of a chunk in scratch, sorted. Returns what `TurnRanks::slots_of` needs.
  RIFFLE_INLINE unsigned collect(const Team& team, Scratch& scratch, Count first, int size) const {
    unsigned places[items];
    scratch.sorting.pieces.find_places(team, size, places);
    const std::uint16_t* rounds = in.rounds + first;
    const Scalar* from = in.terms + first;
    unsigned slots[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) slots[step] = team.load(rounds + places[step]);
    Scalar terms[items];
    const auto load_terms = [&] {
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) terms[step] = team.load(from + places[step]);
    };
    // Several tiers leave no registers for the terms, or their places, while they are ranked.
    if constexpr (tiers == 1) {
      load_terms();
    } else {
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step)
        scratch.sorting.places[step * Team::lanes + team.lane()] = places[step];
    }
    const unsigned ends = scratch.ranks.rank(team, scratch.scan, scratch.sorting.matcher, size, slots);
    if constexpr (tiers > 1) {
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step)
        places[step] = scratch.sorting.places[step * Team::lanes + team.lane()];
      load_terms();
      team.sync();
    }
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      if (warp_striped_slot<items>(team, step) < size) scratch.sorted.terms.set(slots[step], terms[step]);
    }
    if (team.lane() < most_runs) scratch.sorted.terms.slots[team.lane() * (run_length + 1) + run_length] = {};
    team.sync();
    return ends;
  }

  /// Also adds the spacers among the slots, which are +0.
  static RIFFLE_INLINE void add_slots(const Scratch& scratch, unsigned begin, unsigned end, Scalar& sum) {
    constexpr int batch = 4;
    const Scalar* first = scratch.sorted.terms.slots + begin + begin / run_length;
    RIFFLE_NO_UNROLL
    for (int left = static_cast<int>(scratch.sorted.terms.slots + end + end / run_length - first); left > 0;
         left -= batch, first += batch) {
      add_batch<batch>(sum, left, [&](int at) { return first[at]; });
    }
  }

  /// Adds a column's terms but for its whole runs, which it lists. Returns whether there are any.
  static RIFFLE_INLINE bool add_terms(const Team& team, Scratch& scratch, const ClosedRuns<Scalar>& closed,
                                      int round, BinSlots slots, Open& open) {
    const auto [begin, end] = slots;
    const Offset earlier_runs = open.terms >> run_bits;
    int run_end = begin + run_length - static_cast<int>(open.terms & (run_length - 1));
    open.terms += end - begin;
    add_slots(scratch, begin, smaller(end, run_end), open.run);
    if (end < run_end) return false;
    const int whole_runs = (end - run_end) >> run_bits;
    if (whole_runs == 0) {
      closed.carry(round, earlier_runs + 1, open.run);
    } else {
      scratch.sorted.long_columns[team.scratch_add(&scratch.long_count, 1)] = {
          earlier_runs, static_cast<std::uint16_t>(round), static_cast<std::uint16_t>(run_end - 1),
          static_cast<std::uint16_t>(whole_runs + 1)};
      scratch.sorted.terms.set(run_end - 1, open.run);
      std::uint16_t* start = scratch.sorted.run_starts + team.scratch_add(&scratch.run_count, whole_runs);
      RIFFLE_NO_UNROLL
      for (; run_end + run_length <= end; run_end += run_length)
        *start++ = static_cast<std::uint16_t>(run_end);
    }
    open.run = {};
    add_slots(scratch, run_end, end, open.run);
    return whole_runs > 0;
  }

  static RIFFLE_INLINE void sum_whole_runs(const Team& team, Scratch& scratch,
                                           const ClosedRuns<Scalar>& closed) {
    static_assert(most_runs <= Team::lanes);
    if (team.lane() < scratch.run_count) {
      const int begin = scratch.sorted.run_starts[team.lane()];
      scratch.sorted.terms.set(begin + run_length - 1, sum_run(0, run_length, [&](int at) {
                                 return scratch.sorted.terms(begin + at);
                               }));
    }
    team.sync();
    if (team.lane() < scratch.long_count) {
      const LongColumn column = scratch.sorted.long_columns[team.lane()];
      closed.carry_all(column.round, column.earlier_runs, column.runs,
                       [&](int run) { return scratch.sorted.terms(column.first_total + run * run_length); });
    }
    team.sync();
  }

  /// The hands that are clearly heavier than most start first, so that none of them is left for last.
  RIFFLE_INLINE int nth_hand(const Team& team, Scratch& scratch, int nth) const {
    if (in.weights == nullptr) return nth;
    const Count mean = in.tiles * chunk / Tuning::weighing_step >> in.hands.bits;
    const bool is_heavy = team.lane() < in.hands.count() && in.weights[team.lane()] > mean + mean / 16;
    const Prefix<int> heavy = team_prefix(team, scratch.scan, is_heavy ? 1 : 0);
    if ((is_heavy ? heavy.before : heavy.total + team.lane() - heavy.before) == nth)
      scratch.hand = team.lane();
    team.sync();
    return scratch.hand;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const int hand = nth_hand(team, scratch, static_cast<int>(tile));
    const ClosedRuns<Scalar> closed = all_closed.from(Count{hand} * rounds);
    Open open[tiers] = {};
    for (HandCursor cursor{0, 0}; cursor.tile < in.tiles;) {
      const Count first = cursor.tile * chunk;
      scratch.ranks.clear(team);
      const int size = scratch.sorting.pieces.locate(team, scratch.scan, in, hand, cursor);
      if (team.lane() == 0) scratch.long_count = scratch.run_count = 0;
      bool has_whole_runs = false;
      if (size > 0) {
        const unsigned ends = collect(team, scratch, first, size);
        RIFFLE_UNROLL
        for (int tier = 0; tier < tiers; ++tier) {
          if (tier * Team::lanes >= rounds) break;
          has_whole_runs |= add_terms(team, scratch, closed, tier * Team::lanes + team.lane(),
                                      scratch.ranks.slots_of(team, tier, ends), open[tier]);
        }
      }
      if (team.sync_any(has_whole_runs)) sum_whole_runs(team, scratch, closed);
    }
    RIFFLE_UNROLL
    for (int tier = 0; tier < tiers; ++tier) {
      const int round = tier * Team::lanes + team.lane();
      if (const unsigned column = in.hands.column_of(hand, round);
          column < cols && !in.is_heavy(hand, column))
        finish(column, closed.total(round, open[tier]));
    }
  }
};

}  // namespace riffle::detail
