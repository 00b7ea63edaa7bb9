// Eigen's row-major sparse matrices, in and out with no copy. The program supplies Eigen 3.4 or later.
#pragma once

#include <Eigen/SparseCore>
#include <riffle/csr_matrix.hpp>

namespace riffle {

/// A matrix over the arrays of a compressed SparseMatrix, Map or Ref, which must outlive it and keep its
/// pattern. `exec` runs on the host. Validates as `csr_matrix` does.
template <Executor Exec, class Derived>
auto from_eigen(const Exec& exec, const Eigen::SparseCompressedBase<Derived>& a,
                Validation validation = Validation::full) {
  static_assert(Derived::IsRowMajor,
                "Riffle's matrices are by rows: use Eigen::RowMajor, or pass a.transpose()");
  static_assert(std::is_same_v<detail::MemorySpaceOf<Exec>, Kokkos::HostSpace>,
                "Eigen's arrays are in host memory");
  if (!a.isCompressed())
    detail::refuse("from_eigen: the matrix is not compressed; call makeCompressed first");
  const auto* offsets = a.outerIndexPtr();
  if (offsets == nullptr) detail::refuse("from_eigen: a sparse vector has no row offsets");
  if (offsets[0] != 0) detail::refuse("from_eigen: a block of rows must start with the matrix's first entry");
  return csr_matrix(exec, a.rows(), a.cols(), offsets[a.rows()], offsets, a.innerIndexPtr(), a.valuePtr(),
                    {.validation = validation});
}

/// A temporary matrix would be gone before its use.
template <Executor Exec, class Scalar, int Options, class Index>
void from_eigen(const Exec&, Eigen::SparseMatrix<Scalar, Options, Index>&&, Validation = {}) = delete;

/// A read-only Map over the arrays of `a`, which must outlive it. Eigen needs indices from 0, and sorted
/// rows with no duplicates, as every result has.
template <class Value, class Index>
auto to_eigen(const CsrMatrix<Value, Index, Index, Kokkos::HostSpace>& a) {
  if (a.base() != IndexBase::zero) detail::refuse("to_eigen: Eigen counts from 0 but a counts from 1");
  if (!a.is_canonical()) detail::refuse("to_eigen: a is not known to be canonical; call canonicalize first");
  return Eigen::Map<const Eigen::SparseMatrix<Value, Eigen::RowMajor, Index>>(
      a.rows(), a.cols(), a.nnz(), a.row_offsets().data(), a.columns().data(), a.values().data());
}

template <class Value, class Index>
void to_eigen(CsrMatrix<Value, Index, Index, Kokkos::HostSpace>&&) = delete;

}  // namespace riffle
