// Colors a bipartite graph with two colors, by union-find with parities. A vertex always links to a
// lower one, so each component's root is its lowest vertex, and takes color 0, whatever the schedule.
#pragma once

#include "color/graphs.hpp"
#include "primitives/for_each.hpp"
#include "primitives/for_each_entry.hpp"
#include "primitives/tally.hpp"

namespace riffle::detail {

template <class Memory, class Index>
struct ParityForest {
  /// Twice an ancestor, plus one if its color differs. A root links to itself.
  using Link = std::make_unsigned_t<Index>;

  Link* links;

  /// The link from a vertex to its root. Halves the path on the way.
  [[nodiscard]] RIFFLE_INLINE Link to_root(Link vertex) const {
    for (Link parity = 0;;) {
      const Link up = Memory::atomic_load(links + vertex);
      const Link twice_up = Memory::atomic_load(links + up / 2) ^ (up % 2);
      if (twice_up == up) return up ^ parity;
      Memory::atomic_store(links + vertex, twice_up);
      parity ^= twice_up % 2;
      vertex = twice_up / 2;
    }
  }

  /// Records that two vertices differ. Returns false if they are already known to be alike.
  [[nodiscard]] RIFFLE_INLINE bool separate(Index a, Index b) const {
    for (;;) {
      const Link from_a = to_root(a);
      const Link from_b = to_root(b);
      if (from_a / 2 == from_b / 2) return from_a != from_b;
      const Link high = larger(from_a, from_b);
      const Link root = high / 2;
      const Link joined = smaller(from_a, from_b) ^ (high % 2) ^ 1;
      if (Memory::atomic_cas(links + root, 2 * root, joined) == 2 * root) return true;
    }
  }
};

/// Returns the number of colors, or 0 with `colors` untouched if the graph has an odd cycle. Waits.
template <class Device, class Offset, class Index>
Count try_two_colors(const Device& device, const Adjacency<Offset, Index>& graph, Index* colors) {
  using Memory = Access<Device>;
  using Forest = ParityForest<Memory, Index>;
  using Link = typename Forest::Link;
  const Buffer<Link> links(device, graph.size());
  const auto flag = zeroed<int>(device, 1);
  const Forest forest{links.data()};
  int* odd_cycle = flag.data();
  for_each(
      device, "riffle::color::plant_forest", graph.size(),
      RIFFLE_LAMBDA(Count vertex) { forest.links[vertex] = static_cast<Link>(2 * vertex); });
  for_each_entry(
      device, "riffle::color::separate", graph.rows,
      RIFFLE_LAMBDA(Index /*vertex*/) { return Memory::atomic_load(odd_cycle) == 0; },
      RIFFLE_LAMBDA(Entry<Offset, Index> edge) {
        if (edge.column >= edge.row || Memory::atomic_load(odd_cycle) != 0) return;
        if (!forest.separate(edge.row, edge.column)) Memory::atomic_store(odd_cycle, 1);
      });
  if (read_back(device, odd_cycle) != 0) return 0;
  return 1 + tally(
                 device, "riffle::color::read_parities", graph.size(),
                 RIFFLE_LAMBDA(Count vertex) {
                   return colors[vertex] = static_cast<Index>(forest.to_root(static_cast<Link>(vertex)) % 2);
                 })
                 .highest;
}

}  // namespace riffle::detail
