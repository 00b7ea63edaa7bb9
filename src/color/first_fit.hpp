// Runs a first-fit pass in one launch. Tiles take positions in order, so a tile waits only for tiles
// that have already started. A tile is a hub, or a stretch of positions between hubs.
#pragma once

#include <algorithm>
#include <utility>

#include "color/batch.hpp"
#include "color/color_sets.hpp"
#include "color/hub.hpp"
#include "color/net_masks.hpp"
#include "color/one_lane.hpp"
#include "primitives/select.hpp"
#include "tuning/color.hpp"

namespace riffle::detail {

template <class Graph>
struct FirstFitTiles {
  using Index = typename Graph::Index;

  struct Positions {
    Index begin;
    int length;
  };

  FirstFitPass<Graph> pass;
  Index size;  ///< The number of positions.
  int span;    ///< A power of two.
  int hub_reach;
  const Index* starts = nullptr;  ///< Null if there are no hubs, so that tiles start every `span` positions.
  Count first_tile = 0;

  [[nodiscard]] RIFFLE_INLINE bool is_hub(Index position) const {
    return pass.graph.reach(pass.order(position)) >= hub_reach;
  }
  [[nodiscard]] RIFFLE_INLINE bool starts_tile(Index position) const {
    return (position & (span - 1)) == 0 || is_hub(position) || is_hub(position - 1);
  }
  [[nodiscard]] RIFFLE_INLINE Positions positions(Count launched) const {
    const Count tile = first_tile + launched;
    if (starts != nullptr) return {starts[tile], static_cast<int>(starts[tile + 1] - starts[tile])};
    const auto begin = static_cast<Index>(tile * span);
    return {begin, static_cast<int>(smaller<Index>(size - begin, span))};
  }
};

template <class Device, class Graph, bool OneLane = has_one_lane<Device>>
struct FirstFit : FirstFitTiles<Graph> {
  using Tuning = typename Device::Tuning::Color;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Batch = BatchFirstFit<typename Team::Warp, Graph, Tuning>;
  using Hub = HubFirstFit<Team, Graph, Tuning>;
  static constexpr bool ordered_tiles = true;
  static constexpr int resident_teams = Tuning::resident_teams;
  union Scratch {
    typename Batch::Scratch batches[Team::warps];
    typename Hub::Scratch hub;
  };

  static int span_for(const Device& /*device*/, Count /*size*/, int /*block*/) { return Team::lanes; }
  static int leading_span_for(const Device& /*device*/, Count /*size*/) { return 1; }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto [begin, length] = this->positions(tile);
    const int before = 32 * team.warp_index();
    if (length == 1 && this->is_hub(begin)) {
      Hub(team, this->pass, scratch.hub, begin).color();
    } else if (before < length) {
      Batch(team.warp(), this->pass, scratch.batches[team.warp_index()], begin + before)
          .color(length - before);
    }
  }
};

template <class Device, class Graph>
struct FirstFit<Device, Graph, true> : FirstFitTiles<Graph> {
  using Tuning = typename Device::Tuning::Color;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Lane = OneLaneFirstFit<Team, Graph, Tuning>;
  using Scratch = typename Lane::Scratch;
  static constexpr bool ordered_tiles = true;
  static constexpr bool vectorised = true;

  static int span_for(const Device& device, Count size, int block) {
    const Count share = size / device.workers() / Tuning::tiles_per_worker;
    return 1 << highest_bit(
               static_cast<unsigned>(smaller<Count>(larger<Count>(share, block), Tuning::longest_tile)));
  }

  /// Long rows share a tile if they are many, since all threads take their tiles from one counter.
  static int leading_span_for(const Device& device, Count size) {
    const Count share = size / device.workers() / Tuning::leading_tiles_per_worker;
    return 1 << highest_bit(static_cast<unsigned>(std::clamp<Count>(share, 1, Tuning::longest_leading_tile)));
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto [begin, length] = this->positions(tile);
    Lane::color(team, this->pass, scratch, begin, length);
  }
};

/// Gives each uncolored vertex in the order its position.
template <class Device, class Index>
struct MarkPositions {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr int tile_size = ForEach<Device, int>::tile_size;

  VertexOrder<Index> order;
  Count size;
  Index* states;
  Index* color_count;
  bool continues;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    if (tile == 0 && team.lane() == 0 && !continues) *color_count = 0;
    const int run = Team::lanes == 1 ? order.run() : 1;
    const Count end = smaller(size, (tile + 1) * tile_size);
    for (Count first = tile * tile_size + team.lane(); first < end; first += Count{run} * Team::lanes) {
      const auto position = static_cast<Index>(first);
      Index* state = states + order(position);
      const auto length = static_cast<int>(smaller<Count>(run, end - first));
      for (int step = 0; step < length; ++step) {
        state[step] = continues && state[step] >= 0 ? state[step] : uncolored_state<Index>(position + step);
      }
    }
  }
};

/// Starts a pass over `size` positions. Unless it continues another, the color count starts from zero.
template <class Device, class Graph>
void mark_positions(const Device& device, const FirstFitPass<Graph>& pass, Count size) {
  using Mark = MarkPositions<Device, typename Graph::Index>;
  launch(device, "riffle::color::mark_positions", divide_up<Count>(size, Mark::tile_size),
         Mark{pass.order, size, pass.states, pass.color_count, pass.continues});
}

