// The `greedy` method: first fit by descending degree. At distance 1 it is driven by counters, after the
// hubs, which lead the order and get a whole team each.
#pragma once

#include "color/counters.hpp"
#include "color/first_fit.hpp"

namespace riffle::detail {

/// Returns the number of colors. Waits.
template <class Device, class Offset, class Index>
Count color_greedy(const Device& device, const Adjacency<Offset, Index>& graph, std::uint64_t seed,
                   Index* colors) {
  using Graph = Adjacency<Offset, Index>;
  const Index size = graph.size();
  const auto by_degree = largest_degree_first(device, graph, VertexOrder<Index>(size, seed));
  const Count hub_degrees = highest_degree(graph) + 1 - counted_degree;
  const Count hubs = hub_degrees > 0 ? read_back(device, by_degree.offsets.data() + hub_degrees) : 0;

  const Buffer<Index> count(device, 1);
  const Buffer<int> counters(device, size);
  const Buffer<Index> queue(device, size - hubs);
  const auto counts = zeroed<QueueCounts>(device, 1);
  device.set_bytes(queue.data(), 0xff, queue.size() * sizeof(Index));
  const FirstFitPass<Graph> pass{graph, by_degree.order(), colors, count.data(), false};
  mark_positions(device, pass, size);
  run_tiles(device, FirstFitTiles<Graph>{pass, size, 1, 0}, 0, hubs);
  run_counters(device, CountedPass<Graph>{pass, counters.data(), queue.data(), counts.data(), queue.size()});
  // A counter never reaches zero if it counted a one-sided edge that the caller declared not to exist.
  if (read_back(device, &counts.data()->colored) < queue.size()) {
    return first_fit(device, graph, by_degree.order(), colors);
  }
  return read_back(device, count.data());
}

/// Through nets, a counter would be lowered once for each path to its vertex.
template <class Device, class Offset, class Index>
Count color_greedy(const Device& device, const Nets<Offset, Index>& graph, std::uint64_t seed,
                   Index* colors) {
  return largest_first(device, graph, VertexOrder<Index>(graph.size(), seed), colors);
}

}  // namespace riffle::detail
