// The maximal independent set that a sequential pass finds in a shuffled order.
//
// In each round, the undecided vertices among a growing prefix of the order compete, and those with no
// earlier rival nearby join the set. Members rule out their surroundings by writing to them, so most
// vertices are decided without their rows ever being read.
#pragma once

#include <riffle/detail/kernels/independent_set.hpp>

#include "color/prepare.hpp"
#include "color/shuffle.hpp"
#include "primitives/select.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
struct IndependentSetRounds {
  using Memory = Access<Device>;
  using Edge = Entry<Offset, Index>;
  /// An undecided vertex's position in the order, or one of these, which are above any position.
  using State = std::make_unsigned_t<Index>;
  static constexpr State out = ~State{0};
  static constexpr State member = out - 1;
  static constexpr State new_member = out - 2;
  static constexpr State beside_new_member = out - 3;

  PatternRef<Offset, Index> graph;
  State* states;
  State* nearest;  ///< At distance 2, the earliest competitor beside each vertex. Otherwise null.
  std::uint8_t* beaten;
  State prefix;

  void start(const Device& device, std::uint64_t seed) const {
    const Shuffle<Index> position_of(graph.rows, seed);
    const auto self = *this;
    for_each(
        device, "riffle::independent_set::start", graph.rows, RIFFLE_LAMBDA(Count vertex) {
          self.states[vertex] = position_of(static_cast<Index>(vertex));
          self.beaten[vertex] = 0;
          if (self.nearest != nullptr) self.nearest[vertex] = out;
        });
  }

  void compete(const Device& device) const {
    const auto self = *this;
    const auto competes = RIFFLE_LAMBDA(Index vertex) { return self.states[vertex] < self.prefix; };
    if (nearest != nullptr) {
      for_each_entry(
          device, "riffle::independent_set::claim", graph, competes, RIFFLE_LAMBDA(Edge edge) {
            if (edge.column < self.graph.rows)
              Memory::atomic_min(self.nearest + edge.column, self.states[edge.row]);
          });
    }
    for_each_entry(
        device, "riffle::independent_set::compare", graph, competes, RIFFLE_LAMBDA(Edge edge) {
          if (edge.column >= self.graph.rows) return;
          const State beyond = self.nearest == nullptr ? out : self.nearest[edge.column];
          if (smaller(beyond, self.states[edge.column]) < self.states[edge.row]) {
            Memory::atomic_store(self.beaten + edge.row, 1);
          }
        });
    for_each(
        device, "riffle::independent_set::join", graph.rows, RIFFLE_LAMBDA(Count vertex) {
          if (self.states[vertex] >= self.prefix) return;
          if (self.beaten[vertex] == 0) self.states[vertex] = new_member;
          self.beaten[vertex] = 0;
        });
  }

  /// Gives the state `to` to the neighbours of vertices in the state `from`, but for new members and
  /// those beside them. An older member is never that near.
  void pass_on(const Device& device, State from, State to) const {
    const auto self = *this;
    for_each_entry(
        device, "riffle::independent_set::rule_out", graph,
        RIFFLE_LAMBDA(Index vertex) { return Memory::atomic_load(self.states + vertex) == from; },
        RIFFLE_LAMBDA(Edge edge) {
          if (edge.column >= self.graph.rows) return;
          const State state = Memory::atomic_load(self.states + edge.column);
          if (state < beside_new_member || (state == out && to != out)) {
            Memory::atomic_store(self.states + edge.column, to);
          }
        });
  }

  /// Returns how many vertices are still undecided. Waits.
  [[nodiscard]] Count end_round(const Device& device) const {
    const auto self = *this;
    return tally(
               device, "riffle::independent_set::end_round", graph.rows,
               RIFFLE_LAMBDA(Count vertex) {
                 const State state = self.states[vertex];
                 if (state == new_member) self.states[vertex] = member;
                 if (state == beside_new_member) self.states[vertex] = out;
                 if (self.nearest != nullptr) self.nearest[vertex] = out;
                 return state < beside_new_member ? 1 : 0;
               })
        .sum;
  }

  [[nodiscard]] Selection<Index> members(const Device& device) const {
    const State* decided = states;
    return select<Index>(
        device, "riffle::independent_set::list", graph.rows,
        RIFFLE_LAMBDA(Count vertex) { return decided[vertex] == member; });
  }
};

/// The members of a symmetric pattern's set, counted from zero.
template <class Device, class Offset, class Index>
Selection<Index> find_independent_set(const Device& device, const PatternRef<Offset, Index>& graph,
                                      const IndependentSetOptions& options) {
  using Rounds = IndependentSetRounds<Device, Offset, Index>;
  using State = typename Rounds::State;
  constexpr int prefix_growth = 4;
  const bool at_two = options.distance == Distance::two;
  const Buffer<State> states(device, graph.rows);
  const Buffer<State> nearest(device, at_two ? graph.rows : 0);
  const Buffer<std::uint8_t> beaten(device, graph.rows);
  Rounds rounds{graph, states.data(), nearest.data(), beaten.data(), 0};
  rounds.start(device, options.seed);
  // The first prefix puts about one competitor in each neighbourhood.
  const Count degree = 1 + graph.nnz / larger<Count>(graph.rows, 1);
  Count prefix = 1 + graph.rows / (at_two ? 2 * degree : degree);
  for (Count undecided = graph.rows; undecided > 0; prefix = smaller(graph.rows, prefix * prefix_growth)) {
    rounds.prefix = static_cast<State>(prefix);
    rounds.compete(device);
    rounds.pass_on(device, Rounds::new_member, at_two ? Rounds::beside_new_member : Rounds::out);
    if (at_two) rounds.pass_on(device, Rounds::beside_new_member, Rounds::out);
    undecided = rounds.end_round(device);
  }
  return rounds.members(device);
}

/// The pattern itself if it is trusted: duplicates and the order within rows change nothing here.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> undirected_graph(const Device& device, const PatternRef<Offset, Index>& a,
                                         Symmetry symmetry) {
  if (symmetry == Symmetry::check) return symmetric_pattern(device, a, symmetry);
  EntryMap<Offset, Index> borrowed;
  borrowed.pattern = a;
  return borrowed;
}

template <class Device, class Offset, class Index>
Count independent_set(const Device& device, const PatternRef<Offset, Index>& a,
                      const IndependentSetOptions& options, Index* vertices) {
  const Selection<Index> set =
      find_independent_set(device, undirected_graph(device, a, options.symmetry).pattern, options);
  write_in_base(device, set.items.data(), set.size, a.base, vertices);
  return set.size;
}

}  // namespace riffle::detail