/// The tiles before `begin` must have run. Does not allocate or wait.
template <class Device, class Graph>
void run_tiles(const Device& device, FirstFitTiles<Graph> tiles, Count begin, Count end) {
  tiles.first_tile = begin;
  launch(device, "riffle::color::first_fit", end - begin, FirstFit<Device, Graph>{tiles});
}

/// A whole pass with tiles of equal length.
template <class Device, class Graph>
void run_pass(const Device& device, const FirstFitTiles<Graph>& tiles) {
  mark_positions(device, tiles.pass, tiles.size);
  run_tiles(device, tiles, 0, divide_up<Count>(tiles.size, tiles.span));
}

/// In a skewed graph, even modest rows are hubs: they meet each other so often that a batch of them
/// could not set aside all that it waits for.
template <class Device, class Graph>
int hub_reach_of(const Graph& graph) {
  using Tuning = typename Device::Tuning::Color;
  if (Graph::has_nets) return Tuning::hub_reach_through_nets;
  const Count twice_mean = 2 * graph.total_reach() / graph.size();
  return static_cast<int>(std::clamp<Count>(twice_mean, Tuning::least_hub_reach, Tuning::hub_reach));
}

/// Tiles of equal length, for a pass that has no hub to color.
template <class Device, class Graph>
FirstFitTiles<Graph> even_tiles(const Device& device, const FirstFitPass<Graph>& pass) {
  return {pass, pass.graph.size(),
          FirstFit<Device, Graph>::span_for(device, pass.graph.size(), pass.order.block()),
          hub_reach_of<Device>(pass.graph)};
}

struct PassLimits {
  /// If positive, vertices that have one of this many colors, at most 64, keep it. The rest must have
  /// `no_color`.
  Count given_count = 0;
  /// If positive, the pass may stop, with vertices uncolored, once it has used this many colors.
  Count useless_count = 0;
};

/// An order that does not pay mostly shows it early, so such a pass goes in stages that grow quickly.
template <class Device, class Graph>
void first_fit_by_tiles(const Device& device, const FirstFitPass<Graph>& pass, Count useless_count) {
  using Index = typename Graph::Index;
  constexpr int stage_growth = 8;
  FirstFitTiles<Graph> tiles = even_tiles(device, pass);
  Selection<Index> starts{{}, divide_up<Count>(tiles.size, tiles.span)};
  if (pass.graph.longest_reach() >= tiles.hub_reach) {
    starts = select<Index>(
        device, "riffle::color::cut_at_hubs", tiles.size,
        RIFFLE_LAMBDA(Count position) { return tiles.starts_tile(static_cast<Index>(position)); });
    tiles.starts = starts.items.data();
  }
  mark_positions(device, pass, tiles.size);
  Count begin = 0;
  for (Count end = Count{device.workers()}; useless_count > 0 && 2 * end < starts.size; end *= stage_growth) {
    run_tiles(device, tiles, std::exchange(begin, end), end);
    if (read_back(device, pass.color_count) >= useless_count) return;
  }
  run_tiles(device, tiles, begin, starts.size);
}

/// Takes whichever of the three ways costs least. They all give the same colors.
template <class Device, class Graph>
void first_fit_through_nets(const Device& device, FirstFitPass<Graph> pass, Count useless_count) {
  Count by_tiles = pass.graph.total_reach() / device.workers();
  if constexpr (!has_one_lane<Device>) {
    // A hub reads its nets again for each window of colors, and a net's members all differ.
    const Count longest_net = smaller(pass.graph.members.facts.longest_row, pass.graph.longest_reach());
    by_tiles *= longest_net / hub_colors + 1;
  }
  const Count by_sets = cost_of_sets<Device>(pass.graph);
  if constexpr (has_one_lane<Device>) {
    if (const Count budget = smaller(by_tiles, by_sets); cost_of_masks<Device>(pass.graph) < budget) {
      if (first_fit_by_masks(device, pass, budget)) return;
      pass.continues = true;
    }
  }
  by_sets < by_tiles ? first_fit_by_sets(device, pass) : first_fit_by_tiles(device, pass, useless_count);
}

/// Colors the vertices in this order, and returns the number of colors. Waits.
template <class Device, class Graph, class Index>
Count first_fit(const Device& device, const Graph& graph, const VertexOrder<Index>& order, Index* colors,
                const PassLimits& limits = {}) {
  const Buffer<Index> count(device, 1);
  const auto given_count = static_cast<Index>(limits.given_count);
  if (given_count > 0) device.write_bytes(count.data(), &given_count, sizeof(Index));
  const FirstFitPass<Graph> pass{graph, order, colors, count.data(), given_count > 0};
  if constexpr (Graph::has_nets) {
    first_fit_through_nets(device, pass, limits.useless_count);
  } else {
    first_fit_by_tiles(device, pass, limits.useless_count);
  }
  return read_back(device, count.data());
}

/// First fit by descending degree.
template <class Device, class Graph, class Index>
Count largest_first(const Device& device, const Graph& graph, const VertexOrder<Index>& ties, Index* colors,
                    const PassLimits& limits = {}) {
  return first_fit(device, graph, largest_degree_first(device, graph, ties).order(), colors, limits);
}

}  // namespace riffle::detail
