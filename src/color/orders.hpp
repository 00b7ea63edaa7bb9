// The orders in which vertices are colored. These, unlike tuning, decide the colors.
#pragma once

#include "color/shuffle.hpp"
#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "transpose/group_by_key.hpp"

namespace riffle::detail {

/// The shuffled order moves runs of this many consecutive vertices as one. Inside a run, rows lie
/// together in memory and meshes keep the few colors of their natural order. Between runs, chance keeps
/// the chains of vertices that wait for each other short.
inline constexpr int order_run = 32;

/// Maps positions to vertices: natural by default, or shuffled, or from a list.
template <class Index>
class VertexOrder {
 public:
  VertexOrder() = default;
  explicit VertexOrder(const Index* list) : list_(list) {}
  VertexOrder(Count size, std::uint64_t seed) : runs_(size / order_run, seed) {}

  [[nodiscard]] RIFFLE_INLINE bool is_listed() const { return list_ != nullptr; }

  /// How many positions, from a multiple of this on, hold consecutive vertices.
  [[nodiscard]] RIFFLE_INLINE int run() const { return is_listed() ? 1 : order_run; }

  RIFFLE_INLINE Index operator()(Index position) const {
    if (is_listed()) return list_[position];
    const auto place = static_cast<std::make_unsigned_t<Index>>(position);
    return runs_(static_cast<Index>(place / order_run)) * order_run + static_cast<Index>(place % order_run);
  }

 private:
  const Index* list_ = nullptr;
  Shuffle<Index> runs_;
};

template <class Offset, class Index>
struct VertexGroups {
  Buffer<Offset> offsets;
  Buffer<Index> vertices;

  [[nodiscard]] VertexOrder<Index> order() const { return VertexOrder<Index>(vertices.data()); }
};

/// Sorts the vertices ties(0) to ties(size - 1) stably by key_of(vertex), which is in [0, groups).
template <class Offset, class Index, class Device, class Ties, class KeyOf>
VertexGroups<Offset, Index> group_vertices(const Device& device, Count size, const Ties& ties, Count groups,
                                           const KeyOf& key_of) {
  const Buffer<Index> key_buffer(device, size);
  const Buffer<Index> tag_buffer(device, size);
  Index* keys = key_buffer.data();
  Index* tags = tag_buffer.data();
  for_each(
      device, "riffle::color::keys", size, RIFFLE_LAMBDA(Count position) {
        const Index vertex = ties(static_cast<Index>(position));
        tags[position] = vertex;
        keys[position] = static_cast<Index>(key_of(vertex));
      });
  VertexGroups<Offset, Index> result{{device, groups + 1}, {device, size}};
  group_by_key<Device, Offset, Offset, Index>(device, {size, groups, 0, keys, tags, {}, nullptr, false},
                                              {result.offsets.data(), result.vertices.data(), nullptr});
  return result;
}

template <class Device, class Graph, class Index>
VertexGroups<typename Graph::Offset, Index> largest_degree_first(const Device& device, const Graph& graph,
                                                                 const VertexOrder<Index>& ties) {
  // Degrees through nets can pass any index type. Those from 2^30 up count as equal.
  const Count top = smaller<Count>(graph.longest_reach(), Graph::has_nets ? 1 << 30 : graph.size() - 1);
  return group_vertices<typename Graph::Offset, Index>(
      device, graph.size(), ties, top + 1,
      RIFFLE_LAMBDA(Index vertex) { return top - smaller(graph.degree(vertex), top); });
}

}  // namespace riffle::detail
