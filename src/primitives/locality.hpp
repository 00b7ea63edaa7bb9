// A guess, on the host, at how the caches will take a sequence of places.
#pragma once

#include <riffle/detail/csr_ref.hpp>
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

/// Whether there are over `cached` columns, which come at random, judged from some entries in the middle. For
/// host memory.
template <class Offset, class Index>
bool columns_are_scattered(const PatternRef<Offset, Index>& a, Count cached) {
  constexpr Count sample = 1024;
  return a.cols > cached && a.nnz > 64 * sample && !keys_are_local(a.columns + a.nnz / 2, sample);
}

}  // namespace riffle::detail
