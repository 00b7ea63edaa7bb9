// Small steps on the terms of a sum.
#pragma once

#include <bit>
#include <riffle/detail/kernels/add.hpp>

namespace riffle::detail {

template <class Value>
inline constexpr bool has_values = !std::is_same_v<Value, NoValue>;

template <class Offset, class Index>
ScaledCsr<NoValue, Offset, Index> pattern_term(const PatternRef<Offset, Index>& pattern) {
  return {{}, {pattern, nullptr}};
}

/// The value or +0, by a mask: a CPU would mispredict the branch. A sum that starts from +0 is never -0,
/// so adding +0 to it changes nothing.
template <class Value>
RIFFLE_INLINE Value zero_unless(bool keep, Value value) {
  if constexpr (!has_values<Value>) {
    return value;
  } else if constexpr (is_complex<Value>) {
    return {zero_unless(keep, value.re), zero_unless(keep, value.im)};
  } else {
    using Bits = std::conditional_t<sizeof(Value) == 8, std::uint64_t, std::uint32_t>;
    return std::bit_cast<Value>(std::bit_cast<Bits>(value) & (0 - static_cast<Bits>(keep)));
  }
}

}  // namespace riffle::detail
