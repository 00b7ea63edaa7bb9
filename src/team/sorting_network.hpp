// A bitonic sorting network for 32-bit words, in a CPU's vector registers. It has no branch that depends
// on the data, and sorts a few hundred words in the time of one round of a scalar merge.
#pragma once

#include <cstdint>
#include <riffle/backends/function.hpp>

namespace riffle::detail {

class SortingNetwork {
  using Vector [[gnu::vector_size(32), gnu::aligned(4), gnu::may_alias]] = std::uint32_t;
  static constexpr int width = 8;
  static constexpr int block = 8;  // Vectors held in registers at once.

 public:
  /// How far past their end `sort` may read and write its arrays.
  static constexpr int padding = width * block;

  /// Sorts the words (from[i] - least) << slot_bits | i into `to`.
  [[gnu::always_inline]] static void sort(const std::uint32_t* from, int size, std::uint32_t least,
                                          int slot_bits, std::uint32_t* to) {
    const Source source{from, size, least, slot_bits};
    Vector* vectors = vectors_in(to);
    int done = 0;
    for (; size - done * width > padding / 2; done += block) sort_block<block>(source, done, vectors);
    const int left = size - done * width;
    const int count = left > 0 ? done + block : done;
    if (left > 2 * width) {
      sort_block<4>(source, done, vectors);
    } else if (left > width) {
      sort_block<2>(source, done, vectors);
    } else if (left > 0) {
      sort_block<1>(source, done, vectors);
    }
    for (int half = block; half < count; half *= 2) {
      for (int first = 0; first + half < count; first += 2 * half) {
        merge_halves(vectors + first, half, count - first < 2 * half ? count - first : 2 * half);
      }
    }
  }

  /// Takes sorted words apart: each becomes first_slot + i, and its from[i] goes to `to`.
  [[gnu::always_inline]] static void unpack(std::uint32_t* words, int size, std::uint32_t least,
                                            int slot_bits, std::uint32_t first_slot, std::uint32_t* to) {
    for (int i = 0; i * width < size; ++i) {
      const Vector word = vectors_in(words)[i];
      vectors_in(to)[i] = (word >> slot_bits) + least;
      vectors_in(words)[i] = (word & ((1U << slot_bits) - 1)) + first_slot;
    }
  }

 private:
  // Deducing this type with auto would lose its loose alignment.
  static Vector* vectors_in(std::uint32_t* words) { return reinterpret_cast<Vector*>(words); }

  struct Source {
    const std::uint32_t* from;
    int size;
    std::uint32_t least;
    int slot_bits;

    [[gnu::always_inline]] void load(int index, Vector& to) const {
      using Signed [[gnu::vector_size(32)]] = int;
      const Signed slots = Signed{0, 1, 2, 3, 4, 5, 6, 7} + index * width;
      to = (reinterpret_cast<const Vector*>(from)[index] - least) << slot_bits |
           __builtin_convertvector(slots | (slots >= size), Vector);
    }
  };

  [[gnu::always_inline]] static void order(Vector& low, Vector& high) {
    const Vector a = low;
    const Vector b = high;
    low = a < b ? a : b;
    high = a < b ? b : a;
  }

  [[gnu::always_inline]] static void reverse(Vector& v) {
    v = __builtin_shufflevector(v, v, 7, 6, 5, 4, 3, 2, 1, 0);
  }

