// The third general step: reduce segments in the fixed order, in a time that does not depend on their
// lengths.
//
// A reducer has
//   values                            the array that it mainly reads
//   load(entry)                       what an entry holds, at most 16 bytes
//   term(segment, entry, item)        a total, of a type with + and += whose {} changes no sum
//   finish(segment, length, total)    stores the result
// and may have, for real items on a CPU,
//   sum_four(runs, totals)            the totals of FourRuns, or false to have them taken term by term
//
// The first launch finishes short segments, and leaves a total for each piece of a long one. Each further
// level adds 32 totals of the level below, and a last launch finishes each long segment from its top level.
#pragma once

#include <riffle/detail/kernels/merge.hpp>
#include <span>

#include "everyday/four_runs.hpp"
#include "everyday/tile_ends.hpp"
#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "team/fixed_order_sum.hpp"

namespace riffle::detail::everyday {

/// Consecutive ranges of entries. With no offsets, each has `longest` entries.
struct Ranges {
  OffsetArray offsets;
  Count count;
  Count entries;
  Count longest;

  template <class Offset, class Index>
  static Ranges rows_of(const PatternRef<Offset, Index>& a) {
    return {{a.offsets, a.base}, a.rows, a.nnz, a.facts.longest_row};
  }
  static Ranges whole(Count entries) { return {{}, 1, entries, entries}; }

  [[nodiscard]] RIFFLE_INLINE Count begin(Count range) const {
    return offsets.data == nullptr ? range * longest : offsets[range];
  }
  /// The range from `first` to `last` that holds an entry.
  [[nodiscard]] RIFFLE_INLINE Count holding(Count entry, Count first, Count last) const {
    return partition_point(first, last, [&](Count range) { return begin(range + 1) <= entry; });
  }
};

/// The totals of pieces of 2^bits entries, for the segments longer than that. There is a slot for every half
/// piece of the entries, so a segment's totals fit the slots that start within it, and need no scan.
template <class Total>
struct Level {
  Total* totals;
  int bits;

  [[nodiscard]] RIFFLE_INLINE Count piece() const { return Count{1} << bits; }
  [[nodiscard]] RIFFLE_INLINE Count pieces(Count length) const { return (length + piece() - 1) >> bits; }
  [[nodiscard]] RIFFLE_INLINE Count slots_before(Count entry) const {
    return (entry + piece() / 2 - 1) >> (bits - 1);
  }
  [[nodiscard]] RIFFLE_INLINE Level above(Count entries) const {
    return {totals + slots_before(entries), bits + run_bits};
  }
  /// The sum of a segment's run of totals that starts at piece `first`.
  [[nodiscard]] RIFFLE_INLINE Total run(Count begin, Count length, Count first) const {
    const Total* own = totals + slots_before(begin) + first;
    return sum_run(0, static_cast<int>(smaller<Count>(run_length, pieces(length) - first)),
                   [&](int at) { return own[at]; });
  }
};

template <class Reducer, class Item, class Total>
concept sums_by_fours = std::is_floating_point_v<Item> && requires(Reducer reducer, Total* totals) {
  reducer.sum_four(std::declval<FourRuns<Item>>(), totals);
};

/// Tiles are equal stretches of the path whose steps are the entries and the start of each segment.
template <class Device, class Reducer>
struct ReducePieces {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Item = decltype(std::declval<Reducer>().load(0));
  using Total = decltype(std::declval<Reducer>().term(0, 0, Item{}));
  static constexpr bool stages = Team::lanes > 1;
  static constexpr int piece_bits = stages ? run_bits : 2 * run_bits;
  static constexpr int piece = 1 << piece_bits;
  static constexpr int items = 2 * Device::Tuning::array_items;
  /// Leaves room to stage the rest of a piece that starts at the tile's end.
  static constexpr int tile_size = Team::lanes * items - piece;
  /// One lane takes the segments of a batch that are shorter than `lengths` by length.
  static constexpr int lengths = 16;
  static constexpr int batch = 512;
  static constexpr bool by_fours = !stages && sums_by_fours<Reducer, Item, Total>;
  /// Segments of one run are then summed this many at a time, and finished together.
  static constexpr int short_batch = 2 * run_length;
  /// Four floats fit the vector registers that every CPU has.
  static constexpr bool vectorised = by_fours && sizeof(Item) > sizeof(float);
  struct Scratch {
    StagedTerms<Item, stages ? Team::lanes * items : 1> staged;
    Count ends[2];
  };

  Ranges segments;
  Reducer reducer;
  Total* totals;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto step_of = [&](int end) {
      return smaller(segments.count + segments.entries, (tile + end) * tile_size);
    };
    find_tile_ends(team, scratch.ends, [&](int end) {
      return partition_point(team.warp(), Count{0}, segments.count,
                             [&](Count segment) { return segment + segments.begin(segment) < step_of(end); });
    });
    const Count first_segment = scratch.ends[0];
    const int starts = static_cast<int>(scratch.ends[1] - first_segment);
    const Count first_entry = step_of(0) - first_segment;
    const int entries = static_cast<int>(step_of(1) - step_of(0)) - starts;
    if constexpr (stages) stage(team, scratch, first_entry);

