// First fit for one vertex with many neighbours, by a whole team. It reads them all before it waits for
// any, so that little is left to do when the last color arrives.
#pragma once

#include "color/pass.hpp"

namespace riffle::detail {

/// The colors that a hub tells apart in one reading of its neighbours.
inline constexpr int hub_colors = 1 << 14;

template <class Team, class Graph, class Tuning>
class HubFirstFit {
  using Offset = typename Graph::Offset;
  using Index = typename Graph::Index;
  static constexpr int items = Tuning::hub_items;
  static constexpr int window = hub_colors;
  static constexpr int words = window / 32;
  static constexpr int most_pending = Team::warps * Tuning::pending * 3 / 2;
  /// Through nets, a neighbour is met many times. Those at this many positions back are set aside once.
  static constexpr int recent = Graph::has_nets ? Tuning::recent_positions : 32;

 public:
  struct Scratch {
    std::uint32_t taken[words];
    std::uint32_t met[recent / 32];
    Index pending[most_pending];
    int pending_count;
    WalkScratch<Offset> walks[Team::warps];
  };

  RIFFLE_INLINE HubFirstFit(const Team& team, const FirstFitPass<Graph>& pass, Scratch& scratch,
                            Index position)
      : team_(team), pass_(pass), scratch_(scratch), position_(position), vertex_(pass.order(position)) {}

  RIFFLE_INLINE void color() {
    if (!pass_.needs_color(vertex_)) return;
    for (;; base_ += window) {
      for (int word = team_.lane(); word < words; word += Team::lanes) scratch_.taken[word] = 0;
      for (int word = team_.lane(); word < recent / 32; word += Team::lanes) scratch_.met[word] = 0;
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
      read_nets();
    } else if (pass_.has_few_earlier(vertex_, position_)) {
      for (Index position = team_.lane(); position < position_; position += Team::lanes) {
        const Index earlier = pass_.order(position);
        if (has_entry(graph.rows, vertex_, earlier)) note(earlier, uncolored_state(position));
      }
    } else {
      read_row();
    }
  }

  RIFFLE_INLINE void read_row() {
    const auto& rows = pass_.graph.rows;
    const Count end = rows.row_end(vertex_);
    for (Count first = Count{rows.row_begin(vertex_)} + team_.lane(); first < end;
         first += items * Team::lanes) {
      WalkItem<Offset> entries[items];
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) {
        const Count entry = first + item * Team::lanes;
        entries[item] = {static_cast<Offset>(entry), 0, entry < end};
      }
      read_entries(rows, entries);
    }
  }

  /// The warps take the nets in turn, so that all of them have work when there are few.
  RIFFLE_INLINE void read_nets() {
    const Graph& graph = pass_.graph;
    const auto warp = team_.warp();
    const Count end = graph.rows.row_end(vertex_);
    for (Count first = Count{graph.rows.row_begin(vertex_)} + team_.warp_index(); first < end;
         first += Team::lanes) {
      const Count entry = first + warp.lane() * Team::warps;
      const auto members =
          row_range(graph.members, entry < end ? graph.rows.column(entry) : 0, entry < end, 0);
      walk_ranges<items, 0>(warp, scratch_.walks[team_.warp_index()], members,
                            [&](const auto& entries) { read_entries(graph.members, entries); });
    }
  }

  RIFFLE_INLINE void read_entries(const PatternRef<Offset, Index>& pattern,
                                  const WalkItem<Offset> (&entries)[items]) {
    Index neighbours[items];
    Index states[items];
    pass_.look_up(team_, pattern, entries, neighbours, states);
    RIFFLE_UNROLL
    for (int item = 0; item < items; ++item) note(neighbours[item], states[item]);
  }

  RIFFLE_INLINE void note(Index neighbour, Index state) {
    if (state >= uncolored_state(position_)) return mark(state);
    if (const Index back = uncolored_state(position_) - state; Graph::has_nets && back < recent) {
      const std::uint32_t bit = 1U << back % 32;
      if ((team_.scratch_or(&scratch_.met[back / 32], bit) & bit) != 0) return;
    }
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
