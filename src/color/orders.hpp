// The orders in which vertices are colored. These, unlike tuning, decide the colors.
#pragma once

#include "color/shuffle.hpp"
#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "transpose/group_by_key.hpp"

namespace riffle::detail {

/// A run is this many consecutive vertices, which the shuffled order keeps in sequence. Their rows lie
/// together in memory, and a mesh keeps the few colors of its natural order among them.
inline constexpr int order_run = 32;
/// Blocks double in length, up to 2^5 runs, as long as this many of them remain.
inline constexpr int fewest_order_blocks = 2048;
inline constexpr int most_run_bits = 5;

/// Maps positions to vertices: natural by default, or from a list, or shuffled.
///
/// The shuffled order permutes blocks of runs, so that chance keeps the chains of vertices that wait for
/// each other short. A large graph has longer blocks, which a CPU streams through. Inside a block the
/// even runs go before the odd ones, so that a GPU can work on half of them at once.
template <class Index>
class VertexOrder {
  using Place = std::make_unsigned_t<Index>;

 public:
  VertexOrder() = default;
  explicit VertexOrder(const Index* list) : list_(list) {}
  VertexOrder(Count size, std::uint64_t seed)
      : run_bits_(
            smaller(highest_bit<std::uint64_t>(size / order_run / fewest_order_blocks | 1), most_run_bits)),
        blocks_(size / block(), seed),
        whole_(static_cast<Index>(size / block() * block())) {}

  [[nodiscard]] RIFFLE_INLINE bool is_listed() const { return list_ != nullptr; }
  /// How many positions, from a multiple of this on, hold consecutive vertices.
  [[nodiscard]] RIFFLE_INLINE int run() const { return is_listed() ? 1 : order_run; }
  [[nodiscard]] RIFFLE_INLINE int block() const { return order_run << run_bits_; }

  RIFFLE_INLINE Index operator()(Index position) const {
    if (is_listed()) return list_[position];
    if (position >= whole_) return position;
    const Place runs = static_cast<Place>(position) / order_run;
    const Place last = (Place{1} << run_bits_) - 1;
    const Place twice = 2 * (runs & last);
    const Place run = twice > last ? twice - last : twice;
    return blocks_(static_cast<Index>(runs >> run_bits_)) * block() +
           static_cast<Index>(run * order_run + static_cast<Place>(position) % order_run);
  }

 private:
  const Index* list_ = nullptr;
  int run_bits_ = 0;
  Shuffle<Index> blocks_;
  Index whole_ = 0;  ///< The vertices after the last whole block stay where they are.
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

/// An upper bound. Degrees through nets can pass any index type, so those from 2^30 up count as equal.
template <class Graph>
Count highest_degree(const Graph& graph) {
  return smaller<Count>(graph.longest_reach(), Graph::has_nets ? 1 << 30 : graph.size() - 1);
}

/// Group g holds the vertices of degree highest_degree(graph) - g.
template <class Device, class Graph, class Index>
VertexGroups<typename Graph::Offset, Index> largest_degree_first(const Device& device, const Graph& graph,
                                                                 const VertexOrder<Index>& ties) {
  const Count top = highest_degree(graph);
  return group_vertices<typename Graph::Offset, Index>(
      device, graph.size(), ties, top + 1,
      RIFFLE_LAMBDA(Index vertex) { return top - smaller(graph.degree(vertex), top); });
}

}  // namespace riffle::detail
