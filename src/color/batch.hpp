// First fit for up to 32 vertices at consecutive positions, by one warp.
//
// The warp reads all their neighbours once. It marks the colors it finds, notes neighbours inside the
// batch as bits, and sets aside earlier neighbours that have no color yet. A vertex is colored, and
// published, as soon as nothing that it depends on is set aside.
#pragma once

#include "color/pass.hpp"

namespace riffle::detail {

template <class Warp, class Graph, class Tuning>
class BatchFirstFit {
  using Offset = typename Graph::Offset;
  using Index = typename Graph::Index;
  using Word = std::make_unsigned_t<Index>;
  using Lanes = std::uint32_t;
  static constexpr int items = Tuning::batch_items;
  static constexpr int words = 8;
  static constexpr int window = 32 * words;

 public:
  struct Scratch {
    /// For each lane, the colors taken in this window. The last word holds its neighbours in the batch.
    std::uint32_t taken[words + 1][32];
    Index pending[Tuning::pending];
    std::uint8_t pending_lanes[Tuning::pending];
    WalkScratch<Offset> walks[Graph::has_nets ? 2 : 1];
  };

  RIFFLE_INLINE BatchFirstFit(const Warp& warp, const FirstFitPass<Graph>& pass, Scratch& scratch,
                              Index first)
      : warp_(warp), pass_(pass), scratch_(scratch), first_(first) {}

  RIFFLE_INLINE void color(int size) {
    vertex_ = warp_.lane() < size ? pass_.order(first_ + warp_.lane()) : 0;
    const bool has_vertex = warp_.lane() < size && pass_.needs_color(vertex_);
    for (Lanes open = warp_.ballot(has_vertex); open != 0; base_ += window) {
      RIFFLE_UNROLL
      for (auto& word : scratch_.taken) word[warp_.lane()] = 0;
      warp_.sync();
      read_neighbours(holds(open));
      warp_.sync();
      settle(open);
      open = warp_.ballot(has_vertex && color_ < 0);
    }
    const Index highest = warp_max(warp_, color_);
    if (warp_.lane() == 0) pass_.count_color(warp_, highest);
  }

 private:
  [[nodiscard]] RIFFLE_INLINE bool holds(Lanes lanes) const { return (lanes >> warp_.lane() & 1) != 0; }

  RIFFLE_INLINE void read_neighbours(bool open) {
    const Graph& graph = pass_.graph;
    const auto row = row_range(graph.rows, vertex_, open, warp_.lane());
    if constexpr (Graph::has_nets) {
      walk_ranges<1, Tuning::own_row_length>(warp_, scratch_.walks[1], row, [&](const auto& nets) {
        const Index net = nets[0].valid ? graph.rows.column(nets[0].position) : 0;
        read_ranges(graph.members, row_range(graph.members, net, nets[0].valid, nets[0].tag));
      });
    } else {
      read_ranges(graph.rows, row);
    }
  }

