// Bit-for-bit comparison. Each function returns an empty string for equal results, or the first difference.
#pragma once

#include <cmath>
#include <cstring>
#include <sstream>
#include <string>

#include "reference/csr.hpp"

namespace riffle::test {

/// NaN payloads are exempt.
template <class T>
bool same_bits(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return (a == b && std::signbit(a) == std::signbit(b)) || (std::isnan(a) && std::isnan(b));
  } else if constexpr (std::is_integral_v<T>) {
    return a == b;
  } else {
    return same_bits(a.real(), b.real()) && same_bits(a.imag(), b.imag());
  }
}

template <class T>
std::string difference(const std::vector<T>& got, const std::vector<T>& expected, const char* name = "item") {
  std::ostringstream text;
  text.precision(17);
  const auto [bad, wanted] =
      std::mismatch(got.begin(), got.end(), expected.begin(), expected.end(), same_bits<T>);
  if (bad != got.end() && wanted != expected.end()) {
    text << name << ' ' << bad - got.begin() << " is " << *bad << ", not " << *wanted << ". ";
  }
  if (got.size() != expected.size())
    text << got.size() << ' ' << name << "s, not " << expected.size() << ". ";
  return text.str();
}

template <class Value>
std::string difference(const reference::Csr<Value>& got, const reference::Csr<Value>& expected) {
  return difference<std::int64_t>({got.rows, got.cols}, {expected.rows, expected.cols}, "dimension") +
         difference(got.offsets, expected.offsets, "offset") +
         difference(got.columns, expected.columns, "column") +
         difference(got.values, expected.values, "value");
}

}  // namespace riffle::test

#define REQUIRE_SAME_BITS(...) REQUIRE(riffle::test::difference(__VA_ARGS__) == "")
