// Prepares the graph, runs the method, and writes the colors in the caller's base.
#pragma once

#include <riffle/detail/kernels/color.hpp>

#include "color/balance.hpp"
#include "color/best.hpp"
#include "color/fast.hpp"
#include "color/greedy.hpp"
#include "color/prepare.hpp"
#include "color/random.hpp"

namespace riffle::detail {

template <class Device, class Graph, class Index>
Count run_method(const Device& device, const Graph& graph, const ColorOptions& options, Index* colors) {
  switch (options.method) {
    case ColorMethod::fast:
      return color_fast(device, graph, options.seed, colors);
    case ColorMethod::best:
      return color_best(device, graph, options.effort, options.seed, colors);
    case ColorMethod::greedy:
      return color_greedy(device, graph, options.seed, colors);
    case ColorMethod::random:
      return color_at_random(device, graph, options.seed, colors);
  }
  refuse("color: there is no method ", static_cast<int>(options.method));
}

template <class Device, class Graph, class Index>
Count color_graph(const Device& device, const Graph& graph, const ColorOptions& options, int base,
                  Index* colors) {
  // Whatever allocates after its first color works on a copy, so that a failure leaves the output alone.
  const bool one_pass =
      !Graph::has_nets && options.method == ColorMethod::fast && options.balance == Balance::none;
  const Buffer<Index> draft(device, one_pass ? 0 : graph.size());
  Index* target = one_pass ? colors : draft.data();
  const Count count = run_method(device, graph, options, target);
  if (options.balance == Balance::classes) balance_classes(device, graph, count, options.seed, target);
  write_in_base(device, target, graph.size(), base, colors);
  return count;
}

template <class Device, class Offset, class Index>
Count color(const Device& device, const PatternRef<Offset, Index>& a, const ColorOptions& options,
            Index* colors) {
  if (options.effort < 0 || options.effort > most_color_effort) {
    refuse("color: effort is ", options.effort, " but must be from 0 to ", most_color_effort);
  }
  if (colored_vertices(a, options.kind) == 0) return 0;
  if (options.kind != ColorKind::distance1) {
    return color_graph(device, prepare_nets(device, a, options.kind, options.symmetry).graph, options, a.base,
                       colors);
  }
  // Duplicates and the order within rows matter only through the lengths of rows.
  const bool ignores_lengths =
      options.method == ColorMethod::fast && a.facts.longest_row < least_leading_length;
  if (ignores_lengths && options.symmetry == Symmetry::assume) {
    return color_graph(device, Adjacency<Offset, Index>{a}, options, a.base, colors);
  }
  const EntryMap<Offset, Index> symmetric = symmetric_pattern(device, a, options.symmetry);
  return color_graph(device, Adjacency<Offset, Index>{symmetric.pattern}, options, a.base, colors);
}

}  // namespace riffle::detail
