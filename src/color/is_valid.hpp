// Checks a coloring from any source, in time linear in the entries.
#pragma once

#include <riffle/detail/kernels/color.hpp>

#include "color/clashes.hpp"
#include "color/prepare.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
bool is_valid_coloring(const Device& device, const PatternRef<Offset, Index>& a, ColorKind kind,
                       const Index* colors) {
  const Count size = colored_vertices(a, kind);
  const int base = a.base;
  const Buffer<Claim> claim_buffer(device, size);
  Claim* claims = claim_buffer.data();
  fill(device, claims, size, Claim::proposed);
  if (kind == ColorKind::distance1) {
    // Either entry of an edge shows its clash, so the pattern serves as it is.
    for_each_entry(
        device, "riffle::color::find_clashes", a, EveryRow{}, RIFFLE_LAMBDA(Entry<Offset, Index> edge) {
          if (edge.column < size && edge.column != edge.row && colors[edge.column] == colors[edge.row]) {
            Access<Device>::atomic_store(claims + edge.row, Claim::lost);
          }
        });
  } else {
    find_losers(device, prepare_nets(device, a, kind, Symmetry::check).graph, colors, claims);
  }
  return tally(
             device, "riffle::color::count_faults", size,
             RIFFLE_LAMBDA(Count vertex) {
               return colors[vertex] < base || claims[vertex] == Claim::lost ? 1 : 0;
             })
             .sum == 0;
}

}  // namespace riffle::detail
