// Maximal independent sets, and multigrid aggregates grown from them. The pattern is read as a graph,
// as in coloring. Results depend on it and the options alone, and count from its base.
#pragma once

#include <riffle/color.hpp>
#include <riffle/detail/kernels/independent_set.hpp>

namespace riffle {

/// A partition of a graph's vertices into connected groups.
template <class Index, class MemorySpace>
struct Aggregates {
  Count count = 0;
  Kokkos::View<Index*, MemorySpace> labels;  ///< The aggregate of each vertex.
  Kokkos::View<Index*, MemorySpace> roots;   ///< The root of each aggregate, in ascending order.
};

/// Lists a maximal independent set, in ascending order, at the start of the caller's View, which has an
/// item for each row of `a`. Returns the size of the set. Waits.
template <Executor Exec, class Offset, class Index, class Space, detail::ArrayView VertexView>
Count independent_set_into(const Exec& exec, const CsrPattern<Offset, Index, Space>& a,
                           const VertexView& vertices, const IndependentSetOptions& options = {}) {
  return detail::independent_set(
      detail::device_of(exec), a.template ref<Exec>(), options,
      detail::vertex_data<Exec, Index>("independent_set", "vertices", vertices, a.rows()));
}

/// The same, as a View from the pool with an item for each member.
template <Executor Exec, class Offset, class Index, class Space>
Kokkos::View<Index*, detail::MemorySpaceOf<Exec>> independent_set(const Exec& exec,
                                                                  const CsrPattern<Offset, Index, Space>& a,
                                                                  const IndependentSetOptions& options = {}) {
  const auto room = detail::pooled_view<Index>(exec, a.rows());
  return Kokkos::subview(room, Kokkos::pair<Count, Count>(0, independent_set_into(exec, a, room, options)));
}

/// Fills the caller's View with the aggregate of each vertex, and returns the number of aggregates.
/// Each grows from one member of `independent_set(exec, a, options)`, and is connected. Waits.
template <Executor Exec, class Offset, class Index, class Space, detail::ArrayView LabelView>
Count aggregate_into(const Exec& exec, const CsrPattern<Offset, Index, Space>& a, const LabelView& labels,
                     const IndependentSetOptions& options = {}) {
  return detail::aggregate(detail::device_of(exec), a.template ref<Exec>(), options,
                           detail::vertex_data<Exec, Index>("aggregate", "labels", labels, a.rows()),
                           static_cast<detail::KernelType<Index>*>(nullptr));
}

/// The same, with the roots, in memory from the pool.
template <Executor Exec, class Offset, class Index, class Space>
Aggregates<Index, detail::MemorySpaceOf<Exec>> aggregate(const Exec& exec,
                                                         const CsrPattern<Offset, Index, Space>& a,
                                                         const IndependentSetOptions& options = {}) {
  const auto labels = detail::pooled_view<Index>(exec, a.rows());
  const auto roots = detail::pooled_view<Index>(exec, a.rows());
  const Count count =
      detail::aggregate(detail::device_of(exec), a.template ref<Exec>(), options,
                        detail::kernel_pointer(labels.data()), detail::kernel_pointer(roots.data()));
  return {count, labels, Kokkos::subview(roots, Kokkos::pair<Count, Count>(0, count))};
}

}  // namespace riffle
