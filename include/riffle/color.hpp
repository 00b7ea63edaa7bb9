// Graph coloring. The colors depend on the pattern and the options alone.
#pragma once

#include <riffle/color_options.hpp>
#include <riffle/csr_pattern.hpp>
#include <riffle/detail/kernels/color.hpp>

namespace riffle {

/// Colors, offsets and vertices all count from the base of the pattern that was colored.
template <class Index, class MemorySpace>
struct Coloring {
  ColorKind kind = ColorKind::distance1;
  IndexBase base = IndexBase::zero;
  Count count = 0;                                  ///< The number of colors. No class is empty.
  Kokkos::View<Index*, MemorySpace> colors;         ///< One for each vertex.
  Kokkos::View<Index*, MemorySpace> class_offsets;  ///< count + 1 offsets into `vertices`.
  Kokkos::View<Index*, MemorySpace> vertices;       ///< Class by class, each in ascending order.
};

namespace detail {

/// The data of a View that must hold one item of a's index type for each vertex.
template <class Exec, class Index, ArrayView View>
auto* vertex_data(const char* operation, const char* name, const View& view, Count vertices) {
  static_assert(std::is_same_v<KernelType<ElementOf<View>>, KernelType<Index>>,
                "an array with an item for each vertex has the pattern's index type");
  if (static_cast<Count>(view.extent(0)) != vertices) {
    refuse(operation, ": there are ", vertices, " vertices but ", name, " has ", view.extent(0), " items");
  }
  return kernel_pointer(contiguous_data<Exec>(operation, name, view));
}

}  // namespace detail

/// Fills the caller's View with one color for each row of `a`, or each column for ColorKind::columns,
/// and returns the number of colors. Takes a pattern or a matrix. Waits.
template <Executor Exec, class Offset, class Index, class Space, detail::ArrayView ColorView>
Count color_into(const Exec& exec, const CsrPattern<Offset, Index, Space>& a, const ColorView& colors,
                 const ColorOptions& options = {}) {
  const auto& pattern = a.template ref<Exec>();
  const Count vertices = detail::colored_vertices(pattern, options.kind);
  return detail::color(detail::device_of(exec), pattern, options,
                       detail::vertex_data<Exec, Index>("color", "colors", colors, vertices));
}

/// The same for a raw array in the memory space of `exec`.
template <Executor Exec, class Offset, class Index, class Space>
Count color_into(const Exec& exec, const CsrPattern<Offset, Index, Space>& a, Index* colors,
                 const ColorOptions& options = {}) {
  const Count vertices = detail::colored_vertices(a.template ref<Exec>(), options.kind);
  return color_into(exec, a, detail::wrap<Exec>("color", "colors", colors, vertices), options);
}

/// The colors, their number and the vertices grouped by color, in memory from the pool. Waits.
template <Executor Exec, class Offset, class Index, class Space>
auto color(const Exec& exec, const CsrPattern<Offset, Index, Space>& a, const ColorOptions& options = {}) {
  const Count size = detail::colored_vertices(a.template ref<Exec>(), options.kind);
  Coloring<Index, detail::MemorySpaceOf<Exec>> result;
  result.kind = options.kind;
  result.base = a.base();
  result.colors = detail::pooled_view<Index>(exec, size);
  result.count = color_into(exec, a, result.colors, options);
  result.class_offsets = detail::pooled_view<Index>(exec, result.count + 1);
  result.vertices = detail::pooled_view<Index>(exec, size);
  detail::group_by_color<detail::KernelType<Offset>>(
      detail::device_of(exec), detail::kernel_pointer(result.colors.data()), size, result.count,
      static_cast<int>(a.base()), detail::kernel_pointer(result.class_offsets.data()),
      detail::kernel_pointer(result.vertices.data()));
  return result;
}

/// Whether `colors`, from any source, is a coloring of this kind: no color is below a's base, and no
/// two vertices that must differ are alike. Waits.
template <Executor Exec, class Offset, class Index, class Space, detail::ArrayView ColorView>
bool is_valid_coloring(const Exec& exec, const CsrPattern<Offset, Index, Space>& a, const ColorView& colors,
                       ColorKind kind = ColorKind::distance1) {
  const auto& pattern = a.template ref<Exec>();
  const Count vertices = detail::colored_vertices(pattern, kind);
  return detail::is_valid_coloring(
      detail::device_of(exec), pattern, kind,
      detail::vertex_data<Exec, Index>("is_valid_coloring", "colors", colors, vertices));
}

}  // namespace riffle
