// The `fast` method: one pass in the shuffled order. At distance 1, long rows go first, roughly by length.
#pragma once

#include "color/first_fit.hpp"

namespace riffle::detail {

inline constexpr Count least_leading_length = 64;

/// Rows of this length lead. They are the hardest to color, and cost least when few colors exist. Where
/// all rows are about equally long, their own order is worth more.
template <class Graph>
Count leading_length_of(const Graph& graph) {
  return std::clamp<Count>(5 * graph.total_reach() / 4 / graph.size(), least_leading_length, 256);
}

/// Four classes for each doubling of a length, which must be at least 4.
RIFFLE_INLINE int length_class(Count length) {
  const int shift = highest_bit(static_cast<std::uint64_t>(length)) - 2;
  return 4 * shift + static_cast<int>(length >> shift);
}

/// The leading vertices by descending class, and shuffled inside a class. Waits.
template <class Device, class Offset, class Index>
Buffer<Index> leading_vertices(const Device& device, const Adjacency<Offset, Index>& graph,
                               std::uint64_t seed) {
  const Count leading_length = leading_length_of(graph);
  if (graph.longest_reach() < leading_length) return {};
  const Selection<Index> found = select<Index>(
      device, "riffle::color::find_long_rows", graph.size(),
      RIFFLE_LAMBDA(Count vertex) { return graph.reach(static_cast<Index>(vertex)) >= leading_length; });
  if (found.size == 0) return {};
  const Index* vertices = found.items.data();
  const Shuffle<Index> shuffle(found.size, seed);
  const int top = length_class(graph.longest_reach());
  return group_vertices<Offset, Index>(
             device, found.size, RIFFLE_LAMBDA(Index position) { return vertices[shuffle(position)]; },
             top - length_class(leading_length) + 1,
             RIFFLE_LAMBDA(Index vertex) { return top - length_class(graph.reach(vertex)); })
      .vertices;
}

/// Returns the number of colors. Takes its workspace before it writes a color. Waits.
template <class Device, class Offset, class Index>
Count color_fast(const Device& device, const Adjacency<Offset, Index>& graph, std::uint64_t seed,
                 Index* colors) {
  using Graph = Adjacency<Offset, Index>;
  const Buffer<Index> count(device, 1);
  const Buffer<Index> leading = leading_vertices(device, graph, seed);
  if (leading.size() > 0) {
    device.set_bytes(colors, static_cast<unsigned char>(no_color), graph.size() * sizeof(Index));
    const FirstFitPass<Graph> pass{graph, VertexOrder<Index>(leading.data()), colors, count.data(), false};
    const int span = FirstFit<Device, Graph>::leading_span_for(device, leading.size());
    run_pass(device, FirstFitTiles<Graph>{pass, static_cast<Index>(leading.size()), span, 0});
  }
  run_pass(device,
           even_tiles(device, FirstFitPass<Graph>{
                                  graph, {graph.size(), seed}, colors, count.data(), leading.size() > 0}));
  return read_back(device, count.data());
}

template <class Device, class Offset, class Index>
Count color_fast(const Device& device, const Nets<Offset, Index>& graph, std::uint64_t seed, Index* colors) {
  return first_fit(device, graph, VertexOrder<Index>(graph.size(), seed), colors);
}

}  // namespace riffle::detail
