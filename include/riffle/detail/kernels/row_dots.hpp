// Row dots as compiled. The type of the keys is a run-time argument, so one copy serves them all.
#pragma once

#include <riffle/detail/buffer.hpp>
#include <riffle/detail/dense_ref.hpp>
#include <riffle/detail/kernels/merge.hpp>

namespace riffle {

enum class Similarity : std::uint8_t {
  dot,
  /// The dot over the product of the two rows' norms, or 0 if that product is 0.
  cosine,
};

namespace detail {

/// Integers of 32 or 64 bits, read as signed numbers in the same order.
struct KeyArray {
  const void* data;
  bool wide;
  bool is_signed;
  int base;

  RIFFLE_INLINE std::int64_t operator[](Count at) const {
    if (wide) {
      const std::uint64_t flip = is_signed ? 0 : std::uint64_t{1} << 63;
      return static_cast<std::int64_t>((static_cast<const std::uint64_t*>(data)[at] - base) ^ flip);
    }
    const std::uint32_t bits = static_cast<const std::uint32_t*>(data)[at] - base;
    return is_signed ? std::int64_t{static_cast<std::int32_t>(bits)} : std::int64_t{bits};
  }
};

template <class Value, class Offset>
struct JaggedRef {
  Count rows;
  Count entries;
  const Offset* offsets;
  int base;  ///< Of the offsets and of row numbers.
  KeyArray keys;
  const Value* values;

  [[nodiscard]] RIFFLE_INLINE Count begin(Count row) const { return offsets[row] - base; }
  [[nodiscard]] RIFFLE_INLINE Count end(Count row) const { return offsets[row + 1] - base; }
};

/// All entries of a collection, ordered by key and then by row.
template <class Value, class Index>
struct Postings {
  Count collection_rows = 0;
  KeyArray keys{};  ///< Points into the next.
  Buffer<std::byte> key_bytes;
  Buffer<Index> rows;
  Buffer<Value> values;
  Buffer<Value> norms;      ///< One for each row of the collection.
  Buffer<Count> directory;  ///< Where each of some equal ranges of keys begins.
};

/// Pair i is row a_rows[i] with row b_rows[i]. With no lists, it is `a_row` with row i.
struct RowPairs {
  Count count;
  OffsetArray a_rows;
  OffsetArray b_rows;
  Count a_row;
};

template <class Device, class Value, class Offset, class Index>
struct RowDots {
  using Jagged = JaggedRef<Value, Offset>;

  /// Throws std::invalid_argument, naming the first fault. Waits.
  static void validate(const Device& device, const Jagged& a);
  /// Waits to check the lists, if there are any.
  static void of_pairs(const Device& device, const Jagged& a, const Jagged& b, const RowPairs& pairs,
                       Similarity similarity, Value* dots);
  /// Waits.
  static Postings<Value, Index> invert(const Device& device, const Jagged& b);
  /// Waits.
  static void of_all(const Device& device, const Jagged& a, const Postings<Value, Index>& b,
                     Similarity similarity, CsrSink<Value, Offset, Index>& result);
  static void top(const Device& device, const Jagged& a, const Postings<Value, Index>& b,
                  Similarity similarity, const DenseRef<Count>& rows, const DenseRef<Value>& scores);
};

}  // namespace detail
}  // namespace riffle
