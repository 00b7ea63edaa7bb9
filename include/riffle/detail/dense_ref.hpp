// Dense operands as the compiled kernels take them.
#pragma once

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
