// The sum of up to `ways` canonical matrices in one pass. A tile holds one slice of each term, as sorted
// runs of (row, column). It merges them, and adds each group of equal places in the order of the terms.
#pragma once

#include "add/terms.hpp"
#include "team/chained_scan.hpp"
#include "team/search.hpp"
#include "team/tile_merge.hpp"

namespace riffle::detail {

template <class Index>
struct PlaceOrder {
  struct alignas(2 * sizeof(Index)) Rank {
    Index column;
    Index row;
  };
  static constexpr bool ranks_are_integers = false;

  static RIFFLE_INLINE bool less(const Rank& a, const Rank& b) {
    return a.row - (a.column < b.column ? 1 : 0) < b.row;
  }
};

/// A warp finds where one tile starts: its row, then its first entry in each term. As on the merge path of
/// two matrices, the end of a row counts as a step.
template <class Device, class Offset, class Index>
struct CutTerms {
  using Tuning = typename Device::Tuning::Add;
  using Team = TeamOf<Device, Tuning::search_lanes>;
  using Scratch = NoScratch;
  using Warp = typename Team::Warp;
  static constexpr int ways = Tuning::ways;
  static constexpr int held = ways / Warp::lanes;
  static constexpr int capacity = TeamOf<Device, Tuning::lanes>::lanes * Tuning::many_items;
  /// A cut never parts equal columns, so it may fall short by one entry of each term.
  static constexpr int tile_size = capacity - ways;

  const PatternRef<Offset, Index>* terms;
  int count;
  Count tiles;
  Count* cuts;
  ChainLink* links;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count team_index) const {
    const auto warp = team.warp();
    const Count tile = team_index * Team::warps + team.warp_index();
    if (tile > tiles) return;
    const auto steps_before = [&](Count row) {
      Count entries = 0;
      for (int term = warp.lane(); term < count; term += Warp::lanes) entries += terms[term].row_begin(row);
      return row + warp_sum(warp, entries);
    };
    const Count rows = terms[0].rows;
    const Count row =
        partition_point(Count{0}, rows, [&](Count r) { return steps_before(r + 1) <= tile * tile_size; });
    Count* cut = cuts + tile * (count + 1);
    cut_row(warp, row, row < rows ? tile * tile_size - steps_before(row) : 0, cut);
    if (warp.lane() != 0) return;
    cut[count] = row;
    links[tile] = 0;
  }

  // Bisects the columns until between wanted - ways and wanted of the row's entries lie before the cut.
  RIFFLE_INLINE void cut_row(const Warp& warp, Count row, Count wanted, Count* cut) const {
    for (int term = warp.lane(); term < count; term += Warp::lanes) cut[term] = terms[term].row_begin(row);
    for (Count low = 0, high = terms[0].cols; wanted > ways;) {
      const Count middle = high - (high - low) / 2;
      Count splits[held];
      Count passed = 0;
      for (int i = 0, term = warp.lane(); term < count; ++i, term += Warp::lanes) {
        splits[i] = partition_point(cut[term], terms[term].row_end(row),
                                    [&](Count e) { return terms[term].column(e) < middle; });
        passed += splits[i] - cut[term];
      }
      passed = warp_sum(warp, passed);
      if (passed > wanted) {
        high = middle;
        continue;
      }
      low = middle;
      wanted -= passed;
      for (int i = 0, term = warp.lane(); term < count; ++i, term += Warp::lanes) cut[term] = splits[i];
    }
  }
};

template <class Value>
struct ScaledValues {
  Value factor;
  const Value* values;
};

template <class Device, class Value, class Offset, class Index>
struct AddMany {
  using Tuning = typename Device::Tuning::Add;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Order = PlaceOrder<Index>;
  static constexpr bool ordered_tiles = true;
  static constexpr int items = Tuning::many_items;
  static constexpr int capacity = Team::lanes * items;

  struct Scratch {
    TileMerge<Team, Order, items> merge;
    Count shifts[Tuning::ways];  // From a slot of a term's slice to its entry.
    int slice_starts[Tuning::ways + 1];
    std::uint16_t rows[capacity];
    std::uint16_t group_starts[capacity + 1];
    std::uint8_t terms[capacity];
    ScanScratch<Team, int> scan;
    Count before;
  };

