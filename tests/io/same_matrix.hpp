#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "io/host_matrix.hpp"

inline bool same_bits(const riffle::io::HostMatrix& a, const riffle::io::HostMatrix& b) {
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  return a.rows == b.rows && a.cols == b.cols && a.is_complex == b.is_complex &&
         a.row_offsets == b.row_offsets && a.columns == b.columns &&
         std::ranges::equal(a.values, b.values, {}, bits, bits);
}
