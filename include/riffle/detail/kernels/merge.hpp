// Segmented merge and sort as compiled. The widths of offsets and values and the meaning of a key's bits
// are run-time arguments, so that one copy for each key width serves every combination of types.
#pragma once

#include <cstring>
#include <riffle/detail/csr_ref.hpp>
#include <riffle/merge_options.hpp>

namespace riffle::detail {

/// 32- or 64-bit offsets, read as counting from zero.
struct OffsetArray {
  const void* data = nullptr;
  bool wide = false;
  int base = 0;

  OffsetArray() = default;
  template <class Offset>
  OffsetArray(const Offset* offsets, int index_base)
      : data(offsets), wide(sizeof(Offset) == 8), base(index_base) {}

  RIFFLE_INLINE Count operator[](Count i) const {
    // Unsigned, as an offset that is yet to be checked may be any number.
    const std::uint64_t stored =
        wide ? static_cast<const std::int64_t*>(data)[i] : static_cast<const std::int32_t*>(data)[i];
    return static_cast<Count>(stored - base);
  }
};

/// For a merge, `offsets` cuts runs into segments and `run_offsets` cuts entries into runs. For a sort
/// there are no run offsets: each entry is a run.
struct Segments {
  Count count;
  Count runs;
  Count entries;
  OffsetArray offsets;
  OffsetArray run_offsets{};
  Count longest = entries;  ///< An upper bound on a segment's entries. A small one saves workspace.

  [[nodiscard]] RIFFLE_INLINE bool has_runs() const { return run_offsets.data != nullptr; }
  [[nodiscard]] RIFFLE_INLINE Count run_begin(Count run) const { return has_runs() ? run_offsets[run] : run; }
  [[nodiscard]] RIFFLE_INLINE Count begin(Count segment) const { return run_begin(offsets[segment]); }
};

template <class Offset, class Index>
Segments rows_of(const PatternRef<Offset, Index>& a) {
  return {a.rows, a.nnz, a.nnz, {a.offsets, a.base}, {}, a.facts.longest_row};
}

/// What moves with each key: `words` words of 1, 4 or 8 bytes. With no `from`, the key's position.
struct Payload {
  const void* from = nullptr;
  void* to = nullptr;
  int word_bytes = 4;
  int words = 0;

  template <class Value>
  static Payload values(const Value* from, Value* to) {
    constexpr int word_bytes = alignof(Value) >= 8 ? 8 : alignof(Value) == 4 ? 4 : 1;
    return {from, to, word_bytes, static_cast<int>(sizeof(Value)) / word_bytes};
  }
  template <class Offset>
  static Payload positions(Offset* to) {
    return {nullptr, to, sizeof(Offset), 1};
  }
  [[nodiscard]] RIFFLE_INLINE int bytes() const { return word_bytes * words; }
};

/// An order maps each key to a rank, and compares ranks. This one takes the bits of any built-in number
/// to an unsigned integer.
template <class Bits>
struct NumberOrder {
  using Key = Bits;
  using Rank = Bits;
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits infinity = sizeof(Bits) == 4 ? 0x7f800000U : static_cast<Bits>(0x7ffULL << 52);
  static constexpr bool ranks_are_integers = true;

  Bits flip = 0;
  bool floating = false;

  template <class Number>
  static NumberOrder of(SortOrder order) {
    const Bits ascending = std::is_signed_v<Number> ? sign : 0;
    return {order == SortOrder::ascending ? ascending : static_cast<Bits>(~ascending),
            std::is_floating_point_v<Number>};
  }

  [[nodiscard]] RIFFLE_INLINE Rank rank(Key key) const {
    if (floating) {
      const Bits magnitude = key & ~sign;
      key = magnitude > infinity ? infinity + 1 : key == magnitude ? key : 0 - magnitude;
    }
    return key ^ flip;
  }
  /// Turns keys into ranks in place, deciding only once what kind they are.
  RIFFLE_INLINE void rank_all(Bits* keys, int count) const {
    if (floating) {
      RIFFLE_UNROLL
      for (int i = 0; i < count; ++i) keys[i] = NumberOrder{0, true}.rank(keys[i]);
    }
    const Bits mask = flip;
    RIFFLE_UNROLL
    for (int i = 0; i < count; ++i) keys[i] ^= mask;
  }
  /// Whether `key` can tell a key from its rank.
  [[nodiscard]] RIFFLE_INLINE bool is_reversible() const { return !floating; }
  [[nodiscard]] RIFFLE_INLINE Key key(Rank rank) const { return rank ^ flip; }
  [[nodiscard]] static RIFFLE_INLINE bool less(Rank a, Rank b) { return a < b; }
};

template <class Number>
using BitsOf = std::conditional_t<sizeof(Number) == 8, std::uint64_t, std::uint32_t>;

template <class Order>
struct MergeJob {
  Segments segments;
  Order order;
  const typename Order::Key* keys;
  typename Order::Key* keys_out;
  Payload payload;
};

template <class Number>
MergeJob<NumberOrder<BitsOf<Number>>> number_job(const Segments& segments, const Number* keys,
                                                 Number* keys_out, const Payload& payload,
                                                 SortOrder order = SortOrder::ascending) {
  using Bits = BitsOf<Number>;
  return {segments, NumberOrder<Bits>::template of<Number>(order), reinterpret_cast<const Bits*>(keys),
          reinterpret_cast<Bits*>(keys_out), payload};
}

/// Throws std::invalid_argument, naming the first fault, unless the offsets are valid and the runs
/// sorted. Waits.
template <class Device, class Order>
void check_segments(const Device& device, const char* operation, const MergeJob<Order>& job);

/// Puts each segment in stable order. Allocates before it writes. Waits only for the rounds method.
template <class Device, class Order>
void merge_segments(const Device& device, const MergeJob<Order>& job, MergeMethod method);

/// Sums from +0, except that a value with no equals keeps its bits.
struct SumOfEquals {};

/// Where the combining form puts its result.
template <class Value, class Offset>
struct CombinedOutput {
  Offset* offsets;
  Value* values;
  Count capacity;
};

/// Merges, then leaves one entry for each group of equal keys in a segment, and returns their number.
/// `job.payload` has the input values. Waits.
template <class Device, class Order, class Value, class Offset, class Combine>
Count merge_and_combine(const Device& device, const MergeJob<Order>& job, MergeMethod method,
                        const CombinedOutput<Value, Offset>& output, const Combine& combine);

}  // namespace riffle::detail
