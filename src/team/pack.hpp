// A few numbers that one lane computes with at once, in the CPU's vector registers. Each element goes
// through the same operations as it would alone, so packs never change bits.
#pragma once

#include <bit>
#include <cstring>
#include <riffle/detail/complex.hpp>
#include <utility>

#include "team/arithmetic.hpp"

namespace riffle::detail {

/// Keeps the compiler from deriving a number anew, or from deriving others from it that it must then spill.
template <class Integer>
RIFFLE_HOST_INLINE void keep_in_register(Integer& number) {
  asm("" : "+r"(number));
}

/// Four neighbouring indices, none negative. Narrow ones are loaded in pairs, as loads are what a gather
/// lacks.
template <class Index>
class FourIndices {
 public:
  RIFFLE_HOST_INLINE explicit FourIndices(const Index* from) {
    for (int word = 0; word < words; ++word) {
      std::memcpy(&words_[word], from + word * 4 / words, sizeof(std::uint64_t));
      keep_in_register(words_[word]);
    }
  }

  RIFFLE_HOST_INLINE std::uint64_t operator[](int at) const {
    if constexpr (sizeof(Index) == 8) return words_[at];
    const bool low = (at % 2 == 0) == (std::endian::native == std::endian::little);
    return low ? static_cast<std::uint32_t>(words_[at / 2]) : words_[at / 2] >> 32;
  }

 private:
  static constexpr int words = sizeof(Index) / 2;
  std::uint64_t words_[words];
};

/// The general form holds one number, which suits complex ones and GPUs.
template <class T, int Bytes = 32>
struct Pack {
  static constexpr int size = 1;
  /// Integers in the form that `kept_below` compares.
  using Limits = Pack<int>;

  T elements;

  template <class Element>
  static RIFFLE_INLINE Pack generate(const Element& element) {
    return {static_cast<T>(element(0))};
  }
  static RIFFLE_INLINE Pack load(const T* from) { return {*from}; }
  static RIFFLE_INLINE Pack filled(T value) { return {value}; }
  RIFFLE_INLINE void store(T* to) const { *to = elements; }
  RIFFLE_INLINE T operator[](int /*at*/) const { return elements; }
  RIFFLE_INLINE Pack operator*(const Pack& other) const { return {elements * other.elements}; }
  RIFFLE_INLINE void operator+=(const Pack& other) { elements += other.elements; }
  /// Swaps the rows and columns of a square of packs.
  static RIFFLE_INLINE void transpose(Pack (& /*square*/)[size]) {}
  /// +0 in each element whose limit does not exceed `position`.
  [[nodiscard]] RIFFLE_INLINE Pack kept_below(int position, const Limits& limits) const {
    return {position < limits[0] ? elements : T{}};
  }
};

#if !defined(__CUDACC__)
template <class T, int Bytes>
  requires std::is_floating_point_v<T>
struct Pack<T, Bytes> {
  static constexpr int bytes = Bytes;
  static constexpr int size = bytes / sizeof(T);
  using Limits = Pack;
  using Native [[gnu::vector_size(bytes), gnu::aligned(alignof(T)), gnu::may_alias]] = T;

  Native elements;

  template <class Element>
  static RIFFLE_INLINE Pack generate(const Element& element) {
    return generate(element, std::make_integer_sequence<int, size>{});
  }
  template <class Element, int... At>
  static RIFFLE_INLINE Pack generate(const Element& element, std::integer_sequence<int, At...> /*places*/) {
    return {Native{static_cast<T>(element(At))...}};
  }
  static RIFFLE_INLINE Pack load(const T* from) { return {*reinterpret_cast<const Native*>(from)}; }
  /// Through an array, since GCC sets a vector wider than the baseline's one element at a time.
  static RIFFLE_INLINE Pack filled(T value) {
    T copies[size];
    for (T& copy : copies) copy = value;
    return load(copies);
  }
  /// The steps between size + 1 integers, each of which fits an int.
  template <class Integer>
  static RIFFLE_INLINE Pack differences(const Integer* from) {
    using Given [[gnu::vector_size(size * sizeof(Integer)), gnu::aligned(alignof(Integer)), gnu::may_alias]] =
        Integer;
    using Ints [[gnu::vector_size(size * sizeof(int))]] = std::conditional_t<true, int, Integer>;
    const Given steps = *reinterpret_cast<const Given*>(from + 1) - *reinterpret_cast<const Given*>(from);
    return {__builtin_convertvector(__builtin_convertvector(steps, Ints), Native)};
  }
  RIFFLE_INLINE void store(T* to) const { *reinterpret_cast<Native*>(to) = elements; }
  RIFFLE_INLINE T operator[](int at) const { return elements[at]; }
  RIFFLE_INLINE Pack operator*(const Pack& other) const { return {elements * other.elements}; }
  RIFFLE_INLINE void operator+=(const Pack& other) { elements += other.elements; }
  [[nodiscard]] RIFFLE_INLINE Pack kept_below(int position, const Limits& limits) const {
    return {filled(static_cast<T>(position)).elements < limits.elements ? elements : Native{}};
  }

  /// Swaps the blocks off the diagonal, at each block size in turn.
  template <int Block = 1>
  static RIFFLE_INLINE void transpose(Pack (&square)[size]) {
    for (int first = 0; first < size; first += 2 * Block) {
      for (int row = first; row < first + Block; ++row) {
        swap_blocks<Block>(square[row], square[row + Block], std::make_integer_sequence<int, size>{});
      }
    }
    if constexpr (2 * Block < size) transpose<2 * Block>(square);
  }
  template <int Block, int... At>
  static RIFFLE_INLINE void swap_blocks(Pack& upper, Pack& lower,
                                        std::integer_sequence<int, At...> /*places*/) {
    const Pack new_upper = picked<((At & Block) == 0 ? At : size + At - Block)...>(upper, lower);
    lower = picked<((At & Block) == 0 ? At + Block : size + At)...>(upper, lower);
    upper = new_upper;
  }
  /// Elements of a followed by b.
  template <int... From>
  static RIFFLE_INLINE Pack picked(const Pack& a, const Pack& b) {
#if defined(__clang__)
    return {__builtin_shufflevector(a.elements, b.elements, From...)};
#else
    return {__builtin_shuffle(a.elements, b.elements, decltype(a.elements < b.elements){From...})};
#endif
  }
};
#endif

}  // namespace riffle::detail
