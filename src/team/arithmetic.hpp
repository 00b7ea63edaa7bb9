// Integer helpers that take their arguments by value, as device code needs for constants.
#pragma once

#include <riffle/backends/bits.hpp>
#include <riffle/backends/function.hpp>
#include <riffle/backends/kernel.hpp>
#include <riffle/types.hpp>
#include <type_traits>

namespace riffle::detail {

template <class T>
RIFFLE_INLINE constexpr T smaller(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}

template <class T>
RIFFLE_INLINE constexpr T larger(T a, std::type_identity_t<T> b) {
  return a < b ? b : a;
}

/// For a count that is not negative.
template <class T>
RIFFLE_INLINE constexpr T divide_up(T count, std::type_identity_t<T> size) {
  return count == 0 ? 0 : (count - 1) / size + 1;
}

/// The largest value of a signed integer type, usable in device code.
template <class T>
inline constexpr T largest = static_cast<T>(~std::make_unsigned_t<T>{0} >> 1);

}  // namespace riffle::detail
