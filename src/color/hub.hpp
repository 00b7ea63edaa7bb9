// First fit for one vertex with many neighbours, by a whole team. It reads them all before it waits for
// any, so that little is left to do when the last color arrives.
#pragma once

#include "color/pass.hpp"
#include "team/scan.hpp"

namespace riffle::detail {

template <class Team, class Graph, class Tuning>
class HubFirstFit {
  using Offset = typename Graph::Offset;
  using Index = typename Graph::Index;
  static constexpr int items = Tuning::hub_items;
  static constexpr int words = 512;
  static constexpr int window = 32 * words;
  static constexpr int most_pending = Team::warps * Tuning::pending * 3 / 2;

 public:
  struct Scratch {
    std::uint32_t taken[words];
    Index pending[most_pending];
    int pending_count;
  };

  RIFFLE_INLINE HubFirstFit(const Team& team, const FirstFitPass<Graph>& pass, Scratch& scratch,
                            Index position)
      : team_(team), pass_(pass), scratch_(scratch), position_(position), vertex_(pass.order(position)) {}

  RIFFLE_INLINE void color() {
    if (!pass_.needs_color(vertex_)) return;
    for (;; base_ += window) {
      for (int word = team_.lane(); word < words; word += Team::lanes) scratch_.taken[word] = 0;
      if (team_.lane() == 0) scratch_.pending_count = 0;
      team_.sync();
      read_neighbours();
      team_.sync();
      const int pending = smaller(scratch_.pending_count, most_pending);
      for (int slot = team_.lane(); slot < pending; slot += Team::lanes) wait_for(scratch_.pending[slot]);
      team_.sync();
      if (choose()) return;
      team_.sync();
    }
  }

 private:
  RIFFLE_INLINE void read_neighbours() {
    const Graph& graph = pass_.graph;
    if constexpr (Graph::has_nets) {
      const Offset end = graph.rows.row_end(vertex_);
      for (Count entry = Count{graph.rows.row_begin(vertex_)} + team_.warp_index(); entry < end;
           entry += Team::warps) {
        read_row(team_.warp(), graph.members, graph.rows.column(entry));
      }
    } else if (pass_.has_few_earlier(vertex_, position_)) {
      for (Index position = team_.lane(); position < position_; position += Team::lanes) {
        const Index earlier = pass_.order(position);
        if (has_entry(graph.rows, vertex_, earlier)) note(earlier, uncolored_state(position));
      }
    } else {
      read_row(team_, graph.rows, vertex_);
    }
  }

  template <class Group>
  RIFFLE_INLINE void read_row(const Group& group, const PatternRef<Offset, Index>& pattern, Index row) {
    const Index* columns = pattern.columns + pattern.row_begin(row) + group.lane();
    for (Offset left = pattern.row_length(row) - group.lane(); left > 0;
         left -= items * Group::lanes, columns += items * Group::lanes) {
      Index neighbours[items];
      Index states[items];
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) {
        const int step = item * Group::lanes;
        neighbours[item] = step < left ? group.load(columns + step) - pattern.base : largest<Index>;
      }
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) {
        states[item] = neighbours[item] < pass_.graph.size()
                           ? group.load_fresh(pass_.states + neighbours[item])
                           : no_color;
      }
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) note(neighbours[item], states[item]);
    }
  }

  RIFFLE_INLINE void note(Index neighbour, Index state) {
    if (state >= uncolored_state(position_)) return mark(state);
    const int slot = team_.scratch_add(&scratch_.pending_count, 1);
    if (slot < most_pending) {
      scratch_.pending[slot] = neighbour;
    } else {
      // Keeps the count from overflowing, however many neighbours there are.
      team_.scratch_add(&scratch_.pending_count, -1);
      wait_for(neighbour);
    }
  }

  RIFFLE_INLINE void mark(Index state) {
    const auto place = place_in_window(state, base_);
    if (place < window) team_.scratch_or(&scratch_.taken[place / 32], 1U << place % 32);
  }

  RIFFLE_INLINE void wait_for(Index neighbour) {
    Index state = 0;
    while ((state = team_.atomic_load(pass_.states + neighbour)) < 0) team_.pause();
    mark(state);
  }

  /// Publishes the lowest free color, if this window has one. Every warp finds the same answer.
  RIFFLE_INLINE bool choose() {
    const auto warp = team_.warp();
    for (int word = warp.lane(); word < words; word += 32) {
      const std::uint32_t free = ~scratch_.taken[word];
      const std::uint32_t with_room = warp.ballot(free != 0);
      if (with_room == 0) continue;
      if (team_.lane() == lowest_bit(with_room)) {
        const Index color = base_ + 32 * word + lowest_bit(free);
        team_.atomic_store(pass_.states + vertex_, color);
        pass_.count_color(team_, color);
      }
      return true;
    }
    return false;
  }

  Team team_;
  const FirstFitPass<Graph>& pass_;
  Scratch& scratch_;
  Index position_;
  Index vertex_;
  Index base_ = 0;
};

}  // namespace riffle::detail
