// First fit through nets by one CPU thread, with a mask of colors for each net. A vertex reads and writes
// one mask for each of its nets, where the parallel pass reads every member, so one thread can beat many.
// A sweep gives out one window of colors, and leaves the vertices that find it full to the next.
#pragma once

#include "color/pass.hpp"
#include "tuning/color.hpp"

namespace riffle::detail {

template <int Words>
struct alignas(8 * Words) NetMask {
  static constexpr int window = 64 * Words;

  std::uint64_t words[Words];

  static RIFFLE_INLINE NetMask of(int color) {
    NetMask mask;
    for (int word = 0; word < Words; ++word)
      mask.words[word] = std::uint64_t{color / 64 == word} << color % 64;
    return mask;
  }

  RIFFLE_INLINE void add(const NetMask& other) {
    for (int word = 0; word < Words; ++word) words[word] |= other.words[word];
  }

  /// Gives `window` if none is free.
  [[nodiscard]] RIFFLE_INLINE int lowest_free() const {
    int lowest = window;
    for (int word = Words - 1; word >= 0; --word) {
      if (~words[word] != 0) lowest = 64 * word + lowest_bit(~words[word]);
    }
    return lowest;
  }
};

template <class Device, class Graph, int Words>
struct FirstFitByMasks {
  using Index = typename Graph::Index;
  using Mask = NetMask<Words>;
  using Team = TeamOf<Device, 1>;
  using Scratch = NoScratch;
  static constexpr bool vectorised = true;
  static constexpr int ahead = Device::Tuning::Color::mask_prefetch_distance;

  FirstFitPass<Graph> pass;
  Mask* masks;
  Index* waiting;  ///< The vertices in order.
  Count budget;    ///< No sweep starts after this many entries have been read.
  Count* uncolored;

  template <class Visit>
  RIFFLE_INLINE void for_each_mask(Index vertex, const Visit& visit) const {
    const auto& rows = pass.graph.rows;
    const Index* end = rows.columns + rows.row_end(vertex);
    const Count base = rows.base;
    for (const Index* net = rows.columns + rows.row_begin(vertex); net != end; ++net)
      visit(masks[*net - base]);
  }

  RIFFLE_INLINE void record(Index vertex, int color) const {
    const Mask own = Mask::of(color);
    for_each_mask(vertex, [&](Mask& mask) RIFFLE_INLINED { mask.add(own); });
  }

  RIFFLE_INLINE void prefetch(Count at, Count size) const {
    if (at + 2 * ahead >= size) return;
    const auto& rows = pass.graph.rows;
    Team::prefetch(rows.offsets + waiting[at + 2 * ahead]);
    Team::prefetch(rows.columns + rows.row_begin(waiting[at + ahead]));
  }

  /// Returns how many vertices still wait.
  RIFFLE_INLINE Count sweep(Count size, Index base) const {
    Count left = 0;
    Index count = *pass.color_count;
    for (Count at = 0; at < size; ++at) {
      prefetch(at, size);
      const Index vertex = waiting[at];
      if (!pass.needs_color(vertex)) continue;
      Mask taken{};
      for_each_mask(vertex, [&](const Mask& mask) RIFFLE_INLINED { taken.add(mask); });
      const int color = taken.lowest_free();
      if (color == Mask::window) {
        pass.states[vertex] = no_color;
        waiting[left++] = vertex;
        continue;
      }
      pass.states[vertex] = base + color;
      count = larger<Index>(count, base + color + 1);
      record(vertex, color);
    }
    *pass.color_count = count;
    return left;
  }

  RIFFLE_INLINE void operator()(const Team& /*team*/, Scratch& /*scratch*/, Count /*tile*/) const {
    Count size = pass.graph.size();
    if (!pass.continues) *pass.color_count = 0;
    for (Index vertex = 0; vertex < size && pass.continues; ++vertex) {
      if (!pass.needs_color(vertex)) record(vertex, static_cast<int>(pass.states[vertex]));
    }
    Count read = 0;
    for (Index base = 0; size > 0 && read <= budget; base += Mask::window) {
      size = sweep(size, base);
      for (Count at = 0; at < size; ++at) {
        for_each_mask(waiting[at], [](Mask& mask) RIFFLE_INLINED { mask = {}; });
        read += pass.graph.rows.row_length(waiting[at]);
      }
    }
    *uncolored = size;
  }
};

template <int Words, class Device, class Graph>
bool run_masks(const Device& device, const FirstFitPass<Graph>& pass, Count budget) {
  using Index = typename Graph::Index;
  const auto masks = zeroed<NetMask<Words>>(device, pass.graph.members.rows);
  const Buffer<Index> waiting_buffer(device, pass.graph.size());
  const Buffer<Count> uncolored(device, 1);
  Index* waiting = waiting_buffer.data();
  const VertexOrder<Index> order = pass.order;
  for_each(
      device, "riffle::color::list_order", pass.graph.size(),
      RIFFLE_LAMBDA(Count position) { waiting[position] = order(static_cast<Index>(position)); });
  launch(device, "riffle::color::first_fit_by_masks", 1,
         FirstFitByMasks<Device, Graph, Words>{pass, masks.data(), waiting, budget, uncolored.data()});
  return read_back(device, uncolored.data()) == 0;
}

/// The likely time, in visits by one worker of the parallel pass. A long net sends its members through
/// many windows.
template <class Device, class Graph>
Count cost_of_masks(const Graph& graph) {
  return graph.rows.nnz + graph.rows.rows * Device::Tuning::Color::mask_vertex_cost +
         graph.total_reach() / 128;
}

/// Returns false if it ran out of budget, which leaves `no_color` to the vertices that remain. Colors
/// given beforehand must be below 64.
template <class Device, class Graph>
bool first_fit_by_masks(const Device& device, const FirstFitPass<Graph>& pass, Count budget) {
  const bool short_nets = pass.graph.total_reach() <= 32 * pass.graph.rows.nnz;
  return short_nets ? run_masks<1>(device, pass, budget) : run_masks<4>(device, pass, budget);
}

}  // namespace riffle::detail
