// The `best` method: the best of a few orders, then Culberson's recoloring. First fit in any order that
// keeps each class together never adds a color, and often frees one.
#pragma once

#include "color/first_fit.hpp"
#include "color/two_colors.hpp"

namespace riffle::detail {

/// From this effort on, the natural order and largest-first with ties by index are tried too.
inline constexpr int effort_for_plain_orders = 2;

/// A pass seldom frees a color of a large graph. On a small one it often does, and costs little.
inline Count recoloring_passes(Count vertices, Count total_reach, Count effort) {
  constexpr Count work_of_one_pass = Count{1} << 20;
  constexpr Count most_for_effort = 64;
  const Count root = effort * work_of_one_pass / (total_reach + 8 * vertices);
  const Count most = effort * effort * smaller(vertices, most_for_effort);
  return larger<Count>(1, smaller(larger(root * root, effort * effort / 4), most));
}

/// Takes the classes in reverse, or on odd passes at random.
template <class Device, class Graph, class Index>
Count recolor(const Device& device, const Graph& graph, Count count, Count pass, std::uint64_t seed,
              Index* colors) {
  const Shuffle<Index> shuffle(pass % 2 == 0 ? 0 : count, random_word(seed, pass));
  const auto classes = group_vertices<typename Graph::Offset, Index>(
      device, graph.size(), VertexOrder<Index>(), count,
      RIFFLE_LAMBDA(Index vertex) { return count - 1 - shuffle(colors[vertex]); });
  return first_fit(device, graph, classes.order(), colors);
}

template <class Device, class Offset, class Index>
Count longest_net(const Device& device, const PatternRef<Offset, Index>& members) {
  return tally(
             device, "riffle::color::longest_net", members.rows,
             RIFFLE_LAMBDA(Count net) { return members.row_length(net); })
      .highest;
}

template <class Device, class Graph, class Index>
Count color_best(const Device& device, const Graph& graph, int effort, std::uint64_t seed, Index* colors) {
  Count fewest_possible = 2;
  if constexpr (Graph::has_nets) {
    fewest_possible = larger<Count>(1, longest_net(device, graph.members));
  } else if (effort > 0) {
    if (const Count count = try_two_colors(device, graph, colors); count > 0) return count;
    fewest_possible = 3;
  }

  const VertexOrder<Index> natural;
  Count count = largest_first(device, graph, VertexOrder<Index>(graph.size(), seed), colors);
  if (effort >= effort_for_plain_orders) {
    const Buffer<Index> trial(device, graph.size());
    for (const bool by_degree : {false, true}) {
      if (count <= fewest_possible) break;
      const PassLimits limits{.useless_count = count};
      const Count trial_count = by_degree ? largest_first(device, graph, natural, trial.data(), limits)
                                          : first_fit(device, graph, natural, trial.data(), limits);
      if (trial_count < count) copy(device, trial.data(), trial.size(), colors);
      count = smaller(count, trial_count);
    }
  }

  const Count passes = recoloring_passes(graph.size(), graph.total_reach(), effort);
  for (Count pass = 0; pass < passes && count > fewest_possible; ++pass) {
    count = recolor(device, graph, count, pass, seed, colors);
  }
  return count;
}

}  // namespace riffle::detail