    // A job is a segment's first piece, or the one later piece that may start in a window of entries.
    const int windows = segments.longest > piece ? divide_up(entries, piece) : 0;
    [[maybe_unused]] std::conditional_t<by_fours, Total[short_batch], NoScratch> run_totals;
    RIFFLE_NO_UNROLL
    for (int job = team.lane(); job < windows + (stages || by_fours ? starts : 0); job += Team::lanes) {
      const bool is_first = job >= windows;
      const Count window = first_entry + Count{job} * piece;
      const Count segment = is_first
                                ? first_segment + (job - windows)
                                : segments.holding(window, first_segment - 1, first_segment + starts - 1);
      const Count begin = segments.begin(segment);
      const Count end = segments.begin(segment + 1);
      const Count nth = is_first ? 0 : (window - begin + piece - 1) >> piece_bits;
      if (!is_first && (nth == 0 || begin + nth * piece >= smaller(end, first_entry + entries))) continue;
      if constexpr (by_fours) {
        job += reduce_runs(run_totals, segment, first_segment + starts, begin, end, nth) - 1;
      } else {
        reduce_piece(scratch, first_entry, segment, begin, end, nth);
      }
    }
    if constexpr (!stages && !by_fours) {
      for (int first = 0; first < starts; first += batch)
        reduce_by_length(scratch, first_segment + first, smaller(batch, starts - first));
    }
  }

  /// Piece `nth` of the segment from `begin` to `end`.
  RIFFLE_INLINE void reduce_piece(const Scratch& scratch, Count first_entry, Count segment, Count begin,
                                  Count end, Count nth) const {
    const Count from = begin + nth * piece;
    store_piece(segment, begin, end, nth,
                sum_piece(scratch, segment, first_entry, static_cast<int>(from - first_entry),
                          static_cast<int>(smaller(end, from + piece) - first_entry)));
  }

  RIFFLE_INLINE void store_piece(Count segment, Count begin, Count end, Count nth, const Total& total) const {
    if (end - begin <= piece) {
      reducer.finish(segment, end - begin, total);
    } else {
      totals[Level<Total>{totals, piece_bits}.slots_before(begin) + nth] = total;
    }
  }

  /// The same, four runs at a time. A segment of one run takes along those after it that are as short, below
  /// `limit`. Returns the number of segments.
  RIFFLE_HOST_INLINE int reduce_runs(Total* sums, Count segment, Count limit, Count begin, Count end,
                                     Count nth) const {
    const bool is_long = end - begin > run_length;
    const int most = is_long ? run_length : static_cast<int>(smaller<Count>(short_batch, limit - segment));
    Count cuts[short_batch + runs_abreast];
    Count cut = cuts[0] = begin + nth * piece;
    int runs = 0;
    if (is_long) {
      for (; runs < most && cut < end; ++runs) cuts[runs + 1] = cut = smaller(end, cut + run_length);
    } else {
      for (; runs < most && segments.begin(segment + runs + 1) - cut <= run_length; ++runs)
        cuts[runs + 1] = cut = segments.begin(segment + runs + 1);
    }
    for (int spare = 1; spare < runs_abreast; ++spare) cuts[runs + spare] = cut;

    const Count last_segment = is_long ? segment : segment + runs - 1;
    for (int first = 0; first < runs; first += runs_abreast) {
      const FourRuns<Item> four{reducer.values, cuts + first, segment + first, last_segment};
      if (four.can_be_read(segments.entries) && reducer.sum_four(four, sums + first)) [[likely]]
        continue;
      RIFFLE_COLD_LOOP
      for (int run = 0; run < runs_abreast; ++run)
        sums[first + run] = sum_entries(four.segment(run), four.cuts[run], four.cuts[run + 1]);
    }
    if (is_long) {
      store_piece(segment, begin, end, nth, sum_run(0, runs, [&](int run) { return sums[run]; }));
      return 1;
    }
    for (int run = 0; run < runs; ++run) reducer.finish(segment + run, cuts[run + 1] - cuts[run], sums[run]);
    return runs;
  }

  /// Taken in order, each short segment would cost a CPU a mispredicted branch.
  RIFFLE_INLINE void reduce_by_length(const Scratch& scratch, Count first, int count) const {
    struct Listed {
      Count begin;
      Count segment;
    };
    // The odd size keeps the lists in different sets of the cache.
    Listed lists[lengths + 1][batch + 5];
    int sizes[lengths + 1] = {};
    for (Count segment = first, begin = segments.begin(first); segment < first + count; ++segment) {
      const Count end = segments.begin(segment + 1);
      const Count list = smaller<Count>(end - begin, lengths);
      lists[list][sizes[list]++] = {begin, segment};
      Team::prefetch(reducer.values + (list < lengths ? begin : 0));
      begin = end;
    }
    RIFFLE_COLD_LOOP
    for (int length = 0; length < lengths; ++length) {
      for (const Listed& one : std::span(lists[length], sizes[length]))
        reducer.finish(one.segment, length, sum_entries(one.segment, one.begin, one.begin + length));
    }
    for (const Listed& one : std::span(lists[lengths], sizes[lengths]))
      reduce_piece(scratch, one.begin, one.segment, one.begin, segments.begin(one.segment + 1), 0);
  }

