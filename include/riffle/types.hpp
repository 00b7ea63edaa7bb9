// Small types shared by the operations.
#pragma once

#include <cstdint>

namespace riffle {

/// Every size and count, whatever the index types.
using Count = std::int64_t;

/// Whether offsets and column indices count from 0 or from 1.
enum class IndexBase : std::uint8_t { zero = 0, one = 1 };

/// How an operation reads a matrix.
enum class Op : std::uint8_t { none, transpose, conjugate, conjugate_transpose };

/// Whether `op` swaps rows and columns.
constexpr bool transposes(Op op) { return op == Op::transpose || op == Op::conjugate_transpose; }
/// Whether `op` conjugates the values.
constexpr bool conjugates(Op op) { return op == Op::conjugate || op == Op::conjugate_transpose; }

}  // namespace riffle