  RIFFLE_INLINE void read_ranges(const PatternRef<Offset, Index>& pattern, TaggedRange<Offset> range) {
    walk_ranges<items, Tuning::own_row_length>(warp_, scratch_.walks[0], range, [&](const auto& entries) {
      Index neighbours[items];
      Index states[items];
      pass_.look_up(warp_, pattern, entries, neighbours, states);
      Index earliest = 0;
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) {
        note(states[item], entries[item].tag);
        earliest = smaller(earliest, states[item]);
      }
      if (warp_.ballot(earliest < uncolored_state(first_)) == 0) return;
      while (pending_ > Tuning::pending - 32 * items) poll();
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) {
        set_aside(states[item] < uncolored_state(first_), neighbours[item], entries[item].tag);
      }
    });
  }

  /// Records a color of this window, or a neighbour in this batch.
  RIFFLE_INLINE void note(Index state, int lane) {
    const Word place =
        static_cast<Word>(state) - static_cast<Word>(state < 0 ? uncolored_state(first_) : base_);
    if (place < (state < 0 ? 32 : window)) {
      warp_.scratch_or(&scratch_.taken[state < 0 ? words : place / 32][lane], 1U << place % 32);
    }
  }

  RIFFLE_INLINE void set_aside(bool waits, Index neighbour, int lane) {
    const Lanes waiting = warp_.ballot(waits);
    if (waits) {
      const int slot = pending_ + count_bits(waiting & warp_.lanes_below());
      scratch_.pending[slot] = neighbour;
      scratch_.pending_lanes[slot] = static_cast<std::uint8_t>(lane);
    }
    pending_ += count_bits(waiting);
  }

  /// Looks again at the neighbours set aside, and returns the lanes that still wait for one.
  RIFFLE_INLINE Lanes poll() {
    const int size = pending_;
    Lanes blocked = 0;
    pending_ = 0;
    warp_.sync();
    for (int first = 0; first < size; first += 32 * items) {
      Index neighbours[items];
      Index states[items];
      int lanes[items];
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) {
        const int slot = first + 32 * item + warp_.lane();
        neighbours[item] = slot < size ? scratch_.pending[slot] : 0;
        lanes[item] = slot < size ? scratch_.pending_lanes[slot] : 0;
        states[item] = slot < size ? warp_.atomic_load(pass_.states + neighbours[item]) : largest<Index>;
      }
      warp_.sync();
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) {
        if (first + 32 * item >= size) break;
        if (states[item] >= 0) note(states[item], lanes[item]);
        if (states[item] < 0) blocked |= 1U << lanes[item];
        set_aside(states[item] < 0, neighbours[item], lanes[item]);
      }
    }
    warp_.sync();
    if (pending_ == size) warp_.pause();
    return warp_.reduce_or(blocked);
  }

  /// Calls step(lane) for each of `lanes`, lowest first. A step for any other lane must do nothing.
  template <class Step>
  static RIFFLE_INLINE void in_turn(Lanes lanes, const Step& step) {
    if (count_bits(lanes) > 16) {
      RIFFLE_UNROLL
      for (int lane = 0; lane < 31; ++lane) step(lane);
    } else {
      for (; lanes != 0; lanes &= lanes - 1) step(lowest_bit(lanes));
    }
  }

  /// Takes the open lanes through this window, each as soon as it can go.
  RIFFLE_INLINE void settle(Lanes open) {
    const Lanes parents = scratch_.taken[words][warp_.lane()] & warp_.lanes_below() & open;
    const Lanes all_parents = warp_.reduce_or(parents);
    Lanes ancestors = parents | 1U << warp_.lane();
    if (pending_ > 0) {
      in_turn(all_parents, [&](int lane) {
        const Lanes theirs = warp_.shuffle(ancestors, lane);
        if ((parents >> lane & 1) != 0) ancestors |= theirs;
      });
    }
    while (open != 0) {
      const Lanes blocked = pending_ > 0 ? poll() : 0;
      const Lanes ready = warp_.ballot((ancestors & blocked) == 0) & open;
      choose(ready, parents, all_parents);
      open &= ~ready;
    }
  }

  /// Word by word, each ready lane takes its lowest free color and tells the lanes that depend on it.
  RIFFLE_INLINE void choose(Lanes ready, Lanes parents, Lanes all_parents) {
    for (int word = 0; word < words && ready != 0; ++word) {
      std::uint32_t taken = scratch_.taken[word][warp_.lane()];
      const Lanes takers = warp_.ballot(~taken != 0) & ready;
      const Lanes heard = parents & takers;
      in_turn(all_parents & takers, [&](int lane) {
        const std::uint32_t lowest_free = warp_.shuffle(~taken & (taken + 1), lane);
        if ((heard >> lane & 1) != 0) taken |= lowest_free;
      });
      scratch_.taken[word][warp_.lane()] = taken;
      if (holds(ready) && ~taken != 0) {
        color_ = base_ + 32 * word + lowest_bit(~taken);
        warp_.atomic_store(pass_.states + vertex_, color_);
      }
      ready &= warp_.ballot(~taken == 0);
    }
  }

  Warp warp_;
  const FirstFitPass<Graph>& pass_;
  Scratch& scratch_;
  Index first_;
  Index vertex_ = 0;
  Index color_ = -1;
  Index base_ = 0;
  int pending_ = 0;
};

}  // namespace riffle::detail
