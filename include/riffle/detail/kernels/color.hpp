#pragma once

#include <riffle/color_options.hpp>
#include <riffle/detail/csr_ref.hpp>

namespace riffle::detail {

template <class Offset, class Index>
Count colored_vertices(const PatternRef<Offset, Index>& a, ColorKind kind) {
  return kind == ColorKind::columns ? a.cols : a.rows;
}

/// Writes one color for each vertex, counted from a's base, and returns the number of colors. Waits.
template <class Device, class Offset, class Index>
Count color(const Device& device, const PatternRef<Offset, Index>& a, const ColorOptions& options,
            Index* colors);

/// Lists the vertices class by class, each in ascending order. All three arrays count from `base`.
template <class Offset, class Device, class Index>
void group_by_color(const Device& device, const Index* colors, Count size, Count count, int base,
                    Index* class_offsets, Index* vertices);

/// Whether no color is below a's base and no two vertices that must differ are alike. Waits.
template <class Device, class Offset, class Index>
bool is_valid_coloring(const Device& device, const PatternRef<Offset, Index>& a, ColorKind kind,
                       const Index* colors);

}  // namespace riffle::detail
