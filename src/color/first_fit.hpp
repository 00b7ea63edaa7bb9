// Runs a first-fit pass in one launch. Tiles take positions in order, so a tile waits only for tiles
// that have already started. A tile is a hub, or a stretch of positions between hubs.
#pragma once

#include <algorithm>

#include "color/batch.hpp"
#include "color/color_sets.hpp"
#include "color/hub.hpp"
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

  [[nodiscard]] RIFFLE_INLINE bool is_hub(Index position) const {
    return pass.graph.reach(pass.order(position)) >= hub_reach;
  }
  [[nodiscard]] RIFFLE_INLINE bool starts_tile(Index position) const {
    return (position & (span - 1)) == 0 || is_hub(position) || is_hub(position - 1);
  }
  [[nodiscard]] RIFFLE_INLINE Positions positions(Count tile) const {
    if (starts != nullptr) return {starts[tile], static_cast<int>(starts[tile + 1] - starts[tile])};
    const auto begin = static_cast<Index>(tile * span);
    return {begin, static_cast<int>(smaller<Index>(size - begin, span))};
  }
};

template <class Device, class Graph, bool OneLane = TeamOf<Device, 32>::lanes == 1>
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

/// Unless the pass continues another, the color count starts from zero. Does not allocate or wait.
template <class Device, class Graph>
void run_pass(const Device& device, const FirstFitTiles<Graph>& tiles, Count tile_count) {
  using Mark = MarkPositions<Device, typename Graph::Index>;
  const FirstFitPass<Graph>& pass = tiles.pass;
  launch(device, "riffle::color::mark_positions", divide_up<Count>(tiles.size, Mark::tile_size),
         Mark{pass.order, tiles.size, pass.states, pass.color_count, pass.continues});
  launch(device, "riffle::color::first_fit", tile_count, FirstFit<Device, Graph>{tiles});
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

template <class Device, class Graph>
void first_fit_by_tiles(const Device& device, const FirstFitPass<Graph>& pass) {
  using Index = typename Graph::Index;
  FirstFitTiles<Graph> tiles = even_tiles(device, pass);
  if (pass.graph.longest_reach() < tiles.hub_reach) {
    return run_pass(device, tiles, divide_up<Count>(tiles.size, tiles.span));
  }
  const Selection<Index> starts = select<Index>(
      device, "riffle::color::cut_at_hubs", tiles.size,
      RIFFLE_LAMBDA(Count position) { return tiles.starts_tile(static_cast<Index>(position)); });
  tiles.starts = starts.items.data();
  run_pass(device, tiles, starts.size);
}

/// Colors the vertices in this order, and returns the number of colors. If `given_count` is positive,
/// vertices that have one of that many colors keep it, and the rest must have `no_color`. Takes its
/// workspace before it writes a color. Waits.
template <class Device, class Graph, class Index>
Count first_fit(const Device& device, const Graph& graph, const VertexOrder<Index>& order, Index* colors,
                Index given_count = 0) {
  const Buffer<Index> count(device, 1);
  if (given_count > 0) device.write_bytes(count.data(), &given_count, sizeof(Index));
  const FirstFitPass<Graph> pass{graph, order, colors, count.data(), given_count > 0};
  if constexpr (Graph::has_nets) {
    if (sets_are_quicker(device, graph)) {
      first_fit_by_sets(device, pass);
      return read_back(device, count.data());
    }
  }
  first_fit_by_tiles(device, pass);
  return read_back(device, count.data());
}

/// First fit by descending degree.
template <class Device, class Graph, class Index>
Count largest_first(const Device& device, const Graph& graph, const VertexOrder<Index>& ties, Index* colors) {
  return first_fit(device, graph, largest_degree_first(device, graph, ties).order(), colors);
}

}  // namespace riffle::detail
