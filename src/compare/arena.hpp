// Host arrays for the harness, and its parallel loop. Neither is ever timed.
#pragma once

#include <span>

#include "compare/contender.hpp"
#include "io/buffer.hpp"
#include "io/parallel.hpp"

namespace riffle::compare {

/// Owns the memory behind the Arrays that it hands out, which start uninitialised.
class Arena {
 public:
  Array allocate(std::int64_t size, Element element) {
    Array array{nullptr, size, element};
    // Never empty, so that addresses are distinct.
    return adopt(array, {io::allocate_bytes(array.bytes() + 1), io::free_bytes});
  }

  /// An array like `shape` in the given block, which may be in any memory.
  Array adopt(const Array& shape, std::shared_ptr<void> block) {
    return {blocks_.emplace_back(std::move(block)).get(), shape.size, shape.element};
  }

 private:
  std::vector<std::shared_ptr<void>> blocks_;
};

inline constexpr int all_threads = 0;

/// Calls work(begin, end) on pieces of [0, count), in parallel.
template <class Work>
void for_each_piece(std::int64_t count, const Work& work) {
  constexpr std::int64_t smallest_piece = 16384;
  constexpr std::int64_t most_pieces = 256;
  io::for_each_range(count, smallest_piece + count / most_pieces, all_threads, work);
}

template <class Work>
void for_each_index(std::int64_t count, const Work& work) {
  for_each_piece(count, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      work(i);
    }
  });
}

/// The column indices of one row of a host matrix with 32-bit indices.
inline std::span<const int> row_of(const Csr& a, std::int64_t row) {
  const int* offsets = a.offsets.as<int>();
  return {a.indices.as<int>() + offsets[row], a.indices.as<int>() + offsets[row + 1]};
}

inline Array slice(const Array& array, std::int64_t begin, std::int64_t end) {
  return {array.as<std::byte>() + static_cast<std::size_t>(begin) * size_of(array.element), end - begin,
          array.element};
}

}  // namespace riffle::compare
