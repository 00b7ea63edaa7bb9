// The compact form of a matrix that an SpMV plan keeps.
//
// A piece is a short row, or one run of a long row. Pieces are numbered rows first, and each window of 256
// is sorted by length and cut into slices. A slice stores its pieces side by side, step by step, so one
// lane or vector element walks each piece in order:
//
//   values[step][slot]   then   origins[step]   then   differences[step][slot]
#pragma once

#include <cstddef>

#include "team/fixed_order_sum.hpp"
#include "team/search.hpp"

namespace riffle::detail {

inline constexpr int window_pieces = 256;

/// How the slots of one step find their columns.
enum class ColumnCode : std::uint8_t {
  diagonal,   ///< The origin plus the piece's place in its window. No differences are stored.
  one_byte,   ///< The origin plus a difference.
  two_bytes,  ///< Likewise.
  full,       ///< The column itself, or the complement of its place among the hot ones. No origins.
};

/// The piece that one slot of a slice holds.
struct alignas(2) Slot {
  /// The length of a long row, whose runs are pieces of their own, and of the numbers that no piece has.
  static constexpr int absent = 255;

  std::uint8_t place;
  std::uint8_t stored_length;

  [[nodiscard]] RIFFLE_INLINE bool present() const { return stored_length != absent; }
  [[nodiscard]] RIFFLE_INLINE int length() const { return present() ? stored_length : 0; }
};

struct SliceHeader {
  static constexpr int alignment = 32;

  std::uint64_t bits;

  static RIFFLE_INLINE SliceHeader of(Count start, unsigned twins, int steps, ColumnCode code) {
    return {static_cast<std::uint64_t>(start << 18 | twins << 10 | steps << 2 | static_cast<int>(code))};
  }
  [[nodiscard]] RIFFLE_INLINE Count start() const { return static_cast<Count>(bits >> 18); }
  /// On a CPU, a bit for each slot that has the columns of the one before it.
  [[nodiscard]] RIFFLE_INLINE unsigned twins() const { return static_cast<unsigned>(bits >> 10 & 255); }
  [[nodiscard]] RIFFLE_INLINE int steps() const { return static_cast<int>(bits >> 2 & 255); }
  [[nodiscard]] RIFFLE_INLINE ColumnCode code() const { return static_cast<ColumnCode>(bits & 3); }
};

template <class ValueType, class IndexType, int Height>
struct Slices {
  using Value = ValueType;
  using Index = IndexType;
  static constexpr int height = Height;
  /// A product may read this many steps past a slice's last, so the array ends with room for them.
  static constexpr int spare_steps = 8;
  static constexpr Count spare_bytes = Count{spare_steps} * height * larger(sizeof(Value), sizeof(Index));
  static_assert(window_pieces % height == 0);

  template <ColumnCode Code>
  using Difference =
      std::conditional_t<Code == ColumnCode::full, Index,
                         std::conditional_t<Code == ColumnCode::two_bytes, std::uint16_t, std::uint8_t>>;

  Count count;
  SliceHeader* headers;  ///< One more than the slices.
  Slot* slots;
  std::byte* bytes;

  static RIFFLE_INLINE Count first_piece_of_window(Count slice) {
    return slice * height & -Count{window_pieces};
  }

  static RIFFLE_INLINE int aligned(unsigned size) {
    return static_cast<int>((size + SliceHeader::alignment - 1) / SliceHeader::alignment *
                            SliceHeader::alignment);
  }
  static RIFFLE_INLINE int value_bytes(int steps) { return aligned(steps * height * sizeof(Value)); }
  static RIFFLE_INLINE int origin_bytes(int steps, ColumnCode code) {
    return code == ColumnCode::full ? 0 : aligned(steps * sizeof(Index));
  }
  static RIFFLE_INLINE int size_of(SliceHeader header) {
    const int steps = header.steps();
    const int width = header.code() == ColumnCode::full ? sizeof(Index) : static_cast<int>(header.code());
    return value_bytes(steps) + origin_bytes(steps, header.code()) + aligned(steps * height * width);
  }

  [[nodiscard]] RIFFLE_INLINE Value* values(SliceHeader header) const {
    return reinterpret_cast<Value*>(bytes + header.start());
  }
  [[nodiscard]] RIFFLE_INLINE Index* origins(SliceHeader header) const {
    return reinterpret_cast<Index*>(bytes + header.start() + value_bytes(header.steps()));
  }
  template <ColumnCode Code>
  [[nodiscard]] RIFFLE_INLINE Difference<Code>* differences(SliceHeader header) const {
    return reinterpret_cast<Difference<Code>*>(bytes + header.start() + value_bytes(header.steps()) +
                                               origin_bytes(header.steps(), Code));
  }

  /// The first slice of one of `tiles` parts of about equal size. A slot weighs what its part of y does.
  [[nodiscard]] RIFFLE_INLINE Count first_of_tile(Count tile, Count tiles) const {
    const auto weight_before = [&](Count slice) { return headers[slice].start() + slice * height * 16; };
    const Count target = divide_up(weight_before(count), tiles) * tile;
    return partition_point(Count{0}, count, [&](Count slice) { return weight_before(slice) < target; });
  }
};

template <ColumnCode Code>
using CodeConstant = std::integral_constant<ColumnCode, Code>;

/// Calls body with the code as a compile-time constant.
template <class Body>
RIFFLE_INLINE void with_code(ColumnCode code, const Body& body) {
  switch (code) {
    case ColumnCode::diagonal:
      return body(CodeConstant<ColumnCode::diagonal>{});
    case ColumnCode::one_byte:
      return body(CodeConstant<ColumnCode::one_byte>{});
    case ColumnCode::two_bytes:
      return body(CodeConstant<ColumnCode::two_bytes>{});
    case ColumnCode::full:
      return body(CodeConstant<ColumnCode::full>{});
  }
}

}  // namespace riffle::detail
