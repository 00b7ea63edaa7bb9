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

}  // namespace riffle::detail
