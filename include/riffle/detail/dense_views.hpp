// Checks on the dense operands of a call.
#pragma once

#include <riffle/detail/dense_ref.hpp>
#include <riffle/detail/views.hpp>
#include <riffle/scaling.hpp>

namespace riffle::detail {

template <class Options>
auto update_of(const Options& options) {
  return Update<KernelType<decltype(options.alpha)>>{kernel_value(options.alpha), kernel_value(options.beta)};
}

/// Whether two contiguous arrays share a byte.
template <class A, class B>
bool overlap(const A* a, Count a_size, const B* b, Count b_size) {
  const auto address = [](const auto* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  return a_size > 0 && b_size > 0 && address(a) < address(b + b_size) && address(b) < address(a + a_size);
}

/// The rows and columns of op(a).
struct OperatorShape {
  Count rows;
  Count cols;
  Op op;

  template <class Matrix>
  OperatorShape(const Matrix& a, Op how)
      : rows(transposes(how) ? a.cols() : a.rows()), cols(transposes(how) ? a.rows() : a.cols()), op(how) {}

  [[nodiscard]] const char* name() const { return transposes(op) ? "the transpose of a" : "a"; }
};

template <class Scalar>
struct VectorPair {
  const Scalar* x;
  Scalar* y;
};

/// The vectors of y = op(a) x, after checking their types, their sizes and that they are apart.
template <class Exec, class Value, ArrayView XView, ArrayView YView>
auto product_vectors(const char* operation, const OperatorShape& shape, const XView& x, const YView& y) {
  using Scalar = KernelType<ElementOf<YView>>;
  static_assert(!std::is_const_v<typename YView::value_type>, "y must be writable");
  static_assert(std::is_same_v<KernelType<ElementOf<XView>>, Scalar>, "x and y must have one element type");
  static_assert(std::is_same_v<Scalar, KernelType<Value>> || std::is_same_v<Scalar, Wide<KernelType<Value>>>,
                "the vectors must have the matrix's value type, or its double-precision form");
  if (static_cast<Count>(x.extent(0)) != shape.cols) {
    refuse(operation, ": ", shape.name(), " has ", shape.cols, " columns but x has ", x.extent(0),
           " elements");
  }
  if (static_cast<Count>(y.extent(0)) != shape.rows) {
    refuse(operation, ": ", shape.name(), " has ", shape.rows, " rows but y has ", y.extent(0), " elements");
  }
  const VectorPair<Scalar> vectors{kernel_pointer(contiguous_data<Exec>(operation, "x", x)),
                                   kernel_pointer(contiguous_data<Exec>(operation, "y", y))};
  if (overlap(vectors.x, shape.cols, vectors.y, shape.rows)) refuse(operation, ": x and y overlap");
  return vectors;
}

template <class View>
concept MatrixView = Kokkos::is_view_v<View> && View::rank() == 2;

template <class Exec, class Value, MatrixView View>
auto dense_ref(const View& view) {
  static_assert(can_access<Exec, typename View::memory_space>,
                "the execution space cannot access the memory space of this View");
  static_assert(std::is_same_v<KernelType<typename View::value_type>, KernelType<Value>>,
                "a dense matrix must have the sparse one's value type");
  auto* data = kernel_pointer(view.data());
  const auto count = [](auto size) { return static_cast<Count>(size); };
  return DenseRef<std::remove_pointer_t<decltype(data)>>{data, count(view.extent(0)), count(view.extent(1)),
                                                         count(view.stride(0)), count(view.stride(1))};
}

template <class T>
DenseRef<const T> read_only(const DenseRef<T>& a) {
  return {a.data, a.rows, a.cols, a.row_stride, a.column_stride};
}

/// The elements from a dense matrix's first to its last.
template <class T>
Count span_of(const DenseRef<T>& a) {
  return a.rows == 0 || a.cols == 0 ? 0 : (a.rows - 1) * a.row_stride + (a.cols - 1) * a.column_stride + 1;
}

/// Whether two dense matrices may share an element. Blocks side by side in one array do not.
template <class T>
bool overlap(DenseRef<const T> a, DenseRef<const T> b) {
  if (!overlap(a.data, span_of(a), b.data, span_of(b))) return false;
  for (int side = 0; side < 2; ++side, a = a.transposed(), b = b.transposed()) {
    const Count period = a.row_stride;
    if (period == 0 || period != b.row_stride) continue;
    const Count gap = ((b.data - a.data) % period + period) % period;
    if ((a.cols - 1) * a.column_stride < gap && gap + (b.cols - 1) * b.column_stride < period) return false;
  }
  return true;
}

/// Whether the strides give each element a place of its own, by nesting one dimension inside the other.
template <class T>
bool elements_are_distinct(const DenseRef<T>& a) {
  const auto rows_nest = [](const DenseRef<T>& m) {
    return (m.cols <= 1 || m.column_stride > 0) &&
           (m.rows <= 1 || m.row_stride > (m.cols - 1) * m.column_stride);
  };
  return span_of(a) == 0 || rows_nest(a) || rows_nest(a.transposed());
}

}  // namespace riffle::detail
