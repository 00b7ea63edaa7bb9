// Segmented merge and sort, as plain loops.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

namespace riffle::reference {

/// The order of numbers, with all NaNs equal and last.
struct NumberLess {
  template <class Number>
  bool operator()(Number a, Number b) const {
    return a < b || (std::isnan(b) && !std::isnan(a));
  }
};

/// The positions of the keys, in the stable order of each segment.
template <class Key, class Less>
std::vector<std::int64_t> stable_order(const std::vector<std::int64_t>& offsets, const std::vector<Key>& keys,
                                       const Less& less) {
  std::vector<std::int64_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
    std::stable_sort(order.begin() + offsets[segment], order.begin() + offsets[segment + 1],
                     [&](std::int64_t a, std::int64_t b) { return less(keys[a], keys[b]); });
  }
  return order;
}

template <class T>
std::vector<T> gathered(const std::vector<T>& items, const std::vector<std::int64_t>& positions) {
  std::vector<T> result;
  result.reserve(positions.size());
  for (const std::int64_t position : positions) result.push_back(items[position]);
  return result;
}

}  // namespace riffle::reference