  [[nodiscard]] RIFFLE_INLINE Total sum_entries(Count segment, Count begin, Count end) const {
    return sum_run(begin, end,
                   [&](Count entry) { return reducer.term(segment, entry, reducer.load(entry)); });
  }

  RIFFLE_INLINE void stage(const Team& team, Scratch& scratch, Count first_entry) const {
    if (first_entry == segments.entries) return;
    const int last =
        static_cast<int>(smaller<Count>(Team::lanes * items, segments.entries - first_entry)) - 1;
    Item held[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step)
      held[step] = reducer.load(first_entry + smaller(step * Team::lanes + team.lane(), last));
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) scratch.staged.set(step * Team::lanes + team.lane(), held[step]);
    team.sync();
  }

  RIFFLE_INLINE Total sum_piece(const Scratch& scratch, Count segment, Count first_entry, int begin,
                                int end) const {
    if constexpr (stages) {
      return sum_run(begin, end,
                     [&](int at) { return reducer.term(segment, first_entry + at, scratch.staged(at)); });
    } else {
      constexpr int per_line = 64 / sizeof(*reducer.values);
      Total total{};
      for (Count from = first_entry + begin; from < first_entry + end; from += run_length) {
        for (int at = 0; at < run_length; at += per_line)
          Team::prefetch(reducer.values + from + entries_ahead + at);
        total += sum_entries(segment, from, smaller(from + run_length, first_entry + end));
      }
      return total;
    }
  }
};

/// A lane for each slot of the level above.
template <class Device, class Total>
struct ReduceLevel {
  using Team = TeamOf<Device, 64>;
  using Scratch = NoScratch;
  static constexpr int tile_size = Team::lanes == 1 ? 512 : Team::lanes;

  Ranges segments;
  Level<Total> below;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Level<Total> level = below.above(segments.entries);
    const Count last = smaller(level.slots_before(segments.entries), (tile + 1) * tile_size);
    for (Count slot = tile * tile_size + team.lane(); slot < last; slot += Team::lanes) {
      const Count segment = segments.holding(slot << (level.bits - 1), 0, segments.count - 1);
      const Count begin = segments.begin(segment);
      const Count length = segments.begin(segment + 1) - begin;
      const Count nth = slot - level.slots_before(begin);
      if (length > level.piece() && nth < level.pieces(length))
        level.totals[slot] = below.run(begin, length, nth * run_length);
    }
  }
};

template <class Device, class Reducer, class Total>
struct FinishLongSegments {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr int tile_size = Team::lanes == 1 ? Device::Tuning::array_items : Team::lanes;

  Ranges segments;
  Reducer reducer;
  Level<Total> lowest;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count last = smaller(segments.count, (tile + 1) * tile_size);
    for (Count segment = tile * tile_size + team.lane(); segment < last; segment += Team::lanes) {
      const Count begin = segments.begin(segment);
      const Count length = segments.begin(segment + 1) - begin;
      if (length <= lowest.piece()) continue;
      Level<Total> top = lowest;
      while (top.pieces(length) > run_length) top = top.above(segments.entries);
      reducer.finish(segment, length, top.run(begin, length, 0));
    }
  }
};

/// Takes its workspace before it finishes any segment. Does not wait.
template <class Device, class Reducer>
void reduce(const Device& device, const char* label, const Ranges& segments, const Reducer& reducer) {
  using Pieces = ReducePieces<Device, Reducer>;
  using Total = typename Pieces::Total;
  using Above = ReduceLevel<Device, Total>;
  using Finish = FinishLongSegments<Device, Reducer, Total>;
  const bool has_long = segments.longest > Pieces::piece;
  // Each level has a 32nd of the slots of the one below, rounded up.
  const Buffer<Total> totals(device, has_long ? 3 * (segments.entries / Pieces::piece) + 16 : 0);
  launch(device, label, divide_up<Count>(segments.count + segments.entries, Pieces::tile_size),
         Pieces{segments, reducer, totals.data()});
  if (!has_long) return;
  const Level<Total> lowest{totals.data(), Pieces::piece_bits};
  for (auto level = lowest; level.pieces(segments.longest) > run_length;
       level = level.above(segments.entries)) {
    const Count slots = level.above(segments.entries).slots_before(segments.entries);
    launch(device, "riffle::everyday::reduce_level", divide_up<Count>(slots, Above::tile_size),
           Above{segments, level});
  }
  launch(device, "riffle::everyday::finish_long_segments",
         divide_up<Count>(segments.count, Finish::tile_size), Finish{segments, reducer, lowest});
}

}  // namespace riffle::detail::everyday
