// The low colors of a vertex's neighbours, gathered by one thread a vector of neighbours at a time.
// A row's last vector runs on into the next row, so short rows of any length take the same branches.
#pragma once

#include <utility>

#include "color/pass.hpp"

namespace riffle::detail {

template <class Memory, class Index, int Words>
class ColorMasks {
  using Word = std::make_unsigned_t<Index>;
  using States [[gnu::vector_size(32)]] = Index;
  using Masks [[gnu::vector_size(32)]] = Word;

 public:
  /// How many entries past its end the read of a row may go.
  static constexpr int width = 32 / sizeof(Index);
  /// A word's top bit takes all states that belong to no other bit.
  static constexpr int colors_per_word = 8 * sizeof(Index) - 1;

  /// `states` is indexed by the columns as they are stored.
  RIFFLE_INLINE void add_row(const Index* states, const Index* columns, Index length) {
    for (; length > 0; length -= width, columns += width) {
      add(states, columns, length, std::make_integer_sequence<int, width>{});
    }
  }

  /// The lowest color that is free and is not `also_taken`, or `no_color` if the masks hold none.
  [[nodiscard]] RIFFLE_INLINE Index lowest_free(Index also_taken) const {
    for (int word = 0; word < Words; ++word) {
      const Word place = static_cast<Word>(also_taken) - word * colors_per_word;
      const Word taken =
          fold(taken_[word], [](const auto& a, const auto& b, auto& both) RIFFLE_INLINED { both = a | b; });
      const Word free = ~(taken | Word{1} << smaller<Word>(place, colors_per_word)) & largest<Index>;
      if (free != 0) return word * colors_per_word + lowest_bit(free);
    }
    return no_color;
  }

  /// The state of the earliest uncolored neighbour, or 0 if there is none.
  [[nodiscard]] RIFFLE_INLINE Index earliest() const {
    return fold(earliest_,
                [](const auto& a, const auto& b, auto& both) RIFFLE_INLINED { both = a < b ? a : b; });
  }

 private:
  template <int... Lane>
  RIFFLE_INLINE void add(const Index* states, const Index* columns, Index length,
                         std::integer_sequence<int, Lane...> /*lanes*/) {
    static_assert(no_color == ~0, "a true comparison turns a state into no_color");
    const States found = States{Memory::atomic_load(states + columns[Lane])...} | (States{Lane...} >= length);
    earliest_ = found < earliest_ ? found : earliest_;
    const Masks top = Masks{} + colors_per_word;
    for (int word = 0; word < Words; ++word) {
      const Masks place = reinterpret_cast<Masks>(found) - static_cast<Word>(word * colors_per_word);
      taken_[word] |= (Masks{} + 1) << (place < top ? place : top);
    }
  }

  /// Vectors go by reference, since their way of passing by value depends on the instruction set.
  template <class Vector, class Combine>
  static RIFFLE_INLINE auto fold(const Vector& lanes, const Combine& combine) {
    Vector all = lanes;
    if constexpr (width == 8) {
      combine(all, __builtin_shufflevector(all, all, 4, 5, 6, 7, 0, 1, 2, 3), all);
      combine(all, __builtin_shufflevector(all, all, 2, 3, 0, 1, 6, 7, 4, 5), all);
      combine(all, __builtin_shufflevector(all, all, 1, 0, 3, 2, 5, 4, 7, 6), all);
    } else {
      combine(all, __builtin_shufflevector(all, all, 2, 3, 0, 1), all);
      combine(all, __builtin_shufflevector(all, all, 1, 0, 3, 2), all);
    }
    return all[0];
  }

  Masks taken_[Words] = {};
  States earliest_ = {};
};

}  // namespace riffle::detail
