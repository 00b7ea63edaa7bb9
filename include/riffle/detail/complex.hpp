// The kernels' complex number. It has the layout of std::complex and Kokkos::complex, needs only its
// parts' alignment, and multiplies by the plain formula on every backend.
#pragma once

#include <riffle/backends/function.hpp>

namespace riffle::detail {

template <class Real>
struct Complex {
  Real re;
  Real im;

  friend RIFFLE_INLINE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend RIFFLE_INLINE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend RIFFLE_INLINE Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend RIFFLE_INLINE bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
  RIFFLE_INLINE Complex& operator+=(Complex other) { return *this = *this + other; }
};

template <class Value>
inline constexpr bool is_complex = false;
template <class Real>
inline constexpr bool is_complex<Complex<Real>> = true;

template <class Value>
RIFFLE_INLINE Value conjugate(Value value) {
  if constexpr (is_complex<Value>) value.im = -value.im;
  return value;
}

/// The multiplicative identity. `Value{}` is +0.
template <class Value>
RIFFLE_INLINE Value one() {
  if constexpr (is_complex<Value>) {
    return {1, 0};
  } else {
    return 1;
  }
}

/// factor * value, except that a factor of exactly one keeps the value: (1 + 0i)(inf + 0i) has a NaN.
template <class Value>
RIFFLE_INLINE Value scaled(Value factor, Value value) {
  if constexpr (is_complex<Value>) {
    if (factor == one<Value>()) return value;
  }
  return factor * value;
}

}  // namespace riffle::detail
