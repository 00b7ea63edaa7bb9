// A sparse matrix times a dense vector.
#pragma once

#include <riffle/csr_matrix.hpp>
#include <riffle/detail/dense_views.hpp>
#include <riffle/detail/kernels/spmv.hpp>

namespace riffle {

/// y = alpha op(a) x + beta y. The vectors are contiguous, do not overlap, and have a's value type or its
/// double-precision form. Unless op transposes, the call never waits and a CUDA graph can capture it.
/// A transposed product forms transpose(a) in workspace, and waits.
template <Executor Exec, class Value, class Offset, class Index, class Space, detail::ArrayView XView,
          detail::ArrayView YView>
void spmv(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a, const XView& x, const YView& y,
          const ProductOptions<detail::ElementOf<YView>>& options = {}) {
  const auto matrix = a.template ref<Exec>();
  const detail::OperatorShape shape(a, options.op);
  const auto vectors = detail::product_vectors<Exec, Value>("spmv", shape, x, y);
  if (detail::overlap(matrix.values, matrix.nnz, vectors.y, shape.rows)) {
    detail::refuse("spmv: y overlaps the values of a");
  }
  detail::spmv(detail::device_of(exec), matrix, options.op, vectors.x, detail::update_of(options), vectors.y);
}

/// The same over raw arrays in the memory space of `exec`.
template <Executor Exec, class Value, class Offset, class Index, class Space, class Scalar>
void spmv(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a, const Scalar* x, Scalar* y,
          const ProductOptions<std::type_identity_t<Scalar>>& options = {}) {
  const detail::OperatorShape shape(a, options.op);
  spmv(exec, a, detail::wrap<Exec>("spmv", "x", x, shape.cols),
       detail::wrap<Exec>("spmv", "y", y, shape.rows), options);
}

}  // namespace riffle
