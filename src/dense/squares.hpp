// Sums of squares that neither overflow nor underflow, in one pass (Blue's method).
#pragma once

#include <cmath>
#include <riffle/detail/complex.hpp>
#include <type_traits>

namespace riffle::detail {

/// Very small and very large numbers are scaled by a power of two before they are squared, and summed
/// apart. With none of those, the root has the bits of sqrt(dot(x, x)).
template <class Real>
struct Squares {
  static constexpr bool is_float = std::is_same_v<Real, float>;
  static constexpr auto least_plain = static_cast<Real>(is_float ? 0x1p-63 : 0x1p-511);
  static constexpr auto most_plain = static_cast<Real>(is_float ? 0x1p40 : 0x1p480);
  static constexpr auto up = static_cast<Real>(is_float ? 0x1p86 : 0x1p563);
  static constexpr auto down = static_cast<Real>(is_float ? 0x1p-88 : 0x1p-544);

  Real small;
  Real plain;
  Real large;

  static RIFFLE_INLINE Squares of(Real x) {
    const Real size = std::fabs(x);
    if (size > most_plain) return {0, 0, (size * down) * (size * down)};
    if (size < least_plain) return {(size * up) * (size * up), 0, 0};
    return {0, size * size, 0};
  }
  static RIFFLE_INLINE Squares of(Complex<Real> x) { return of(x.re) + of(x.im); }

  friend RIFFLE_INLINE Squares operator+(Squares a, Squares b) {
    return {a.small + b.small, a.plain + b.plain, a.large + b.large};
  }
  RIFFLE_INLINE void operator+=(Squares other) { *this = *this + other; }

  [[nodiscard]] RIFFLE_INLINE Real root() const {
    if (large > 0) return std::sqrt(large + plain * down * down) / down;
    // The small squares matter only beside a plain sum that can itself be scaled up.
    if (small > 0 && plain < least_plain) return std::sqrt(small + plain * up * up) / up;
    return std::sqrt(plain);
  }
};

}  // namespace riffle::detail
