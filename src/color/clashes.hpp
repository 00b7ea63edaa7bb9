// Settles colors that vertices have proposed at the same time. A proposal loses to a neighbour that
// already has the color, or that proposes it too and has a lower number. Linear in the entries.
#pragma once

#include "color/graphs.hpp"
#include "color/shuffle.hpp"
#include "primitives/for_each.hpp"
#include "primitives/for_each_entry.hpp"
#include "primitives/workspace.hpp"

namespace riffle::detail {

enum class Claim : std::uint8_t { none, proposed, lost };

/// Turns each losing claim from `proposed` to `lost`. Negative colors clash with nothing.
template <class Device, class Offset, class Index>
void find_losers(const Device& device, const Adjacency<Offset, Index>& graph, const Index* colors,
                 Claim* claims) {
  using Memory = Access<Device>;
  const Index size = graph.size();
  for_each_entry(
      device, "riffle::color::find_losers", graph.rows,
      RIFFLE_LAMBDA(Index vertex) { return Memory::atomic_load(claims + vertex) == Claim::proposed; },
      RIFFLE_LAMBDA(Entry<Offset, Index> edge) {
        if (edge.column >= size || colors[edge.column] != colors[edge.row]) return;
        if (edge.column < edge.row || Memory::atomic_load(claims + edge.column) == Claim::none) {
          Memory::atomic_store(claims + edge.row, Claim::lost);
        }
      });
}

/// Each net has a hash table by color, whose slots end up with the strongest claimant.
template <class Device, class Offset, class Index>
void find_losers(const Device& device, const Nets<Offset, Index>& graph, const Index* colors, Claim* claims) {
  using Memory = Access<Device>;
  // A vertex, with the top bit set if it only proposes. The lower rank wins.
  using Rank = std::make_unsigned_t<Index>;
  const PatternRef<Offset, Index> members = graph.members;
  const Buffer<Rank> table_buffer(device, 2 * members.nnz);
  Rank* tables = table_buffer.data();
  device.set_bytes(tables, 0xff, table_buffer.size() * sizeof(Rank));
  for_each_entry(
      device, "riffle::color::find_losers", members, EveryRow{}, RIFFLE_LAMBDA(Entry<Offset, Index> member) {
        constexpr Rank empty = ~Rank{0};
        constexpr Rank vertex_bits = largest<Index>;
        const Index color = colors[member.column];
        if (color < 0) return;
        const bool proposes = Memory::atomic_load(claims + member.column) != Claim::none;
        const Rank rank = static_cast<Rank>(member.column) | (proposes ? ~vertex_bits : 0);
        Rank* table = tables + 2 * Count{members.row_begin(member.row)};
        const Rank size = 2 * static_cast<Rank>(members.row_length(member.row));
        for (Rank slot = static_cast<Rank>(random_word(0, color)) % size;;
             slot = slot + 1 == size ? 0 : slot + 1) {
          const Rank holder = Memory::atomic_cas(table + slot, empty, rank);
          if (holder == empty) return;
          if (colors[holder & vertex_bits] != color) continue;
          const Rank loser = larger(rank, Memory::atomic_min(table + slot, rank));
          Memory::atomic_store(claims + (loser & vertex_bits), Claim::lost);
          return;
        }
      });
}

}  // namespace riffle::detail