  const PatternRef<Offset, Index>* terms;
  const ScaledValues<Value>* values;
  int count;
  CsrArrays<Value, Offset, Index> out;
  const Count* cuts;
  ChainLink* links;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count* start = cuts + tile * (count + 1);
    const Count* end = start + count + 1;
    const Count first_row = start[count];
    if (team.warp_index() == 0) lay_out_slices(team.warp(), scratch, start, end);
    team.sync();
    const int size = scratch.slice_starts[count];
    label_slots(team, scratch, size, first_row, end[count]);
    team.sync();

    const auto place_of = [&](int slot) {
      const int term = scratch.terms[slot];
      return typename Order::Rank{terms[term].column(scratch.shifts[term] + slot), scratch.rows[slot]};
    };
    if (size > 0) scratch.merge.merge(team, Order{}, size, place_of, 1, [](int) { return 0; });
    const int groups = find_groups(team, scratch, size);
    const Count before = sum_of_earlier_tiles(team, scratch.before, links, tile, groups);
    if (out.offsets == nullptr) return;

    const int base = terms[0].base;
    const auto place_at = [&](int group) { return scratch.merge.rank_at(scratch.group_starts[group]); };
    for (int group = team.lane(); group < groups; group += Team::lanes) {
      out.columns[before + group] = place_at(group).column + base;
      if constexpr (has_values<Value>) out.values[before + group] = sum_of_group(scratch, group);
    }
    Count ended = 0;
    for (Count row = team.lane(); row < end[count] - first_row; row += Team::lanes) {
      ended = nearby_partition_point(
          ended, groups, [&](Count group) { return place_at(static_cast<int>(group)).row <= row; });
      out.offsets[first_row + row + 1] = static_cast<Offset>(before + ended + base);
    }
    if (tile == 0 && team.lane() == 0) out.offsets[0] = base;
  }

  RIFFLE_INLINE void lay_out_slices(const typename Team::Warp& warp, Scratch& scratch, const Count* start,
                                    const Count* end) const {
    int slots = 0;
    for (int first = 0; first < count; first += Team::Warp::lanes) {
      const int term = first + warp.lane();
      const Prefix<int> prefix =
          warp_prefix(warp, term < count ? static_cast<int>(end[term] - start[term]) : 0);
      if (term < count) {
        scratch.slice_starts[term] = slots + prefix.before;
        scratch.shifts[term] = start[term] - (slots + prefix.before);
      }
      slots += prefix.total;
    }
    if (warp.lane() == 0) scratch.slice_starts[count] = slots;
  }

  RIFFLE_INLINE void label_slots(const Team& team, Scratch& scratch, int size, Count first_row,
                                 Count last_row) const {
    int term = 0;
    Count row = first_row;
    for (int slot = team.lane(); slot < size; slot += Team::lanes) {
      for (; scratch.slice_starts[term + 1] <= slot; ++term) row = first_row;
      const Count entry = scratch.shifts[term] + slot;
      row = nearby_partition_point(row, last_row, [&](Count r) { return terms[term].row_end(r) <= entry; });
      scratch.terms[slot] = static_cast<std::uint8_t>(term);
      scratch.rows[slot] = static_cast<std::uint16_t>(row - first_row);
    }
  }

  // Lists where each group of equal places starts, and returns their number.
  static RIFFLE_INLINE int find_groups(const Team& team, Scratch& scratch, int size) {
    const int begin = team.lane() * items;
    const int end = smaller(size, begin + items);
    const auto starts_group = [&](int at) {
      return at == 0 || Order::less(scratch.merge.rank_at(at - 1), scratch.merge.rank_at(at));
    };
    int found = 0;
    for (int at = begin; at < end; ++at) found += starts_group(at) ? 1 : 0;
    Prefix<int> groups = team_prefix(team, scratch.scan, found);
    for (int at = begin; at < end; ++at) {
      if (starts_group(at)) scratch.group_starts[groups.before++] = static_cast<std::uint16_t>(at);
    }
    if (team.lane() == 0) scratch.group_starts[groups.total] = static_cast<std::uint16_t>(size);
    return groups.total;
  }

  [[nodiscard]] RIFFLE_INLINE Value sum_of_group(const Scratch& scratch, int group) const {
    Value sum{};
    for (int at = scratch.group_starts[group]; at < scratch.group_starts[group + 1]; ++at) {
      const int slot = scratch.merge.slot_at(at);
      const int term = scratch.terms[slot];
      sum += scaled(values[term].factor, values[term].values[scratch.shifts[term] + slot]);
    }
    return sum;
  }
};

}  // namespace riffle::detail
