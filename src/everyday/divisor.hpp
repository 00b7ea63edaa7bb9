// Division of many counts by one.
#pragma once

#include <bit>

#include "team/arithmetic.hpp"

namespace riffle::detail::everyday {

/// Divides a count below 2^31 by a product and a shift (Granlund and Montgomery). Zero divides nothing.
class Divisor {
 public:
  explicit Divisor(Count by) : by_(by) {
    if (by == 0 || by >> narrow_bits != 0) return;
    shift_ = narrow_bits + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(by - 1)));
    factor_ = static_cast<std::uint32_t>((Count{1} << shift_) / by + 1);
  }

  RIFFLE_INLINE operator Count() const { return by_; }

  friend RIFFLE_INLINE Count divide(Count count, const Divisor& divisor) {
    if (count >> narrow_bits != 0) return count / divisor.by_;
    return static_cast<Count>(std::uint64_t{divisor.factor_} * static_cast<std::uint32_t>(count) >>
                              divisor.shift_);
  }

 private:
  static constexpr int narrow_bits = 31;

  Count by_;
  std::uint32_t factor_ = 0;
  int shift_ = 0;
};

}  // namespace riffle::detail::everyday
