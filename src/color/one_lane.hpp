// First fit for a tile of vertices by one thread. A vertex that meets an earlier neighbour with no color
// is put off to the end of the tile, and only then waits.
#pragma once

#include <cstring>

#include "color/color_masks.hpp"

namespace riffle::detail {

template <class Team, class Graph, class Tuning>
class OneLaneFirstFit {
  using Offset = typename Graph::Offset;
  using Index = typename Graph::Index;
  using Word = std::make_unsigned_t<Index>;
  static constexpr int group = Tuning::prefetch_group;
  static constexpr int window = 1 << 14;
  static constexpr int most_pending = 256;
  // Why a try gave no color.
  static constexpr Index blocked = -1;
  static constexpr Index too_high = -2;
  static constexpr Index already_colored = -3;

 public:
  struct Scratch {
    Index vertices[Tuning::longest_tile];
    int put_off[Tuning::longest_tile];
    Index pending[most_pending];
    std::uint8_t taken[window + 1];
  };

  static RIFFLE_INLINE void color(const Team& team, const FirstFitPass<Graph>& pass, Scratch& scratch,
                                  Index first, int size) {
    list_vertices(pass, scratch, first, size);
    Index highest = 0;
    const auto publish = [&](int slot, Index color) RIFFLE_INLINED {
      if (color < 0) return;
      Team::atomic_store(pass.states + scratch.vertices[slot], color);
      highest = larger(highest, color);
    };
    int put_off = 0;
    // A lone vertex may be a hub, which is better read once, so it waits from the start.
    if (size == 1 && pass.needs_color(scratch.vertices[0])) scratch.put_off[put_off++] = 0;
    // The last color is held back for one vertex, whose loads then need not wait for it.
    Index held = no_color;
    for (int begin = -2 * Tuning::prefetch_distance; begin < size && size > 1; begin += group) {
      prefetch_ahead(pass, scratch, begin, size);
      const int end = smaller(begin + group, size);
      for (int slot = larger(begin, 0); slot < end; ++slot) {
        const Index vertex = scratch.vertices[slot];
        Index color =
            pass.needs_color(vertex) ? try_low_colors(pass, vertex, first + slot, held) : already_colored;
        publish(slot - 1, held);
        if (color < 0) [[unlikely]] {
          if (color == too_high) color = try_any_color(pass, scratch, vertex, first + slot);
          if (color == blocked) scratch.put_off[put_off++] = slot;
        }
        held = color;
      }
    }
    publish(size - 1, held);
    for (int turn = 0; turn < put_off; ++turn) {
      const int slot = scratch.put_off[turn];
      publish(slot, wait_for_color(pass, scratch, scratch.vertices[slot], first + slot));
    }
    pass.count_color(team, highest);
  }

 private:
  static RIFFLE_INLINE void list_vertices(const FirstFitPass<Graph>& pass, Scratch& scratch, Index first,
                                          int size) {
    for (int slot = 0; slot < size;) {
      const Index vertex = pass.order(first + slot);
      const int run =
          smaller(size - slot, pass.order.run() - static_cast<int>(vertex & (pass.order.run() - 1)));
      for (int step = 0; step < run; ++step) scratch.vertices[slot + step] = vertex + step;
      for (int step = 0; step <= run; step += 8) Team::prefetch(pass.graph.rows.offsets + vertex + step);
      slot += run;
    }
  }

  /// Asks for the rows of a group far ahead, and for the neighbours of a nearer one. In a mesh,
  /// consecutive vertices have their neighbours in the same cache lines, so its first and last are enough.
  static RIFFLE_INLINE void prefetch_ahead(const FirstFitPass<Graph>& pass, const Scratch& scratch, int begin,
                                           int size) {
    const auto& rows = pass.graph.rows;
    const int far = begin + 2 * Tuning::prefetch_distance;
    for (int slot = far; slot < smaller(far + group, size); ++slot) {
      Team::prefetch(rows.columns + rows.row_begin(scratch.vertices[slot]));
    }
    const int near = begin + Tuning::prefetch_distance;
    if (Graph::has_nets || near < 0 || near >= size) return;
    for (const int slot : {near, smaller(near + group, size) - 1}) {
      for_each_neighbour(pass, scratch.vertices[slot],
                         [&](Count neighbour) RIFFLE_INLINED { Team::prefetch(pass.states + neighbour); });
    }
  }

  template <class Visit>
  static RIFFLE_INLINE void for_each_column(const PatternRef<Offset, Index>& pattern, Count row,
                                            const Visit& visit) {
    const Count base = pattern.base;
    const Index* end = pattern.columns + pattern.row_end(row);
    for (const Index* at = pattern.columns + pattern.row_begin(row); at != end; ++at) visit(*at - base);
  }

  template <class Visit>
  static RIFFLE_INLINE void for_each_neighbour(const FirstFitPass<Graph>& pass, Index vertex,
                                               const Visit& visit) {
    const Count size = pass.graph.size();
    for_each_column(pass.graph.rows, vertex, [&](Count column) RIFFLE_INLINED {
      if constexpr (Graph::has_nets) {
        for_each_column(pass.graph.members, column, visit);
      } else if (column < size) [[likely]] {
        visit(column);
      }
    });
  }

