// A sparse Jacobian J from one product for each color: J S for a coloring of its columns, or J^T S for a
// coloring of its rows, where S is the seed matrix. See docs/jacobians.md.
#pragma once

#include <riffle/color.hpp>
#include <riffle/detail/dense_views.hpp>
#include <riffle/detail/kernels/jacobian.hpp>

namespace riffle {
namespace detail {

template <class Exec, class Offset, class Index, class Space, class Value>
void write_seed(const Exec& exec, const CsrPattern<Offset, Index, Space>& pattern,
                const Coloring<Index, MemorySpaceOf<Exec>>& coloring, Count first_color,
                const DenseRef<Value>& seed) {
  static_assert(has_kernels_for<Value, Offset, Index>,
                "Riffle was built without these types: add them to RIFFLE_TYPES");
  const Count size = colored_vertices(pattern.template ref<Exec>(), coloring.kind);
  const auto* colors = vertex_data<Exec, Index>("jacobian_seed", "the coloring", coloring.colors, size);
  if (seed.rows != size)
    refuse("jacobian_seed: there are ", size, " vertices but seed has ", seed.rows, " rows");
  if (!elements_are_distinct(seed)) refuse("jacobian_seed: the strides of seed make its elements overlap");
  fill_seed<decltype(device_of(exec)), Value, KernelType<Offset>>(device_of(exec), colors, first_color, seed);
}

}  // namespace detail

/// Fills the seed matrix, with a row for each vertex and a column for each color, in any layout: 1 where
/// the vertex has that color, and 0 elsewhere. Never allocates or waits.
template <Executor Exec, class Offset, class Index, class Space, detail::MatrixView SeedView>
void jacobian_seed(const Exec& exec, const CsrPattern<Offset, Index, Space>& pattern,
                   const Coloring<Index, detail::MemorySpaceOf<Exec>>& coloring, const SeedView& seed) {
  const auto target = detail::dense_ref<Exec, typename SeedView::value_type>(seed);
  if (target.cols != coloring.count) {
    detail::refuse("jacobian_seed: there are ", coloring.count, " colors but seed has ", target.cols,
                   " columns");
  }
  detail::write_seed(exec, pattern, coloring, static_cast<Count>(coloring.base), target);
}

/// Fills one column of the seed matrix: that of `color`, which counts from the coloring's base.
template <Executor Exec, class Offset, class Index, class Space, detail::ArrayView SeedView>
void jacobian_seed(const Exec& exec, const CsrPattern<Offset, Index, Space>& pattern,
                   const Coloring<Index, detail::MemorySpaceOf<Exec>>& coloring, Count color,
                   const SeedView& seed) {
  const auto base = static_cast<Count>(coloring.base);
  if (color < base || color >= base + coloring.count) {
    detail::refuse("jacobian_seed: color is ", color, " but there are ", coloring.count, ", counted from ",
                   base);
  }
  auto* data = detail::kernel_pointer(detail::contiguous_data<Exec>("jacobian_seed", "seed", seed));
  const auto size = static_cast<Count>(seed.extent(0));
  detail::write_seed(exec, pattern, coloring, color,
                     detail::DenseRef<std::remove_pointer_t<decltype(data)>>{data, size, 1, 1, size});
}

/// Fills one value for each entry of `pattern` from the compressed Jacobian, J S or J^T S, in any layout.
/// The coloring is the pattern's, of kind columns or rows. Of duplicate entries the first gets the value
/// and the others zero. Allocates and waits only if the pattern is not canonical.
template <Executor Exec, class Offset, class Index, class Space, detail::MatrixView CompressedView,
          detail::ArrayView ValueView>
void recover_jacobian(const Exec& exec, const CsrPattern<Offset, Index, Space>& pattern,
                      const Coloring<Index, detail::MemorySpaceOf<Exec>>& coloring,
                      const CompressedView& compressed, const ValueView& values) {
  using Value = detail::ElementOf<ValueView>;
  static_assert(detail::has_kernels_for<Value, Offset, Index>,
                "Riffle was built without these types: add them to RIFFLE_TYPES");
  constexpr const char* name = "recover_jacobian";
  const auto& entries = pattern.template ref<Exec>();
  if (coloring.kind != ColorKind::columns && coloring.kind != ColorKind::rows) {
    detail::refuse(name, ": the coloring must be of kind columns or rows");
  }
  if (coloring.base != pattern.base())
    detail::refuse(name, ": the coloring and the pattern differ in their index base");
  const Count size = detail::colored_vertices(entries, coloring.kind);
  const auto* colors = detail::vertex_data<Exec, Index>(name, "the coloring", coloring.colors, size);
  const auto source = detail::read_only(detail::dense_ref<Exec, Value>(compressed));
  const Count rows = coloring.kind == ColorKind::columns ? entries.rows : entries.cols;
  if (source.rows != rows || source.cols != coloring.count) {
    detail::refuse(name, ": compressed is ", source.rows, " by ", source.cols, " but must be ", rows, " by ",
                   coloring.count);
  }
  if (static_cast<Count>(values.extent(0)) != entries.nnz) {
    detail::refuse(name, ": the pattern has ", entries.nnz, " entries but values has ", values.extent(0));
  }
  auto* target = detail::kernel_pointer(detail::contiguous_data<Exec>(name, "values", values));
  if (detail::overlap(source.data, detail::span_of(source), target, entries.nnz)) {
    detail::refuse(name, ": compressed and values overlap");
  }
  detail::recover_jacobian(detail::device_of(exec), entries, coloring.kind, colors, source, target);
}

}  // namespace riffle
