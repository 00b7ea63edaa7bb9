// Sequential coloring, independent sets and aggregates, over explicit lists of neighbours.
#pragma once

#include <bit>
#include <map>
#include <numeric>
#include <riffle/color_options.hpp>
#include <set>

#include "reference/csr.hpp"

namespace riffle::reference {

using Numbers = std::vector<std::int64_t>;
using NumberSet = std::set<std::int64_t>;

inline std::uint64_t split_mix(std::uint64_t seed, std::uint64_t draw) {
  std::uint64_t word = seed + (draw + 1) * 0x9e3779b97f4a7c15ULL;
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9ULL;
  word = (word ^ (word >> 27)) * 0x94d049bb133111ebULL;
  return word ^ (word >> 31);
}

inline Numbers natural_order(std::int64_t size) {
  Numbers order(size);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

inline Numbers permutation(std::int64_t size, std::uint64_t seed) {
  const auto bits = std::bit_width(static_cast<std::uint64_t>(std::max<std::int64_t>(size - 1, 1)));
  Numbers result = natural_order(size);
  for (std::int64_t& number : result) {
    for (bool first = true; first || number >= size; first = false) {
      for (int round = 0; round < 3; ++round) {
        const std::uint64_t word = (number * 0x9e3779b97f4a7c15ULL + split_mix(seed, round)) % (1ULL << bits);
        number = static_cast<std::int64_t>(word ^ (word >> (bits + 1) / 2));
      }
    }
  }
  return result;
}

/// Whole blocks change places, and each lists its even runs of 32 before its odd ones.
inline Numbers shuffled_order(std::int64_t size, std::uint64_t seed) {
  std::int64_t block = 32;
  while (block < 1024 && size / (2 * block) >= 2048) block *= 2;
  Numbers order;
  for (const std::int64_t chosen : permutation(size / block, seed)) {
    for (const std::int64_t parity : {0, 1}) {
      for (std::int64_t at = 0; at < block; ++at) {
        if (at / 32 % 2 == parity) order.push_back(chosen * block + at);
      }
    }
  }
  while (std::ssize(order) < size) order.push_back(std::ssize(order));
  return order;
}

template <class Key>
Numbers descending(Numbers order, const Key& key) {
  std::ranges::stable_sort(order, std::greater<>(), key);
  return order;
}

struct ConflictGraph {
  std::vector<Numbers> neighbours;
  Numbers reach;   ///< The length of the symmetric row, or the sum of the sizes of the vertex's nets.
  Numbers degree;  ///< Neighbours, counted once for each shared net.
  bool has_nets = false;
  std::int64_t longest_net = 1;

  [[nodiscard]] std::int64_t size() const { return std::ssize(neighbours); }
  [[nodiscard]] std::int64_t total_reach() const { return std::reduce(reach.begin(), reach.end()); }
};

inline ConflictGraph conflict_graph(const Csr<double>& a, ColorKind kind) {
  const bool symmetric = kind == ColorKind::distance1 || kind == ColorKind::distance2;
  const std::int64_t size = kind == ColorKind::columns ? a.cols : a.rows;
  std::vector<NumberSet> sets(kind == ColorKind::rows ? a.cols : a.rows);
  for (std::int64_t row = 0; row < a.rows; ++row) {
    if (kind == ColorKind::distance2) sets[row].insert(row);
    for (std::int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const std::int64_t column = a.columns[entry];
      if (kind == ColorKind::distance2 && column >= size) continue;
      if (kind != ColorKind::rows) sets[row].insert(column);
      if (kind == ColorKind::rows || (symmetric && column < size)) sets[column].insert(row);
    }
  }
  ConflictGraph graph{std::vector<Numbers>(size), Numbers(size), Numbers(size), kind != ColorKind::distance1};
  for (std::int64_t owner = 0; owner < std::ssize(sets); ++owner) {
    const Numbers set(sets[owner].begin(), sets[owner].end());
    graph.longest_net = std::max<std::int64_t>(graph.longest_net, std::ssize(set));
    for (const std::int64_t vertex : graph.has_nets ? set : Numbers{owner}) {
      graph.reach[vertex] += std::ssize(set);
      std::ranges::copy_if(set, std::back_inserter(graph.neighbours[vertex]),
                           [&](std::int64_t other) { return other != vertex && other < size; });
      graph.degree[vertex] = std::ssize(graph.neighbours[vertex]);
    }
  }
  return graph;
}

inline std::int64_t color_count(const Numbers& colors) {
  return colors.empty() ? 0 : std::ranges::max(colors) + 1;
}

inline bool is_proper(const ConflictGraph& graph, const Numbers& colors) {
  for (std::int64_t vertex = 0; vertex < graph.size(); ++vertex) {
    const auto alike = [&](std::int64_t other) { return colors[other] == colors[vertex]; };
    if (colors[vertex] < 0 || std::ranges::any_of(graph.neighbours[vertex], alike)) return false;
  }
  return true;
}

/// Vertices that have a color keep it.
inline Numbers first_fit(const ConflictGraph& graph, const Numbers& order, Numbers colors = {}) {
  colors.resize(graph.size(), -1);
  Numbers seen_by(graph.size() + 1, -1);
  for (const std::int64_t vertex : order) {
    if (colors[vertex] >= 0) continue;
    for (const std::int64_t other : graph.neighbours[vertex]) {
      if (colors[other] >= 0) seen_by[colors[other]] = vertex;
    }
    for (colors[vertex] = 0; seen_by[colors[vertex]] == vertex;) ++colors[vertex];
  }
  return colors;
}

inline Numbers largest_first(const ConflictGraph& graph, const Numbers& ties) {
  return first_fit(graph, descending(ties, [&](std::int64_t vertex) { return graph.degree[vertex]; }));
}

inline Numbers color_fast(const ConflictGraph& graph, std::uint64_t seed) {
  const auto long_row = std::clamp<std::int64_t>(graph.total_reach() * 5 / (4 * graph.size()), 64, 256);
  Numbers long_rows;
  for (std::int64_t vertex = 0; vertex < graph.size() && !graph.has_nets; ++vertex) {
    if (graph.reach[vertex] >= long_row) long_rows.push_back(vertex);
  }
  Numbers leading = permutation(std::ssize(long_rows), seed);
  for (std::int64_t& vertex : leading) vertex = long_rows[vertex];
  const auto top_three_bits = [&](std::int64_t vertex) {
    const auto length = static_cast<std::uint64_t>(graph.reach[vertex]);
    return length - length % (std::bit_floor(length) / 4);
  };
  return first_fit(graph, shuffled_order(graph.size(), seed),
                   first_fit(graph, descending(leading, top_three_bits)));
}

/// Proper only if the graph is bipartite.
inline Numbers parities(const ConflictGraph& graph) {
  Numbers colors(graph.size(), -1);
  for (std::int64_t root = 0; root < graph.size(); ++root) {
    if (colors[root] >= 0) continue;
    colors[root] = 0;
    for (Numbers stack{root}; !stack.empty();) {
      const std::int64_t vertex = stack.back();
      stack.pop_back();
      for (const std::int64_t other : graph.neighbours[vertex]) {
        if (colors[other] >= 0) continue;
        colors[other] = 1 - colors[vertex];
        stack.push_back(other);
      }
    }
  }
  return colors;
}

inline Numbers color_best(const ConflictGraph& graph, std::int64_t effort, std::uint64_t seed) {
  const std::int64_t size = graph.size();
  if (!graph.has_nets && effort > 0 && is_proper(graph, parities(graph))) return parities(graph);
  const std::int64_t fewest = graph.has_nets ? graph.longest_net : 2 + std::min<std::int64_t>(effort, 1);
  const Numbers natural = natural_order(size);
  Numbers colors = largest_first(graph, shuffled_order(size, seed));
  for (const Numbers& trial : {first_fit(graph, natural), largest_first(graph, natural)}) {
    if (effort >= 2 && color_count(trial) < color_count(colors)) colors = trial;
  }
  const std::int64_t root = (effort << 20) / (graph.total_reach() + 8 * size);
  const std::int64_t passes = std::min(std::max(root * root, effort * effort / 4),
                                       effort * effort * std::min<std::int64_t>(size, 64));
  for (std::int64_t pass = 0; (pass == 0 || pass < passes) && color_count(colors) > fewest; ++pass) {
    const std::int64_t count = color_count(colors);
    const Numbers ranks = pass % 2 == 0 ? natural_order(count) : permutation(count, split_mix(seed, pass));
    colors =
        first_fit(graph, descending(natural, [&](std::int64_t vertex) { return ranks[colors[vertex]]; }));
  }
  return colors;
}

/// Adopts each proposal that no neighbour holds and no lower neighbour makes too.
inline void adopt(const ConflictGraph& graph, const std::map<std::int64_t, std::int64_t>& proposals,
                  Numbers& colors) {
  Numbers wanted = colors;
  for (const auto& [vertex, color] : proposals) wanted[vertex] = color;
  for (const auto& proposal : proposals) {
    const auto beats = [&](std::int64_t other) {
      return wanted[other] == proposal.second && (other < proposal.first || !proposals.contains(other));
    };
    if (std::ranges::none_of(graph.neighbours[proposal.first], beats))
      colors[proposal.first] = proposal.second;
  }
}

inline Numbers color_at_random(const ConflictGraph& graph, std::uint64_t seed) {
  const std::uint64_t degree = graph.total_reach() / graph.size() + 1;
  const auto estimate = static_cast<std::int64_t>(2 + 3 * degree / std::bit_width(degree) / 2);
  Numbers colors(graph.size(), -1);
  for (int round = 0; round < 8; ++round) {
    std::map<std::int64_t, std::int64_t> proposals;
    for (std::int64_t vertex = 0; vertex < graph.size(); ++vertex) {
      if (colors[vertex] >= 0) continue;
      Numbers free = natural_order(std::min<std::int64_t>(estimate, 64));
      for (const std::int64_t other : graph.neighbours[vertex]) std::erase(free, colors[other]);
      const auto draw = static_cast<std::uint32_t>(split_mix(split_mix(seed, round), vertex));
      if (!free.empty()) proposals[vertex] = free[draw % free.size()];
    }
    adopt(graph, proposals, colors);
  }
  NumberSet used(colors.begin(), colors.end());
  used.insert(-1);
  for (std::int64_t& color : colors) color = std::distance(used.begin(), used.find(color)) - 1;
  return first_fit(graph, shuffled_order(graph.size(), seed), colors);
}

inline std::vector<Numbers> classes_of(const Numbers& colors) {
  std::vector<Numbers> classes(color_count(colors));
  for (std::int64_t vertex = 0; vertex < std::ssize(colors); ++vertex)
    classes[colors[vertex]].push_back(vertex);
  return classes;
}

inline void balance(const ConflictGraph& graph, std::uint64_t seed, Numbers& colors) {
  for (int round = 0; round < 32; ++round) {
    const std::vector<Numbers> classes = classes_of(colors);
    const std::size_t fair_size = (colors.size() - 1) / classes.size() + 1;
    const std::uint64_t turn = split_mix(split_mix(seed, round), 0) / 4;
    std::uint64_t place = split_mix(split_mix(seed, round), 1) / 4;
    Numbers places;
    for (std::int64_t color = 0; color < std::ssize(classes); ++color) {
      places.insert(places.end(), fair_size - std::min(fair_size, classes[color].size()), color);
    }
    std::map<std::int64_t, std::int64_t> proposals;
    for (const Numbers& members : classes) {
      for (std::size_t rank = 0; rank + fair_size < members.size(); ++rank) {
        const std::int64_t vertex = members[(rank + members.size() - turn % members.size()) % members.size()];
        proposals[vertex] = places[place++ % places.size()];
      }
    }
    adopt(graph, proposals, colors);
  }
}

inline Numbers color(const ConflictGraph& graph, const ColorOptions& options) {
  Numbers colors;
  if (graph.size() == 0) return colors;
  if (options.method == ColorMethod::fast) colors = color_fast(graph, options.seed);
  if (options.method == ColorMethod::best) colors = color_best(graph, options.effort, options.seed);
  if (options.method == ColorMethod::greedy)
    colors = largest_first(graph, shuffled_order(graph.size(), options.seed));
  if (options.method == ColorMethod::random) colors = color_at_random(graph, options.seed);
  if (options.balance == Balance::classes) balance(graph, options.seed, colors);
  return colors;
}

inline Numbers independent_set(const Csr<double>& a, const IndependentSetOptions& options) {
  const auto graph =
      conflict_graph(a, options.distance == Distance::one ? ColorKind::distance1 : ColorKind::distance2);
  const Numbers positions = permutation(a.rows, options.seed);
  const Numbers order =
      descending(natural_order(a.rows), [&](std::int64_t vertex) { return -positions[vertex]; });
  return a.rows == 0 ? Numbers{} : classes_of(first_fit(graph, order)).front();
}

/// Each vertex takes the lowest label among the nearest roots.
inline Numbers aggregate(const Csr<double>& a, const Numbers& roots) {
  const ConflictGraph graph = conflict_graph(a, ColorKind::distance1);
  const std::int64_t none = std::ssize(roots);
  Numbers labels(a.rows, none);
  for (std::int64_t label = 0; label < none; ++label) labels[roots[label]] = label;
  for (int ring = 0; ring < 2; ++ring) {
    const Numbers before = labels;
    for (std::int64_t vertex = 0; vertex < a.rows; ++vertex) {
      if (before[vertex] != none) continue;
      for (const std::int64_t other : graph.neighbours[vertex])
        labels[vertex] = std::min(labels[vertex], before[other]);
    }
  }
  return labels;
}

}  // namespace riffle::reference