  /// Gives `too_high` if the color is beyond the masks, or if a row is too near the end to read past it.
  template <int Words>
  static RIFFLE_INLINE Index try_with_masks(const FirstFitPass<Graph>& pass, Index vertex, Index position,
                                            Index held) {
    ColorMasks<Team, Index, Words> masks;
    bool in_bounds = true;
    const auto add_row = [&](const PatternRef<Offset, Index>& pattern, Count row) RIFFLE_INLINED {
      if (pattern.row_end(row) > pattern.nnz - masks.width) [[unlikely]] {
        in_bounds = false;
      } else {
        masks.add_row(pass.states - pattern.base, pattern.columns + pattern.row_begin(row),
                      static_cast<Index>(pattern.row_length(row)));
      }
    };
    if constexpr (Graph::has_nets) {
      for_each_column(pass.graph.rows, vertex,
                      [&](Count net) RIFFLE_INLINED { add_row(pass.graph.members, net); });
    } else {
      add_row(pass.graph.rows, vertex);
    }
    const Index earliest = masks.earliest();
    const Index own = uncolored_state(position);
    if (earliest < (held >= 0 ? own - 1 : own)) return blocked;
    // Arithmetic, since a branch on whether the vertex before is a neighbour is often mispredicted.
    const Index color = masks.lowest_free(held | -static_cast<Index>(earliest >= own));
    return in_bounds && color != no_color ? color : too_high;
  }

  /// `held` is the unpublished color of the position before, if it is not negative.
  static RIFFLE_INLINE Index try_low_colors(const FirstFitPass<Graph>& pass, Index vertex, Index position,
                                            Index held) {
    const Count reach = pass.graph.reach(vertex);
    const bool has_ghosts = !Graph::has_nets && pass.graph.rows.cols > pass.graph.rows.rows;
    if (has_ghosts || reach >= Tuning::longest_masked_reach) return too_high;
    return reach < 32 ? try_with_masks<1>(pass, vertex, position, held)
                      : try_with_masks<4>(pass, vertex, position, held);
  }

  /// Clears enough of the window for any color that the vertex may need, and returns how much.
  static RIFFLE_INLINE Word clear_window(const FirstFitPass<Graph>& pass, Scratch& scratch, Index vertex) {
    const auto size = static_cast<Word>(smaller<Count>(pass.graph.reach(vertex) + 1, window));
    std::memset(scratch.taken, 0, size);
    return size;
  }

  static RIFFLE_INLINE Index lowest_free(const Scratch& scratch, Word size) {
    const auto* free = static_cast<const std::uint8_t*>(std::memchr(scratch.taken, 0, size));
    return free == nullptr ? blocked : static_cast<Index>(free - scratch.taken);
  }

  static RIFFLE_INLINE Index try_any_color(const FirstFitPass<Graph>& pass, Scratch& scratch, Index vertex,
                                           Index position) {
    const Index* states = pass.states;
    const Word size = clear_window(pass, scratch, vertex);
    Count earliest = 0;
    for_each_neighbour(pass, vertex, [&](Count neighbour) RIFFLE_INLINED {
      const Count state = Team::atomic_load(states + neighbour);
      earliest = smaller(earliest, state);
      scratch.taken[smaller<std::uint64_t>(state, size)] = 1;
    });
    return earliest < uncolored_state(position) ? blocked : lowest_free(scratch, size);
  }

  static Index wait_for(const Index* state) {
    for (int spins = 0;; spins = smaller(spins + 1, Tuning::spins)) {
      if (const Index color = Team::atomic_load(state); color >= 0) return color;
      if (spins == Tuning::spins) Team::pause();
    }
  }

  /// Reads all neighbours before it waits for any, so that little is left when the last color arrives.
  static RIFFLE_INLINE Index wait_for_color(const FirstFitPass<Graph>& pass, Scratch& scratch, Index vertex,
                                            Index position) {
    const Index* states = pass.states;
    for (Index base = 0;; base += window) {
      const Word size = clear_window(pass, scratch, vertex);
      const auto mark = [&](Index state) { scratch.taken[smaller(place_in_window(state, base), size)] = 1; };
      int pending = 0;
      const auto note = [&](Count neighbour) RIFFLE_INLINED {
        const Index state = Team::atomic_load(states + neighbour);
        if (state >= uncolored_state(position)) [[likely]] {
          mark(state);
        } else if (pending < most_pending) {
          scratch.pending[pending++] = static_cast<Index>(neighbour);
        } else {
          mark(wait_for(states + neighbour));
        }
      };
      if (pass.has_few_earlier(vertex, position)) {
        for (Index earlier = 0; earlier < position; ++earlier) {
          if (has_entry(pass.graph.rows, vertex, pass.order(earlier))) note(pass.order(earlier));
        }
      } else {
        for_each_neighbour(pass, vertex, note);
      }
      for (int slot = 0; slot < pending; ++slot) mark(wait_for(states + scratch.pending[slot]));
      if (const Index color = lowest_free(scratch, size); color != blocked) return base + color;
    }
  }
};

}  // namespace riffle::detail
