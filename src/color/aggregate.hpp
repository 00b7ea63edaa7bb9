// Grows aggregates from an independent set, one ring of neighbours at a time. A vertex that several
// aggregates reach at once joins the one with the lowest number.
#pragma once

#include "color/independent_set.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
Count aggregate(const Device& device, const PatternRef<Offset, Index>& a,
                const IndependentSetOptions& options, Index* labels, Index* roots) {
  using Memory = Access<Device>;
  // While a ring grows, its labels have the top bit set, so they lose to the settled ones.
  using Label = std::make_unsigned_t<Index>;
  constexpr Label settled_bits = largest<Index>;
  const EntryMap<Offset, Index> undirected = undirected_graph(device, a, options.symmetry);
  const Selection<Index> set = find_independent_set(device, undirected.pattern, options);
  const Index* members = set.items.data();
  const Count size = a.rows;
  auto* drafts = reinterpret_cast<Label*>(labels);
  device.set_bytes(drafts, 0xff, size * sizeof(Label));
  for_each(
      device, "riffle::aggregate::label_roots", set.size,
      RIFFLE_LAMBDA(Count root) { drafts[members[root]] = static_cast<Label>(root); });
  const int rings = options.distance == Distance::two ? 2 : 1;
  for (int ring = 1; ring <= rings; ++ring) {
    for_each_entry(
        device, "riffle::aggregate::grow", undirected.pattern,
        RIFFLE_LAMBDA(Index vertex) { return Memory::atomic_load(drafts + vertex) <= settled_bits; },
        RIFFLE_LAMBDA(Entry<Offset, Index> edge) {
          const Label offer = Memory::atomic_load(drafts + edge.row) | ~settled_bits;
          if (edge.column < size && offer < Memory::atomic_load(drafts + edge.column)) {
            Memory::atomic_min(drafts + edge.column, offer);
          }
        });
    const int base = ring == rings ? a.base : 0;
    for_each(
        device, "riffle::aggregate::settle", size, RIFFLE_LAMBDA(Count vertex) {
          if (~drafts[vertex] != 0) drafts[vertex] = (drafts[vertex] & settled_bits) + base;
        });
  }
  if (roots != nullptr) write_in_base(device, members, set.size, a.base, roots);
  return set.size;
}

}  // namespace riffle::detail
