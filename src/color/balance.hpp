// Evens out the classes. In each round, a class above the mean size offers exactly its surplus, each of
// those vertices proposes one of the places free in the smaller classes, and the losers of clashes stay.
// Nothing moves into a class that vertices leave, so staying is always safe.
#pragma once

#include "color/clashes.hpp"
#include "color/classes.hpp"
#include "primitives/scan.hpp"

namespace riffle::detail {

inline constexpr int balancing_rounds = 32;

/// Sums, over the classes before each, how far they are above `fair_size`, or below it if `sign` is -1.
template <class Device, class Offset>
Buffer<Count> sum_differences(const Device& device, const Offset* offsets, Count count, Count fair_size,
                              int sign) {
  Buffer<Count> sums(device, count + 1);
  exclusive_scan<Count>(
      device, "riffle::color::sum_differences", count,
      RIFFLE_LAMBDA(Count color) {
        return larger<Count>(0, sign * (offsets[color + 1] - offsets[color] - fair_size));
      },
      WriteOffsets<Count>{sums.data(), 0});
  return sums;
}

/// Returns false if no class is too large. Waits.
template <class Offset, class Device, class Index>
bool propose_moves(const Device& device, const Index* colors, Count size, Count count, std::uint64_t seed,
                   Index* proposals, Claim* claims) {
  const auto classes = color_classes<Offset>(device, colors, size, count, 0);
  const Offset* offsets = classes.offsets.data();
  const Index* vertices = classes.vertices.data();
  const Count fair_size = divide_up(size, count);
  const Buffer<Count> surplus_buffer = sum_differences(device, offsets, count, fair_size, 1);
  if (read_back(device, surplus_buffer.data() + count) == 0) return false;
  const Buffer<Count> room_buffer = sum_differences(device, offsets, count, fair_size, -1);
  const Count* surplus_before = surplus_buffer.data();
  const Count* room_before = room_buffer.data();
  // Two bits short, so that sums with them stay positive.
  const auto turn = static_cast<Count>(random_word(seed, 0) >> 2);
  const auto shift = static_cast<Count>(random_word(seed, 1) >> 2);
  for_each(
      device, "riffle::color::propose_moves", size, RIFFLE_LAMBDA(Count at) {
        const Index vertex = vertices[at];
        const Index color = colors[vertex];
        const Count class_size = offsets[color + 1] - offsets[color];
        const Count rank = (at - offsets[color] + turn) % class_size;
        proposals[vertex] = color;
        claims[vertex] = Claim::none;
        if (rank >= class_size - fair_size) return;
        const Count place = (surplus_before[color] + rank + shift) % room_before[count];
        proposals[vertex] = static_cast<Index>(
            partition_point(Count{0}, count, [&](Count other) { return room_before[other + 1] <= place; }));
        claims[vertex] = Claim::proposed;
      });
  return true;
}

template <class Device, class Index>
void make_moves(const Device& device, const Index* proposals, const Claim* claims, Count size,
                Index* colors) {
  for_each(
      device, "riffle::color::make_moves", size, RIFFLE_LAMBDA(Count vertex) {
        if (claims[vertex] == Claim::proposed) colors[vertex] = proposals[vertex];
      });
}

template <class Device, class Graph, class Index>
void balance_classes(const Device& device, const Graph& graph, Count count, std::uint64_t seed,
                     Index* colors) {
  const Count size = graph.size();
  const Buffer<Index> proposals(device, size);
  const Buffer<Claim> claims(device, size);
  for (int round = 0; round < balancing_rounds; ++round) {
    if (!propose_moves<typename Graph::Offset>(device, colors, size, count, random_word(seed, round),
                                               proposals.data(), claims.data()))
      return;
    find_losers(device, graph, proposals.data(), claims.data());
    make_moves(device, proposals.data(), claims.data(), size, colors);
  }
}

}  // namespace riffle::detail
