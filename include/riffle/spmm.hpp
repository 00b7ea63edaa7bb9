// A sparse matrix times a dense one, on either side. Dense matrices are Views of rank 2 with any strides.
#pragma once

#include <riffle/csr_matrix.hpp>
#include <riffle/detail/copying_plan.hpp>
#include <riffle/detail/dense_views.hpp>
#include <riffle/detail/kernels/spmm.hpp>

namespace riffle {

/// Where the sparse matrix stands: op(a) x, or x op(a).
enum class Side : std::uint8_t { left, right };

/// Which product `spmm_plan` prepares.
struct SpmmPlanOptions {
  Op op = Op::none;
  Side side = Side::left;
};

namespace detail {

/// Kernels have the sparse matrix on the left: x op(a) is the transpose of op(a)^T x^T.
constexpr Op op_on_the_left(Op op, Side side) {
  if (side == Side::left) return op;
  if (conjugates(op)) return transposes(op) ? Op::conjugate : Op::conjugate_transpose;
  return transposes(op) ? Op::none : Op::transpose;
}

template <class Value>
struct DensePair {
  DenseRef<const Value> x;
  DenseRef<Value> y;
};

/// The dense operands as the kernels take them, after checking their shapes and that they are apart.
template <class Exec, class Value, MatrixView XView, MatrixView YView>
DensePair<KernelType<Value>> product_matrices(const OperatorShape& a, Side side, const XView& x_view,
                                              const YView& y_view) {
  static_assert(!std::is_const_v<typename YView::value_type>, "y must be writable");
  const auto x = read_only(dense_ref<Exec, Value>(x_view));
  const auto y = dense_ref<Exec, Value>(y_view);
  const bool left = side == Side::left;
  if (left && x.rows != a.cols)
    refuse("spmm: ", a.name(), " has ", a.cols, " columns but x has ", x.rows, " rows");
  if (!left && x.cols != a.rows)
    refuse("spmm: x has ", x.cols, " columns but ", a.name(), " has ", a.rows, " rows");
  const Count rows = left ? a.rows : x.rows;
  const Count cols = left ? x.cols : a.cols;
  if (y.rows != rows || y.cols != cols)
    refuse("spmm: the product is ", rows, " by ", cols, " but y is ", y.rows, " by ", y.cols);
  if (!elements_are_distinct(y))
    refuse("spmm: y overlaps itself, with strides ", y.row_stride, " and ", y.column_stride);
  if (overlap(x, read_only(y))) refuse("spmm: x and y overlap");
  if (left) return {x, y};
  return {x.transposed(), y.transposed()};
}

template <class Exec, class Matrix, class XView, class YView>
void spmm_on(Side side, const Exec& exec, const Matrix& a, const XView& x, const YView& y,
             const ProductOptions<typename Matrix::value_type>& options) {
  const auto matrix = a.template ref<Exec>();
  const auto dense =
      product_matrices<Exec, typename Matrix::value_type>(OperatorShape(a, options.op), side, x, y);
  if (overlap(matrix.values, matrix.nnz, dense.y.data, span_of(dense.y)))
    refuse("spmm: y overlaps the values of a");
  spmm(device_of(exec), matrix, op_on_the_left(options.op, side), dense.x, update_of(options), dense.y);
}

}  // namespace detail

/// y = alpha op(a) x + beta y. Each column has the bits of `spmv`. If op transposes, the call forms
/// transpose(a) in workspace, and waits.
template <Executor Exec, class Value, class Offset, class Index, class Space, detail::MatrixView XView,
          detail::MatrixView YView>
void spmm(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a, const XView& x, const YView& y,
          const ProductOptions<std::type_identity_t<Value>>& options = {}) {
  detail::spmm_on(Side::left, exec, a, x, y, options);
}

/// y = alpha x op(a) + beta y. Unless op transposes, the call forms transpose(a) in workspace, and waits.
template <Executor Exec, class Value, class Offset, class Index, class Space, detail::MatrixView XView,
          detail::MatrixView YView>
void spmm(const Exec& exec, const XView& x, const CsrMatrix<Value, Offset, Index, Space>& a, const YView& y,
          const ProductOptions<std::type_identity_t<Value>>& options = {}) {
  detail::spmm_on(Side::right, exec, a, x, y, options);
}

/// A copy of a, transposed if the product needs that, for dense operands of any width and layout. It owns
/// workspace, so the calls on one plan must not overlap in time.
/// `update(exec, a)` copies new values, and `accept(exec, a)` takes an equal pattern that was built
/// separately.
template <class Exec, class Matrix>
class SpmmPlan
    : public detail::CopyingPlan<Exec, Matrix,
                                 detail::PlannedSpmm<detail::DeviceOf<Exec>, typename Matrix::Ref,
                                                     detail::KernelType<typename Matrix::value_type>>> {
  using Value = typename Matrix::value_type;

 public:
  /// Programs call `spmm_plan`.
  SpmmPlan(const Exec& exec, const Matrix& a, const SpmmPlanOptions& options)
      : SpmmPlan::CopyingPlan("spmm", a,
                              detail::plan_spmm(detail::device_of(exec), a.template ref<Exec>(),
                                                detail::op_on_the_left(options.op, options.side))),
        shape_(a, options.op),
        side_(options.side) {}

  /// y = alpha (the planned product with x) + beta y, with the values last copied. Never allocates or waits.
  template <detail::MatrixView XView, detail::MatrixView YView>
  void run(const Exec& exec, const XView& x, const YView& y, const Scaling<Value>& scaling = {}) {
    const auto dense = detail::product_matrices<Exec, Value>(shape_, side_, x, y);
    this->planned().run(detail::device_of(exec), dense.x, detail::update_of(scaling), dense.y);
  }

 private:
  detail::OperatorShape shape_;
  Side side_;
};

/// Copies `a`, values included. May wait.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto spmm_plan(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
               const SpmmPlanOptions& options = {}) {
  return SpmmPlan<Exec, CsrMatrix<Value, Offset, Index, Space>>(exec, a, options);
}

}  // namespace riffle
