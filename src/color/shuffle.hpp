// Seeded randomness that needs no state, so that every lane can work out its own part.
#pragma once

#include <cstdint>

#include "team/arithmetic.hpp"

namespace riffle::detail {

/// The draw-th output of the SplitMix64 generator.
RIFFLE_INLINE std::uint64_t random_word(std::uint64_t seed, std::uint64_t draw) {
  std::uint64_t word = seed + (draw + 1) * 0x9e3779b97f4a7c15ULL;
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9ULL;
  word = (word ^ (word >> 27)) * 0x94d049bb133111ebULL;
  return word ^ (word >> 31);
}

/// A permutation of 0 to size - 1, the same for either index type. It mixes the bits of a number
/// reversibly, and repeats that until the result is in range.
template <class Index>
class Shuffle {
  using Word = std::make_unsigned_t<Index>;

 public:
  Shuffle() = default;
  Shuffle(Count size, std::uint64_t seed) : size_(static_cast<Word>(size)) {
    const int bits = highest_bit(static_cast<std::uint64_t>(larger<Count>(size - 1, 1))) + 1;
    mask_ = static_cast<Word>((std::uint64_t{1} << bits) - 1);
    fold_ = (bits + 1) / 2;
    for (int round = 0; round < rounds; ++round) keys_[round] = static_cast<Word>(random_word(seed, round));
  }

  /// Numbers from `size` on stay as they are.
  RIFFLE_INLINE Index operator()(Index number) const {
    auto word = static_cast<Word>(number);
    if (word >= size_) return number;
    for (bool in_range = false; !in_range; in_range = word < size_) {
      RIFFLE_UNROLL
      for (const Word key : keys_) {
        word = (word * static_cast<Word>(0x9e3779b97f4a7c15ULL) + key) & mask_;
        word ^= word >> fold_;
      }
    }
    return static_cast<Index>(word);
  }

 private:
  static constexpr int rounds = 3;

  Word size_ = 0;
  Word mask_ = 0;
  int fold_ = 1;
  Word keys_[rounds] = {};
};

}  // namespace riffle::detail