  [[gnu::always_inline]] static void swap_halves(Vector& a, Vector& b) {
    const Vector lows = __builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11);
    b = __builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15);
    a = lows;
  }

  [[gnu::always_inline]] static void interleave(Vector& a, Vector& b) {
    const Vector lows = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
    b = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
    a = lows;
  }

  // Orders each word with the one whose index differs by Mask, whose highest bit is Top.
  template <int Mask, int Top>
  [[gnu::always_inline]] static void order_within(Vector& v) {
    Vector high = __builtin_shufflevector(v, v, Mask, 1 ^ Mask, 2 ^ Mask, 3 ^ Mask, 4 ^ Mask, 5 ^ Mask,
                                          6 ^ Mask, 7 ^ Mask);
    order(v, high);
    constexpr int step = width / Top;
    v = __builtin_shufflevector(v, high, 0, 1 + (1 & Top) * step, 2 + (2 & Top) * step, 3 + (3 & Top) * step,
                                4 + (4 & Top) * step, 5 + (5 & Top) * step, 6 + (6 & Top) * step,
                                7 + (7 & Top) * step);
  }

  [[gnu::always_inline]] static void sort_within(Vector& v) {
    order_within<1, 1>(v);
    order_within<3, 2>(v);
    order_within<1, 1>(v);
    order_within<7, 4>(v);
    order_within<2, 2>(v);
    order_within<1, 1>(v);
  }

  // Leaves each of eight vectors sorted, at a third of the cost: sorts their columns, then transposes.
  [[gnu::always_inline]] static void sort_columns(Vector* v) {
    constexpr int pairs[19][2] = {{0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6},
                                  {3, 7}, {0, 1}, {2, 3}, {4, 5}, {6, 7}, {2, 4}, {3, 5},
                                  {1, 4}, {3, 6}, {1, 2}, {3, 4}, {5, 6}};
    RIFFLE_UNROLL_ON_HOST
    for (const auto& pair : pairs) order(v[pair[0]], v[pair[1]]);
    for (int i = 0; i < block; i += 4) {
      interleave(v[i], v[i + 2]);
      interleave(v[i + 1], v[i + 3]);
      interleave(v[i], v[i + 1]);
      interleave(v[i + 2], v[i + 3]);
    }
    for (int i = 0; i < 4; ++i) swap_halves(v[i], v[i + 4]);
  }

  // Sorts each half of Count vectors, given that each half is bitonic.
  template <int Count>
  [[gnu::always_inline]] static void finish_halves(Vector* v) {
    if constexpr (Count == 2) {
      swap_halves(v[0], v[1]);
      for (int stage = 0; stage < 3; ++stage) {
        order(v[0], v[1]);
        interleave(v[0], v[1]);
      }
      swap_halves(v[0], v[1]);
    } else {
      finish<Count / 2>(v);
      finish<Count / 2>(v + Count / 2);
    }
  }

  template <int Count>
  [[gnu::always_inline]] static void finish(Vector* v) {
    for (int i = 0; i < Count / 2; ++i) order(v[i], v[i + Count / 2]);
    finish_halves<Count>(v);
  }

  // Merges Count sorted vectors into one sequence.
  template <int Count>
  [[gnu::always_inline]] static void merge_vectors(Vector* v) {
    if constexpr (Count > 1) {
      merge_vectors<Count / 2>(v);
      merge_vectors<Count / 2>(v + Count / 2);
      order_mirrored(v, Count / 2, Count);
      finish_halves<Count>(v);
    }
  }

  // The upper vectors stay reversed within themselves, which the steps across vectors do not notice.
  [[gnu::always_inline]] static void order_mirrored(Vector* v, int half, int count) {
    for (int i = half; i < count; ++i) {
      reverse(v[i]);
      order(v[2 * half - 1 - i], v[i]);
    }
  }

  template <int Count>
  [[gnu::always_inline]] static void sort_block(const Source& source, int first, Vector* to) {
    Vector v[Count];
    for (int i = 0; i < Count; ++i) source.load(first + i, v[i]);
    if constexpr (Count == block) {
      sort_columns(v);
    } else {
      for (int i = 0; i < Count; ++i) sort_within(v[i]);
    }
    merge_vectors<Count>(v);
    RIFFLE_UNROLL_ON_HOST
    for (int i = 0; i < Count; ++i) to[first + i] = v[i];
    for (int i = Count; first > 0 && i < block; ++i) to[first + i] = ~Vector{};
  }

  // The upper half may be short. Its missing words count as the largest, so they would never move.
  [[gnu::always_inline]] static void merge_halves(Vector* vectors, int half, int count) {
    if (vectors[half - 1][width - 1] <= vectors[half][0]) return;
    order_mirrored(vectors, half, count);
    for (int distance = half / 2; distance >= block; distance /= 2) {
      for (int first = 0; first + distance < count; first += block) {
        if ((first & distance) != 0) continue;
        for (int i = 0; i < block; ++i) order(vectors[first + i], vectors[first + i + distance]);
      }
    }
    for (int first = 0; first < count; first += block) {
      Vector v[block];
      RIFFLE_UNROLL_ON_HOST
      for (int i = 0; i < block; ++i) v[i] = vectors[first + i];
      finish<block>(v);
      RIFFLE_UNROLL_ON_HOST
      for (int i = 0; i < block; ++i) vectors[first + i] = v[i];
    }
  }
};

}  // namespace riffle::detail
