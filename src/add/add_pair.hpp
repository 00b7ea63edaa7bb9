// alpha A + beta B in one pass. A tile walks its part of the merge path, learns from a chained scan where
// its entries go, and writes them. With no output arrays it only counts.
#pragma once

#include "add/add_pair_one_lane.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
struct AddPairManyLanes : PairSum<Value, Offset, Index> {
  using Tuning = typename Device::Tuning::Add;
  using Team = TeamOf<Device, Tuning::lanes>;
  static constexpr bool ordered_tiles = true;
  static constexpr int resident_teams =
      sizeof(Value) > 8 ? Tuning::resident_teams - 1 : Tuning::resident_teams;
  static constexpr int items = Tuning::items;
  static constexpr int tile_size = Team::lanes * items;
  static constexpr int absent = 0xffff;

  /// A slot of A's columns and one of B's, which follow A's in the same array.
  struct Slots {
    std::uint32_t both;
    static RIFFLE_INLINE Slots of(int a, int b) {
      return {static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b) << 16};
    }
    [[nodiscard]] RIFFLE_INLINE int a() const { return static_cast<int>(both & 0xffff); }
    [[nodiscard]] RIFFLE_INLINE int b() const { return static_cast<int>(both >> 16); }
  };
  static constexpr std::uint32_t row_end = ~0U;
  static constexpr std::uint32_t no_step = row_end - 1;

  struct Scratch {
    Index columns[tile_size + 2];
    Slots row_starts[tile_size + 3];  // Later, the number of outputs before each row's end.
    Slots sources[tile_size];
    ScanScratch<Team, int> scan;
    Count before;
  };

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const PathPoint<Count> start = this->cuts[tile];
    const PathPoint<Count> end = this->cuts[tile + 1];
    const PathPoint<int> size{static_cast<int>(end.row - start.row), static_cast<int>(end.a - start.a),
                              static_cast<int>(end.b - start.b)};
    load(team, scratch, start, size);
    team.sync();

    Slots steps[items];
    int row = 0;
    const int found = walk(team, scratch, size, steps, row);
    const Prefix<int> prefix = team_prefix(team, scratch.scan, found);
    if (this->only_counts()) {
      sum_of_earlier_tiles(team, scratch.before, this->links, tile, prefix.total);
      return;
    }
    int place = prefix.before;
    RIFFLE_UNROLL
    for (int item = 0; item < items; ++item) {
      const Slots step = steps[item];
      if (step.both < no_step) scratch.sources[place++] = step;
      if (step.both == row_end) scratch.row_starts[row++].both = place;
    }
    team.sync();
    store(team, scratch, tile, start, size, prefix.total);
  }

  RIFFLE_INLINE void load(const Team& team, Scratch& scratch, const PathPoint<Count>& start,
                          const PathPoint<int>& size) const {
    const auto& a = this->a.matrix;
    const auto& b = this->b.matrix;
    const Index* columns_a = a.columns + start.a;
    const Index* columns_b = b.columns + start.b;
    const int entries = size.a + size.b;
    const auto address = [&](int slot) {
      const bool in_a = slot < size.a;
      return (in_a ? columns_a : columns_b) + static_cast<unsigned>(in_a ? slot : slot - size.a);
    };
    const auto base = [&](int slot) { return slot < size.a ? a.base : b.base; };
    Index held[items] = {};
    if (entries > 0) {
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item)
        held[item] = *address(smaller(item * Team::lanes + team.lane(), entries - 1));
    }
    if constexpr (has_values<Value>) {
      constexpr int stride = 64 / sizeof(Value);
      RIFFLE_NO_UNROLL
      for (int slot = team.lane() * stride; slot < entries; slot += Team::lanes * stride) {
        team.prefetch(slot < size.a ? a.values + start.a + slot : b.values + start.b + (slot - size.a));
      }
    }
    RIFFLE_NO_UNROLL
    for (int row = team.lane() + 1; row <= size.row; row += Team::lanes) {
      scratch.row_starts[row] = Slots::of(static_cast<int>(a.row_begin(start.row + row) - start.a),
                                          static_cast<int>(b.row_begin(start.row + row) - start.b) + size.a);
    }
    if (team.lane() == 0) {
      scratch.row_starts[0] = Slots::of(0, size.a);
      scratch.row_starts[size.row + 1] = Slots::of(size.a, entries);
      if (entries > tile_size) scratch.columns[tile_size] = *address(tile_size) - base(tile_size);
    }
    RIFFLE_UNROLL
    for (int item = 0; item < items; ++item) {
      const int slot = item * Team::lanes + team.lane();
      scratch.columns[slot] = held[item] - base(slot);
    }
  }

  // Records this lane's steps and its first row, and returns how many of the steps are entries.
  RIFFLE_INLINE int walk(const Team& team, const Scratch& scratch, const PathPoint<int>& size,
                         Slots (&steps)[items], int& first_row) const {
    // B's slots start at size.a, and so do the steps here.
    const int first = size.a + smaller(team.lane() * items, size.steps());
    const int last = size.a + smaller((team.lane() + 1) * items, size.steps());
    const auto column = [&](int slot) { return scratch.columns[slot]; };
    PathPoint<int> at = find_on_path(
        first, size.row + 1,
        [&](int row) {
          return PathPoint<int>{row, scratch.row_starts[row].a(), scratch.row_starts[row].b()};
        },
        column, column,
        [](int begin, int end, const auto& before) { return partition_point(begin, end, before); });
    first_row = at.row;
    int found = 0;
    RIFFLE_UNROLL
    for (int item = 0; item < items; ++item) {
      const bool walks = at.steps() < last;
      const Slots ends = scratch.row_starts[at.row + 1];
      const Index column_a = column(at.a);
      const Index column_b = column(at.b);
      const bool has_a = walks && at.a < ends.a();
      const bool has_b = walks && at.b < ends.b();
      const bool takes_a = has_a && !(has_b && column_b < column_a);
      const bool takes_b = has_b && !(has_a && column_a < column_b);
      steps[item] = walks ? Slots::of(takes_a ? at.a : absent, takes_b ? at.b : absent) : Slots{no_step};
      at.a += takes_a ? 1 : 0;
      at.b += takes_b ? 1 : 0;
      at.row += walks && !has_a && !has_b ? 1 : 0;
      found += has_a || has_b ? 1 : 0;
    }
    return found;
  }

  // The values are loaded before the wait for the earlier tiles, and used after it.
  RIFFLE_INLINE void store(const Team& team, Scratch& scratch, Count tile, const PathPoint<Count>& start,
                           const PathPoint<int>& size, int outputs) const {
    [[maybe_unused]] Value values_a[items];
    [[maybe_unused]] Value values_b[items];
    if constexpr (has_values<Value>) {
      const Value* from_a = this->a.matrix.values + start.a;
      const Value* from_b = this->b.matrix.values + start.b;
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) {
        const int place = item * Team::lanes + team.lane();
        const Slots source = place < outputs ? scratch.sources[place] : Slots{row_end};
        values_a[item] = source.a() != absent ? from_a[source.a()] : Value{};
        values_b[item] = source.b() != absent ? from_b[source.b() - size.a] : Value{};
      }
    }
    const Count before = sum_of_earlier_tiles(team, scratch.before, this->links, tile, outputs);
    const int base = this->a.matrix.base;
    RIFFLE_UNROLL
    for (int item = 0; item < items; ++item) {
      const int place = item * Team::lanes + team.lane();
      if (place >= outputs) break;
      const Slots source = scratch.sources[place];
      this->out.columns[before + place] = scratch.columns[smaller(source.a(), source.b())] + base;
      if constexpr (has_values<Value>) {
        Value sum{};
        if (source.a() != absent) sum += scaled(this->a.factor, values_a[item]);
        if (source.b() != absent) sum += scaled(this->b.factor, values_b[item]);
        this->out.values[before + place] = sum;
      }
    }
    RIFFLE_NO_UNROLL
    for (int row = team.lane(); row < size.row; row += Team::lanes) {
      this->out.offsets[start.row + row + 1] =
          static_cast<Offset>(before + scratch.row_starts[row].both + base);
    }
    if (tile == 0 && team.lane() == 0) this->out.offsets[0] = base;
  }
};

template <class Device, class Value, class Offset, class Index>
using AddPair = std::conditional_t<has_one_lane<Device>, AddPairOneLane<Device, Value, Offset, Index>,
                                   AddPairManyLanes<Device, Value, Offset, Index>>;

}  // namespace riffle::detail
