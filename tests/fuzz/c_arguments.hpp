// Arguments for the C interface, which a fuzzer's choices may spoil.
#pragma once

#include <riffle/riffle.h>

#include <algorithm>
#include <complex>
#include <limits>
#include <vector>

#include "choices.hpp"

namespace riffle::fuzz {

using Numbers = std::vector<std::int64_t>;

inline constexpr std::int64_t int32_max = std::numeric_limits<std::int32_t>::max();

inline bool is_integer(riffle_type type) { return type == RIFFLE_INT32 || type == RIFFLE_INT64; }
inline bool is_value(riffle_type type) { return type >= RIFFLE_FLOAT && type <= RIFFLE_COMPLEX_DOUBLE; }

/// Calls work(T()) for the type of this code, or for the narrowest if it names none.
template <class Work>
void with_type(riffle_type type, const Work& work) {
  if (type == RIFFLE_INT64) return work(std::int64_t());
  if (type == RIFFLE_FLOAT) return work(float());
  if (type == RIFFLE_DOUBLE) return work(double());
  if (type == RIFFLE_COMPLEX_FLOAT) return work(std::complex<float>());
  if (type == RIFFLE_COMPLEX_DOUBLE) return work(std::complex<double>());
  work(std::int32_t());
}

/// The elements, or their real parts. They must be whole numbers.
inline Numbers numbers_in(const riffle_array& array) {
  Numbers numbers;
  with_type(array.type, [&]<class T>(T /*type*/) {
    for (std::int64_t i = 0; array.data != nullptr && i < array.size; ++i) {
      const T element = static_cast<const T*>(array.data)[i];
      if constexpr (std::is_arithmetic_v<T>) {
        numbers.push_back(static_cast<std::int64_t>(element));
      } else {
        numbers.push_back(static_cast<std::int64_t>(element.real()));
      }
    }
  });
  return numbers;
}

/// Whether it has this type and the memory that it claims.
inline bool holds(const riffle_array& array, riffle_type type) {
  return array.type == type && array.size >= 0 && (array.data != nullptr || array.size == 0);
}

inline bool is_left_out(const riffle_array& array) {
  return array.data == nullptr && array.size == 0 && array.type == 0;
}

/// Passes most arguments on as they are, and owns the arrays. None claims more memory than it has, since no
/// check could see that, and none has any to spare, so that a sanitizer sees an overrun.
class Spoiler {
 public:
  explicit Spoiler(Choices& choices) : choices_(choices) {}

  int code(int valid) {
    using Limits = std::numeric_limits<int>;
    return rarely() ? choices_.among({-1, 0, 1, 2, 3, 4, 5, 6, 7, Limits::min(), Limits::max()}) : valid;
  }

  std::int64_t size(std::int64_t valid) {
    using Limits = std::numeric_limits<std::int64_t>;
    return rarely()
               ? choices_.among<std::int64_t>({valid - 1, valid + 1, 0, -1, (std::int64_t{1} << 61) + valid,
                                               Limits::max() - 1, Limits::max(), Limits::min()})
               : valid;
  }

  template <class T>
  T* pointer(T* valid) {
    return rarely() ? nullptr : valid;
  }

  riffle_array array(Numbers numbers, riffle_type valid_type) {
    if (rarely()) numbers.resize(choices_.below(std::ssize(numbers) + 3));
    riffle_array array{nullptr, std::ssize(numbers), code(valid_type)};
    with_type(array.type, [&]<class T>(T /*type*/) {
      auto& block = blocks_.emplace_back(numbers.size() * sizeof(T));
      array.data = block.data();
      std::ranges::transform(numbers, static_cast<T*>(array.data), [](auto number) { return T(number); });
    });
    array.data = pointer(array.data);
    if (rarely()) array.size = choices_.among<std::int64_t>({-1, std::numeric_limits<std::int64_t>::min()});
    return array;
  }

  /// The same for offsets or indices, of which some may change.
  riffle_array indices(Numbers numbers, riffle_type valid_type) {
    for (int edits = choices_.among({0, 0, 0, 0, 0, 0, 1, 3}); edits > 0 && !numbers.empty(); --edits) {
      std::int64_t& number = numbers[choices_.below(std::ssize(numbers))];
      number = choices_.among<std::int64_t>(
          {number ^ 1, number ^ 2, 0, -1, int32_max, -int32_max - 1, number ^ (std::int64_t{1} << 32),
           std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::min()});
    }
    const riffle_array given = array(numbers, valid_type);
    // Reading the largest numbers back from a floating-point type would overflow.
    return is_value(given.type) ? array(Numbers(numbers.size()), given.type) : given;
  }

 private:
  bool rarely() { return choices_.one_in(64); }

  Choices& choices_;
  std::vector<std::vector<std::byte>> blocks_;
};

}  // namespace riffle::fuzz
