// One reading of a result: its checksum, and how much of it differs from a reference. The steps for one
// number are constexpr, so that a GPU can run them too.
#pragma once

#include <algorithm>
#include <bit>

#include "compare/contender.hpp"

namespace riffle::compare {

struct ScanRequest {
  Array array;
  const Array* expected = nullptr;  ///< Of the same size, if there is anything to compare with.
  const int* keys = nullptr;        ///< To hash each number with in the place of its position.
};

struct Scan {
  std::uint64_t checksum = 0;
  std::uint64_t mismatches = 0;
};

/// Hashes are summed, so that the order in which numbers are visited does not matter.
constexpr std::uint64_t hash(std::uint64_t bits, std::uint64_t position) {
  constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
  std::uint64_t mixed = bits + (position + 1) * odd;
  mixed = (mixed ^ (mixed >> 32)) * odd;
  mixed = (mixed ^ (mixed >> 29)) * odd;
  return mixed ^ (mixed >> 32);
}

template <class T>
constexpr std::uint64_t bits_of(T number) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::uint64_t>(number);
  } else {
    constexpr std::uint64_t infinity = 0x7FF0000000000000;
    const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(number));
    const bool is_nan = (bits << 1) > (infinity << 1);
    return is_nan ? ~std::uint64_t{0} : bits;
  }
}

template <class T>
constexpr T magnitude(T number) {
  return std::max(number, -number);
}

template <class T, class U>
constexpr bool is_close(T number, U expected) {
  if constexpr (std::is_integral_v<T>) {
    return number == expected;
  } else {
    // Loose enough for another order of adding a million terms of size 1; a lost term is far outside it.
    constexpr T tolerance = std::is_same_v<T, float> ? T(1e-3) : T(1e-9);
    return magnitude(number - expected) <= tolerance * (1 + magnitude(expected)) ||
           bits_of(number) == bits_of(expected);
  }
}

template <class T, class U>
struct Scanner {
  const T* numbers;
  const U* expected;
  const int* keys;

  constexpr void operator()(std::int64_t i, std::uint64_t& checksum, std::uint64_t& mismatches) const {
    checksum += hash(bits_of(numbers[i]), static_cast<std::uint64_t>(keys != nullptr ? keys[i] : i));
    mismatches += expected != nullptr && !is_close(numbers[i], expected[i]) ? 1 : 0;
  }
};

/// Returns sum(count, scanner) for the Scanner of the request's types. A complex value is two numbers.
template <class Sum>
Scan scan_by(const ScanRequest& request, const Sum& sum) {
  const Array& array = request.array;
  const Array expected = request.expected != nullptr ? *request.expected : Array{nullptr, 0, array.element};
  const auto as = [&]<class T, class U>(const T* numbers, const U* others) {
    return sum(static_cast<std::int64_t>(array.bytes() / sizeof(T)),
               Scanner<T, U>{numbers, others, request.keys});
  };
  const auto as_indices = [&](const auto* numbers) {
    return expected.element == Element::int64 ? as(numbers, expected.as<std::int64_t>())
                                              : as(numbers, expected.as<std::int32_t>());
  };
  switch (array.element) {
    case Element::int32:
      return as_indices(array.as<std::int32_t>());
    case Element::int64:
      return as_indices(array.as<std::int64_t>());
    case Element::real32:
      return as(array.as<float>(), expected.as<float>());
    default:
      return as(array.as<double>(), expected.as<double>());
  }
}

}  // namespace riffle::compare
