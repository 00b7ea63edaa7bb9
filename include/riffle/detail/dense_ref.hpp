// Dense operands as the compiled kernels take them.
#pragma once

#include <cstdint>
#include <riffle/detail/complex.hpp>
#include <riffle/types.hpp>
#include <type_traits>

namespace riffle::detail {

/// The double-precision type that is real or complex as Value is.
template <class Value>
using Wide = std::conditional_t<is_complex<Value>, Complex<double>, double>;

/// A matrix's value as a factor for vectors of the same or a wider type.
template <class Scalar, class Value>
RIFFLE_INLINE Scalar as_factor(Value value, [[maybe_unused]] bool conjugated) {
  if constexpr (is_complex<Value>) {
    return {value.re, conjugated ? -value.im : value.im};
  } else {
    return value;
  }
}

/// A dense matrix with any strides, counted in elements.
template <class T>
struct DenseRef {
  T* data;
  Count rows;
  Count cols;
  Count row_stride;
  Count column_stride;

  [[nodiscard]] RIFFLE_INLINE T* at(Count row, Count column) const {
    return data + row * row_stride + column * column_stride;
  }
  [[nodiscard]] DenseRef transposed() const { return {data, cols, rows, column_stride, row_stride}; }
  [[nodiscard]] DenseRef columns(Count first, Count count) const {
    return {at(0, first), rows, count, row_stride, column_stride};
  }
  /// Whether each row is contiguous, and starts on a multiple of `bytes`.
  [[nodiscard]] bool rows_aligned_to(Count bytes) const {
    return column_stride == 1 && reinterpret_cast<std::uintptr_t>(data) % bytes == 0 &&
           row_stride * sizeof(T) % bytes == 0;
  }
};

/// Turns a finished sum into alpha sum + beta old.
template <class Scalar>
struct Update {
  Scalar alpha;
  Scalar beta;

  [[nodiscard]] RIFFLE_INLINE bool reads_old() const { return !(beta == Scalar{}); }
  RIFFLE_INLINE void operator()(Scalar* target, Scalar sum) const {
    Scalar result = scaled(alpha, sum);
    if (reads_old()) result += scaled(beta, *target);
    *target = result;
  }
};

}  // namespace riffle::detail
