// The `random` method. In each round, every uncolored vertex picks at random among the colors below an
// estimate that its neighbours did not have after the round before, and the losers of clashes try again.
// First fit finishes the vertices that run out of colors or of rounds.
#pragma once

#include "color/clashes.hpp"
#include "color/first_fit.hpp"

namespace riffle::detail {

using ColorSet = std::uint64_t;
inline constexpr int random_rounds = 8;

/// First fit needs about d / ln d colors for a random graph of mean degree d. At most one ColorSet.
inline int estimate_colors(Count vertices, Count total_reach) {
  const Count degree = total_reach / vertices + 1;
  return static_cast<int>(smaller<Count>(64, 2 + 3 * degree / (2 * highest_bit<std::uint64_t>(2 * degree))));
}

/// One of the colors in a set that is not empty.
RIFFLE_INLINE int pick_color(ColorSet free, std::uint64_t random) {
  for (auto skip = static_cast<std::uint32_t>(random) % count_bits(free); skip > 0; --skip) free &= free - 1;
  return lowest_bit(free);
}

/// Adds the color of each proposal that won to the set of each column in its row.
template <class Device, class Offset, class Index>
void announce_winners(const Device& device, const PatternRef<Offset, Index>& rows, const Index* colors,
                      const Claim* claims, ColorSet* sets, Count set_count) {
  for_each_entry(
      device, "riffle::color::announce_winners", rows,
      RIFFLE_LAMBDA(Index vertex) { return claims[vertex] == Claim::proposed; },
      RIFFLE_LAMBDA(Entry<Offset, Index> entry) {
        if (entry.column < set_count)
          Access<Device>::atomic_or(sets + entry.column, ColorSet{1} << colors[entry.row]);
      });
}

template <class Device, class Offset, class Index>
void hear_from_nets(const Device& device, const PatternRef<Offset, Index>& rows, const Claim* claims,
                    const ColorSet* net_sets, ColorSet* taken) {
  using Memory = Access<Device>;
  for_each_entry(
      device, "riffle::color::hear_from_nets", rows,
      RIFFLE_LAMBDA(Index vertex) { return claims[vertex] == Claim::lost; },
      RIFFLE_LAMBDA(Entry<Offset, Index> entry) {
        const ColorSet news = net_sets[entry.column] & ~Memory::atomic_load(taken + entry.row);
        if (news != 0) Memory::atomic_or(taken + entry.row, news);
      });
}

/// Only the losers of the round before propose again.
template <class Device, class Index>
void propose_colors(const Device& device, Count size, ColorSet palette, const ColorSet* taken,
                    std::uint64_t seed, Index* colors, Claim* claims) {
  for_each(
      device, "riffle::color::propose", size, RIFFLE_LAMBDA(Count vertex) {
        const bool retries = claims[vertex] == Claim::lost;
        const ColorSet free = retries ? palette & ~taken[vertex] : 0;
        if (retries) colors[vertex] = free == 0 ? no_color : pick_color(free, random_word(seed, vertex));
        claims[vertex] = free == 0 ? Claim::none : Claim::proposed;
      });
}

/// Uncolors the last losers, renumbers the colors in use from zero, and returns how many they are.
template <class Device, class Index>
Index close_gaps(const Device& device, Count size, const Claim* claims, Index* colors) {
  using Memory = Access<Device>;
  const auto used_buffer = zeroed<ColorSet>(device, 1);
  ColorSet* in_use = used_buffer.data();
  for_each(
      device, "riffle::color::find_used", size, RIFFLE_LAMBDA(Count vertex) {
        if (claims[vertex] == Claim::lost) colors[vertex] = no_color;
        const ColorSet own = colors[vertex] < 0 ? 0 : ColorSet{1} << colors[vertex];
        if ((own & ~Memory::atomic_load(in_use)) != 0) Memory::atomic_or(in_use, own);
      });
  const ColorSet used = read_back(device, in_use);
  for_each(
      device, "riffle::color::close_gaps", size, RIFFLE_LAMBDA(Count vertex) {
        if (colors[vertex] >= 0) colors[vertex] = count_bits(used & ((ColorSet{1} << colors[vertex]) - 1));
      });
  return count_bits(used);
}

template <class Device, class Graph, class Index>
Count color_at_random(const Device& device, const Graph& graph, std::uint64_t seed, Index* colors) {
  const Count size = graph.size();
  const ColorSet palette = ~ColorSet{0} >> (64 - estimate_colors(size, graph.total_reach()));
  const auto taken = zeroed<ColorSet>(device, size);
  const auto net_sets = zeroed<ColorSet>(device, Graph::has_nets ? graph.rows.cols : 0);
  const Buffer<Claim> claims(device, size);
  fill(device, claims.data(), size, Claim::lost);
  for (int round = 0; round < random_rounds; ++round) {
    propose_colors(device, size, palette, taken.data(), random_word(seed, round), colors, claims.data());
    find_losers(device, graph, colors, claims.data());
    if constexpr (Graph::has_nets) {
      announce_winners(device, graph.rows, colors, claims.data(), net_sets.data(), net_sets.size());
      hear_from_nets(device, graph.rows, claims.data(), net_sets.data(), taken.data());
    } else {
      announce_winners(device, graph.rows, colors, claims.data(), taken.data(), size);
    }
  }
  const Index count = close_gaps(device, size, claims.data(), colors);
  return first_fit(device, graph, VertexOrder<Index>(size, seed), colors, {.given_count = count});
}

}  // namespace riffle::detail
