// A guess, on the host, at how the caches will take a sequence of places.
#pragma once

#include <riffle/types.hpp>
#include <utility>

namespace riffle::detail {

/// Whether most of these keys are near one that came shortly before.
template <class Index>
bool keys_are_local(const Index* keys, Count size) {
  constexpr int remembered = 512;
  Index recent[remembered] = {};
  Count misses = 0;
  for (Count entry = 0; entry < size; ++entry) {
    const Index neighbourhood = keys[entry] / 4;
    misses += std::exchange(recent[neighbourhood % remembered], neighbourhood) != neighbourhood ? 1 : 0;
  }
  return 2 * misses <= size;
}

}  // namespace riffle::detail
