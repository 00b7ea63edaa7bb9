// Kokkos Kernels' CrsMatrix, in and out with no copy. The program supplies and links Kokkos Kernels.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <riffle/csr_matrix.hpp>

namespace riffle {

/// A matrix that shares the three Views of `a`. Validates as `csr_matrix` does.
template <Executor Exec, class... Types>
auto from_kokkos_kernels(const Exec& exec, const KokkosSparse::CrsMatrix<Types...>& a,
                         Validation validation = Validation::full) {
  return csr_matrix(exec, a.numRows(), a.numCols(), a.graph.row_map, a.graph.entries, a.values,
                    {.validation = validation});
}

/// A read-only CrsMatrix for the execution space of `exec` that shares the three Views of `a`.
template <class Exec, class Value, class Offset, class Index, class Space>
  requires Kokkos::is_execution_space_v<Exec>
auto to_kokkos_kernels(const Exec& /*exec*/, const CsrMatrix<Value, Offset, Index, Space>& a) {
  using Crs =
      KokkosSparse::CrsMatrix<const Value, const Index, Kokkos::Device<Exec, Space>, void, const Offset>;
  if (a.base() != IndexBase::zero)
    detail::refuse("to_kokkos_kernels: Kokkos Kernels counts from 0 but a counts from 1");
  return Crs("riffle", static_cast<Index>(a.rows()), static_cast<Index>(a.cols()),
             static_cast<Offset>(a.nnz()), a.values(), a.row_offsets(), a.columns());
}

}  // namespace riffle
