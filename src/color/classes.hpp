// The vertices of each color.
#pragma once

#include <riffle/detail/kernels/color.hpp>

#include "color/orders.hpp"

namespace riffle::detail {

template <class Offset, class Device, class Index>
VertexGroups<Offset, Index> color_classes(const Device& device, const Index* colors, Count size, Count count,
                                          int base) {
  return group_vertices<Offset, Index>(
      device, size, VertexOrder<Index>(), count,
      RIFFLE_LAMBDA(Index vertex) { return colors[vertex] - base; });
}

template <class Offset, class Device, class Index>
void group_by_color(const Device& device, const Index* colors, Count size, Count count, int base,
                    Index* class_offsets, Index* vertices) {
  const auto classes = color_classes<Offset>(device, colors, size, count, base);
  const Offset* offsets = classes.offsets.data();
  const Index* sorted = classes.vertices.data();
  for_each(
      device, "riffle::color::list_classes", larger(size, count + 1), RIFFLE_LAMBDA(Count i) {
        if (i < size) vertices[i] = sorted[i] + base;
        if (i <= count) class_offsets[i] = static_cast<Index>(offsets[i] + base);
      });
}

}  // namespace riffle::detail
