// The named functions of one and two numbers.
#pragma once

#include <cmath>
#include <riffle/detail/kernels/dense.hpp>
#include <riffle/everyday_options.hpp>

#include "dense/squares.hpp"

namespace riffle::detail::everyday {

template <class Value>
RIFFLE_INLINE Value from_real(RealPart<Value> x) {
  if constexpr (is_complex<Value>) {
    return {x, 0};
  } else {
    return x;
  }
}

template <class Value>
RIFFLE_INLINE RealPart<Value> real_part(Value x) {
  if constexpr (is_complex<Value>) {
    return x.re;
  } else {
    return x;
  }
}

template <class Value>
RIFFLE_INLINE RealPart<Value> magnitude(Value x) {
  if constexpr (is_complex<Value>) {
    return Squares<RealPart<Value>>::of(x).root();
  } else {
    return std::fabs(x);
  }
}

/// Complex numbers divide by Smith's method, which squares neither part.
template <class Value>
RIFFLE_INLINE Value quotient(Value a, Value b) {
  if constexpr (is_complex<Value>) {
    if (b.im == 0) return {a.re / b.re, a.im / b.re};
    if (std::fabs(b.re) < std::fabs(b.im)) {
      a = {a.im, -a.re};
      b = {b.im, -b.re};
    }
    const auto ratio = b.im / b.re;
    const auto divisor = b.re + b.im * ratio;
    return {(a.re + a.im * ratio) / divisor, (a.im - a.re * ratio) / divisor};
  } else {
    return a / b;
  }
}

/// For the functions that IEEE 754 defines to the bit.
template <class Value>
RIFFLE_INLINE Value exact_function(Unary function, Value x) {
  if constexpr (is_complex<Value>) {
    switch (function) {
      case Unary::negate:
        return {-x.re, -x.im};
      case Unary::conjugate:
        return conjugate(x);
      case Unary::real:
        return {x.re, 0};
      case Unary::imag:
        return {x.im, 0};
      case Unary::abs:
        return {magnitude(x), 0};
      default:
        return x * x;
    }
  } else {
    switch (function) {
      case Unary::negate:
        return -x;
      case Unary::imag:
        return 0;
      case Unary::abs:
        return std::fabs(x);
      case Unary::square:
        return x * x;
      case Unary::sqrt:
        return std::sqrt(x);
      case Unary::sign:
        return std::fabs(x) > 0 ? std::copysign(Value{1}, x) : x;
      case Unary::relu:
        return x < 0 ? 0 : x;
      case Unary::floor:
        return std::floor(x);
      case Unary::ceil:
        return std::ceil(x);
      case Unary::round:
        return std::rint(x);
      case Unary::trunc:
        return std::trunc(x);
      default:
        return x;
    }
  }
}

template <class Real>
RIFFLE_INLINE Real transcendental_function(Unary function, Real x) {
  switch (function) {
    case Unary::sin:
      return std::sin(x);
    case Unary::tan:
      return std::tan(x);
    case Unary::asin:
      return std::asin(x);
    case Unary::atan:
      return std::atan(x);
    case Unary::sinh:
      return std::sinh(x);
    case Unary::tanh:
      return std::tanh(x);
    case Unary::asinh:
      return std::asinh(x);
    case Unary::atanh:
      return std::atanh(x);
    case Unary::expm1:
      return std::expm1(x);
    default:
      return std::log1p(x);
  }
}

/// A comparison, as the outcomes that satisfy it, so that one loop with no branch serves all six.
struct Comparison {
  static constexpr unsigned unordered = 1;
  static constexpr unsigned below = 2;
  static constexpr unsigned above = 4;
  static constexpr unsigned same = 8;
  unsigned outcomes;

  static bool includes(Binary function) { return function >= Binary::equal && function < Binary::min; }
  static Comparison of(Binary function) {
    switch (function) {
      case Binary::equal:
        return {same};
      case Binary::less:
        return {below};
      case Binary::less_equal:
        return {below | same};
      case Binary::greater:
        return {above};
      case Binary::greater_equal:
        return {above | same};
      default:
        return {unordered | below | above};
    }
  }

  template <class Value>
  [[nodiscard]] RIFFLE_INLINE unsigned holds(Value a, Value b) const {
    if constexpr (is_complex<Value>) {
      return outcomes >> (a == b ? 3 : 0) & 1;
    } else {
      return outcomes >> (static_cast<int>(a <= b) + 2 * static_cast<int>(a >= b)) & 1;
    }
  }
};

struct Multiply {
  template <class Value>
  RIFFLE_INLINE Value operator()(Value a, Value b) const {
    return a * b;
  }
};

/// The functions other than a product or a quotient.
struct CompareOrChoose {
  Binary function;
  Comparison comparison;

  static CompareOrChoose of(Binary function) { return {function, Comparison::of(function)}; }

  template <class Value>
  RIFFLE_INLINE Value operator()(Value a, Value b) const {
    if constexpr (!is_complex<Value>) {
      if (function >= Binary::min) {
        const Value least = b < a ? b : a;
        const Value most = b > a ? b : a;
        return b != b ? b : function == Binary::min ? least : most;
      }
    }
    return from_real<Value>(static_cast<RealPart<Value>>(comparison.holds(a, b)));
  }
};

}  // namespace riffle::detail::everyday
