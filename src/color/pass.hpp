// One first-fit pass: in a fixed order, each vertex takes the lowest color that no earlier neighbour
// has. That has one answer whatever the schedule, so each backend schedules it in its own way.
//
// A vertex has one word of state: its color, or until then its position in the order, made negative.
// One load thus tells whether a neighbour has a color, must be waited for, or comes later.
#pragma once

#include "color/graphs.hpp"
#include "color/orders.hpp"
#include "team/walk_ranges.hpp"

namespace riffle::detail {

/// The state of a vertex that has no color and no position, which no vertex waits for.
inline constexpr int no_color = -1;

template <class Index>
RIFFLE_INLINE Index uncolored_state(Index position) {
  return position - largest<Index> - 1;
}

template <class Graph>
struct FirstFitPass {
  using Index = typename Graph::Index;

  Graph graph;
  VertexOrder<Index> order;
  Index* states;
  Index* color_count;
  bool continues;  ///< Some vertices were colored beforehand, and keep their colors.

  [[nodiscard]] RIFFLE_INLINE bool needs_color(Index vertex) const {
    return !continues || states[vertex] < 0;
  }

  /// Whether it is quicker to search a vertex's row for each earlier vertex than to read it.
  [[nodiscard]] RIFFLE_INLINE bool has_few_earlier(Index vertex, Index position) const {
    constexpr int search_cost = 64;
    return !Graph::has_nets && !continues && graph.rows.facts.canonical &&
           position < graph.reach(vertex) / search_cost;
  }

  /// Loads the vertices at these entries, then their states. A stale state from a GPU's cache only makes
  /// the caller poll a neighbour that is already done. But hubs meet the same few hubs again and again,
  /// whose stale states would stay in the cache, so whole teams read past it.
  template <class Team, class Offset, int Items>
  RIFFLE_INLINE void look_up(const Team& team, const PatternRef<Offset, Index>& pattern,
                             const WalkItem<Offset> (&entries)[Items], Index (&neighbours)[Items],
                             Index (&found)[Items]) const {
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      const WalkItem<Offset>& entry = entries[item];
      neighbours[item] =
          entry.valid ? team.load(pattern.columns + entry.position) - pattern.base : largest<Index>;
    }
    RIFFLE_UNROLL
    for (int item = 0; item < Items; ++item) {
      const bool is_vertex = neighbours[item] < graph.size();
      const Index* state = states + (is_vertex ? neighbours[item] : 0);
      found[item] = !is_vertex ? no_color : Team::warps > 1 ? team.load_fresh(state) : *state;
    }
  }

  template <class Team>
  RIFFLE_INLINE void count_color(const Team& team, Index color) const {
    // Most warps need only the cached count, which spares one address a load from each of them.
    if (Team::lanes > 1 && color < *color_count) return;
    if (color >= team.atomic_load(color_count)) team.atomic_max(color_count, color + 1);
  }
};

/// A row's entries, or none if it is not wanted.
template <class Offset, class Index>
RIFFLE_INLINE TaggedRange<Offset> row_range(const PatternRef<Offset, Index>& pattern, Count row, bool wanted,
                                            int tag) {
  if (!wanted) return {0, 0, tag};
  return {pattern.row_begin(row), pattern.row_length(row), tag};
}

/// Where a color falls in a window that starts at `base`. Other colors and uncolored states fall far out.
template <class Index>
RIFFLE_INLINE auto place_in_window(Index state, Index base) {
  using Word = std::make_unsigned_t<Index>;
  return state < 0 ? ~Word{0} : static_cast<Word>(state) - static_cast<Word>(base);
}

}  // namespace riffle::detail
