// First fit over long nets. Reading a net's members for each of them is quadratic, and they must take
// their turns one by one anyway. So one team takes all vertices in order, and each net keeps the set of
// its colors: a hash table of 32-color words, with two slots for each member.
#pragma once

#include "color/pass.hpp"
#include "team/scan.hpp"
#include "tuning/color.hpp"

namespace riffle::detail {

/// A slot is empty while it has no colors.
struct alignas(8) ColorWord {
  std::uint32_t word;
  std::uint32_t colors;
};

template <class Device, class Graph>
struct FirstFitBySets {
  using Offset = typename Graph::Offset;
  using Index = typename Graph::Index;
  using Team = TeamOf<Device, 256>;
  static constexpr int words = Device::Tuning::Color::serial_words;
  struct Scratch {
    std::uint32_t taken[words];
    std::uint32_t first_word;
  };

  FirstFitPass<Graph> pass;
  ColorWord* tables;
  std::uint32_t* full_words;  ///< For each net, how many words from the first have no color free.

  /// Null if the table is full, as it can be only if a pattern was wrongly declared symmetric.
  [[nodiscard]] RIFFLE_INLINE ColorWord* slot_of(Index net, std::uint32_t word) const {
    ColorWord* table = tables + 2 * Count{pass.graph.members.row_begin(net)};
    const Count size = 2 * Count{pass.graph.members.row_length(net)};
    Count slot = word < size ? word : word % static_cast<std::uint32_t>(size);
    for (Count tries = 0; tries < size; ++tries, slot = slot + 1 == size ? 0 : slot + 1) {
      if (table[slot].colors == 0 || table[slot].word == word) return table + slot;
    }
    return nullptr;
  }

  [[nodiscard]] RIFFLE_INLINE std::uint32_t colors_in(Index net, std::uint32_t word) const {
    const ColorWord* slot = slot_of(net, word);
    return slot == nullptr ? 0 : slot->colors;
  }

  template <class Visit>
  RIFFLE_INLINE void for_each_net(Index vertex, int first, int step, const Visit& visit) const {
    const auto& rows = pass.graph.rows;
    const Count end = rows.row_end(vertex);
    for (Count at = Count{rows.row_begin(vertex)} + first; at < end; at += step) visit(rows.column(at));
  }

  RIFFLE_INLINE void record(const Team& team, Index vertex, Index color) const {
    const auto word = static_cast<std::uint32_t>(color / 32);
    for_each_net(vertex, team.lane(), Team::lanes, [&](Index net) {
      ColorWord* slot = slot_of(net, word);
      if (slot == nullptr) return;
      *slot = {word, slot->colors | 1U << color % 32};
      if (~slot->colors != 0) return;
      while (~colors_in(net, full_words[net]) == 0) ++full_words[net];
    });
    team.sync();
  }

  RIFFLE_INLINE Index lowest_free(const Team& team, Scratch& scratch, Index vertex) const {
    const auto warp = team.warp();
    for_each_net(vertex, team.lane(), Team::lanes,
                 [&](Index net) { team.scratch_max(&scratch.first_word, full_words[net]); });
    team.sync();
    for (std::uint32_t first = scratch.first_word;; first += words) {
      for (int word = team.lane(); word < words; word += Team::lanes) scratch.taken[word] = 0;
      team.sync();
      for_each_net(vertex, team.warp_index(), Team::warps, [&](Index net) {
        for (int word = warp.lane(); word < words; word += warp.lanes) {
          team.scratch_or(scratch.taken + word, colors_in(net, first + word));
        }
      });
      if (team.lane() == 0) scratch.first_word = 0;
      team.sync();
      int free = 32 * words;
      for (int word = warp.lane(); word < words; word += warp.lanes) {
        if (~scratch.taken[word] != 0) free = smaller(free, 32 * word + lowest_bit(~scratch.taken[word]));
      }
      free = warp.reduce_min(free);
      if (free < 32 * words) return static_cast<Index>(32 * Count{first} + free);
      team.sync();
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count /*tile*/) const {
    const Index size = pass.graph.size();
    Index count = pass.continues ? *pass.color_count : 0;
    if (team.lane() == 0) scratch.first_word = 0;
    team.sync();
    for (Index vertex = 0; vertex < size && pass.continues; ++vertex) {
      if (!pass.needs_color(vertex)) record(team, vertex, pass.states[vertex]);
    }
    for (Index position = 0; position < size; ++position) {
      const Index vertex = pass.order(position);
      if (!pass.needs_color(vertex)) continue;
      const Index color = lowest_free(team, scratch, vertex);
      if (team.lane() == 0) pass.states[vertex] = color;
      count = larger(count, color + 1);
      record(team, vertex, color);
    }
    if (team.lane() == 0) *pass.color_count = count;
  }
};

/// The likely time, in visits by one worker of the parallel pass.
template <class Device, class Graph>
Count cost_of_sets(const Graph& graph) {
  using Tuning = typename Device::Tuning::Color;
  return graph.rows.rows * Tuning::serial_vertex_cost + graph.rows.nnz * Tuning::serial_entry_cost;
}

template <class Device, class Graph>
void first_fit_by_sets(const Device& device, const FirstFitPass<Graph>& pass) {
  const auto tables = zeroed<ColorWord>(device, 2 * pass.graph.members.nnz);
  const auto full_words = zeroed<std::uint32_t>(device, pass.graph.members.rows);
  launch(device, "riffle::color::first_fit_by_sets", 1,
         FirstFitBySets<Device, Graph>{pass, tables.data(), full_words.data()});
}

}  // namespace riffle::detail
