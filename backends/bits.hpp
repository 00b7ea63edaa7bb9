// Bit counting, as single instructions on every backend.
#pragma once

#include <bit>
#include <concepts>
#include <riffle/backends/function.hpp>

namespace riffle::detail {

template <std::unsigned_integral Word>
RIFFLE_INLINE int count_bits(Word word) {
#if defined(__CUDA_ARCH__)
  return sizeof(Word) == 8 ? __popcll(word) : __popc(word);
#else
  return std::popcount(word);
#endif
}

/// The position of the lowest set bit. Needs word != 0.
template <std::unsigned_integral Word>
RIFFLE_INLINE int lowest_bit(Word word) {
#if defined(__CUDA_ARCH__)
  return (sizeof(Word) == 8 ? __ffsll(word) : __ffs(word)) - 1;
#else
  return __builtin_ctzll(word);
#endif
}

/// The position of the highest set bit, or -1 for zero.
template <std::unsigned_integral Word>
RIFFLE_INLINE int highest_bit(Word word) {
#if defined(__CUDA_ARCH__)
  return sizeof(Word) == 8 ? 63 - __clzll(word) : 31 - __clz(word);
#else
  return static_cast<int>(std::bit_width(word)) - 1;
#endif
}

}  // namespace riffle::detail
