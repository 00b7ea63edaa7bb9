// How the terms of a matrix are dealt among teams of many lanes, each of which sums some of its columns.
#pragma once

#include "team/arithmetic.hpp"
#include "tuning/transpose.hpp"

namespace riffle::detail {

/// Deals the columns to 2^bits hands in rounds. Each round has an order of its own, so that neither heavy
/// neighbours nor a stride fill one hand.
struct Hands {
  int bits;
  /// A hand gets 2^neighbour_bits neighbouring columns at a time, so that it writes whole sectors of memory.
  int neighbour_bits;

  [[nodiscard]] RIFFLE_INLINE int count() const { return 1 << bits; }
  [[nodiscard]] RIFFLE_INLINE int rounds(Count cols) const {
    return static_cast<int>(((cols - 1) >> (bits + neighbour_bits)) + 1) << neighbour_bits;
  }
  [[nodiscard]] RIFFLE_INLINE unsigned round_of(unsigned column) const {
    return with_neighbour(column >> bits, column);
  }
  [[nodiscard]] RIFFLE_INLINE int hand_of(unsigned column) const {
    return shuffled(column >> neighbour_bits, column >> (bits + neighbour_bits));
  }
  [[nodiscard]] RIFFLE_INLINE unsigned column_of(int hand, unsigned round) const {
    const unsigned order = round >> neighbour_bits;
    return with_neighbour((order << bits | shuffled(hand, order)) << neighbour_bits, round);
  }

 private:
  [[nodiscard]] RIFFLE_INLINE unsigned with_neighbour(unsigned high, unsigned low) const {
    const unsigned mask = (1U << neighbour_bits) - 1;
    return (high & ~mask) | (low & mask);
  }
  [[nodiscard]] RIFFLE_INLINE int shuffled(unsigned place, unsigned order) const {
    return static_cast<int>(place ^ order * 0x9E3779B1U >> 20) & (count() - 1);
  }
};

/// Terms to a lane, in both launches.
template <class Tuning, class Scalar>
inline constexpr int dealt_items = Tuning::items * 8 / larger<int>(sizeof(Scalar), 8);

template <class Device>
Hands hands_for(Count nnz, Count cols) {
  using Tuning = typename Device::Tuning::Transpose::Deal;
  Hands hands{0, Tuning::neighbour_bits(cols)};
  while (hands.count() < Tuning::lanes && Tuning::needs_more(hands.count(), nnz, cols)) ++hands.bits;
  return hands;
}

inline constexpr unsigned no_column = ~0U;

/// Each tile's terms, sorted into piles: one for each hand, and then perhaps one for each hand's heavy
/// column.
template <class Scalar>
struct DealtTerms {
  Hands hands;
  const unsigned* heavy_columns;  ///< For each hand, or `no_column`. Null if there are no such piles.
  Count tiles;
  Scalar* terms;
  std::uint16_t* rounds;  ///< Of each term's column.
  std::uint16_t* starts;  ///< For each tile, where each pile starts, then the tile's size.
  int* weights;           ///< Of each pile, from a sample of tiles; or null.

  [[nodiscard]] RIFFLE_INLINE int piles() const { return hands.count() * (heavy_columns != nullptr ? 2 : 1); }
  [[nodiscard]] RIFFLE_INLINE bool is_heavy(int hand, unsigned column) const {
    return heavy_columns != nullptr && heavy_columns[hand] == column;
  }
  [[nodiscard]] RIFFLE_INLINE std::uint16_t* starts_of(Count tile) const {
    return starts + tile * (piles() + 1);
  }
};

}  // namespace riffle::detail
