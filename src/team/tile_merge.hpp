// Puts every segment of a tile in stable order, in scratch.
#pragma once

#include "team/tile_merge_one_lane.hpp"
#include "team/tile_network.hpp"
#include "team/tile_runs.hpp"

namespace riffle::detail {

template <class Team, class Order, int Items>
class ManyLaneTileMerge {
  using Rank = typename Order::Rank;
  using Runs = RunMerge<Team, Order, Items>;
  static constexpr bool has_network =
      Order::ranks_are_integers && Items % 4 == 0 && (Items & (Items - 1)) == 0;

 public:
  static constexpr int capacity = Team::lanes * Items;

  /// Orders the slots below `size`, whose ranks are rank_of(slot), after adjust(ranks, count) if given.
  /// Segment i starts at slot segment_begin(i), and the first at 0. A barrier must pass between reading a
  /// result and the next call.
  template <class RankOf, class SegmentBegin, class Adjust = KeepRanks>
  RIFFLE_INLINE void merge(const Team& team, const Order& order, int size, const RankOf& rank_of,
                           int segments, const SegmentBegin& segment_begin, const Adjust& adjust = {}) {
    const auto emit = [&](int place, int slot, const Rank& rank) {
      result_.slots[spread(place)] = static_cast<std::uint16_t>(slot);
      reinterpret_cast<Rank*>(result_.ranks)[spread(place)] = rank;
    };
    Rank ranks[Items];
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      const int slot = Runs::slot_of(team, item);
      ranks[item] = slot < size ? rank_of(slot) : Rank{};
    }
    bool done = false;
    if constexpr (has_network) {
      network_.load_segments(team, size, segments, segment_begin);
      adjust(ranks, Items);
      done = network_.sort(team, size, ranks, segments, emit);
    } else {
      adjust(ranks, Items);
    }
    if (!done) runs_.merge(team, order, size, ranks, segments, segment_begin, emit);
    team.sync();
  }

  [[nodiscard]] RIFFLE_INLINE int slot_at(int place) const { return result_.slots[spread(place)]; }
  [[nodiscard]] RIFFLE_INLINE Rank rank_at(int place) const {
    return reinterpret_cast<const Rank*>(result_.ranks)[spread(place)];
  }

 private:
  // Skips a word in every 32, so that lanes writing their own consecutive places hit different banks.
  static RIFFLE_INLINE unsigned spread(unsigned place) { return place + place / 32; }

  struct Result {
    alignas(Rank) unsigned char ranks[(capacity + capacity / 32) * sizeof(Rank)];
    std::uint16_t slots[capacity + capacity / 32];
  };
  union {
    std::conditional_t<has_network, TileNetwork<Team, Items>, NoScratch> network_;
    Runs runs_;
    Result result_;
  };
};

/// Lives in a kernel's scratch.
template <class Team, class Order, int Items>
using TileMerge = std::conditional_t<Team::lanes == 1, OneLaneTileMerge<Team, Order, Items>,
                                     ManyLaneTileMerge<Team, Order, Items>>;

}  // namespace riffle::detail
