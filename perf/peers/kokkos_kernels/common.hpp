// Types and conversions shared by the Kokkos Kernels trials. Each operation has a file of its own,
// because each takes minutes to compile.
#pragma once

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <Kokkos_Core.hpp>

#include "trials.hpp"

namespace riffle::peers::kk {

template <class Space>
using Device = typename Space::device_type;
template <class Space>
using Matrix = KokkosSparse::CrsMatrix<double, int, Device<Space>, void, int>;
template <class Space>
using Handle =
    KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Space, typename Space::memory_space,
                                                     typename Space::memory_space>;
template <class T, class Space>
using Vector = Kokkos::View<T*, KokkosKernels::default_layout, Device<Space>>;

template <class T, class Space>
Vector<T, Space> view(const compare::Array& array) {
  return Vector<T, Space>(array.as<T>(), array.size);
}

template <class Space>
Matrix<Space> matrix(const compare::Csr& a) {
  return Matrix<Space>("operand", static_cast<int>(a.rows), static_cast<int>(a.cols),
                       static_cast<int>(a.entries()), view<double, Space>(a.values),
                       view<int, Space>(a.offsets), view<int, Space>(a.indices));
}

template <class View>
compare::Array array(const View& view) {
  return compare::array_of(view.data(), view.size());
}

template <class Crs>
compare::Result result_of(const Crs& c) {
  return {array(c.graph.row_map), array(c.graph.entries), array(c.values)};
}

/// Instantiates a trial for the GPU, if Kokkos has one, and for the host, and makes the one asked for.
template <template <class> class TrialOn>
TrialPointer make_trial(const Request& request) {
  if (request.place == compare::Place::device) {
    return std::make_unique<TrialOn<Kokkos::DefaultExecutionSpace>>(request);
  }
  return std::make_unique<TrialOn<Kokkos::DefaultHostExecutionSpace>>(request);
}

}  // namespace riffle::peers::kk
