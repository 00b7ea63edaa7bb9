// The one-lane form for a tall B, as in multigrid, where many products meet in each column. One pass adds
// them into a dense array and marks their columns, and reads the marks in order.
#pragma once

#include <utility>

#include "primitives/workspace.hpp"
#include "spgemm/laid_products.hpp"

namespace riffle::detail {

/// For each thread: a sum and a mark for every column, and a mark for every 32 marks. All zero between rows.
template <class Value>
struct DenseColumns {
  static constexpr Count span = 32 * 32;

  std::byte* memory = nullptr;
  Count cols = 0;  ///< A multiple of `span`.

  static Count padded(Count cols) { return (cols / span + 1) * span; }
  [[nodiscard]] Count bytes_per_thread() const {
    return cols * (Count{sizeof(Value)} + 1) + divide_up<Count>(cols / 32, 64) * 64;
  }
};

template <class Device, class Value, class Offset, class Index>
class DenseProducts {
  using Tuning = SpgemmTuning<Device>;
  using Lane = TeamOf<Device, 1>;
  using Laid = LaidProducts<512, Value, Offset, Index>;

 public:
  RIFFLE_HOST_INLINE DenseProducts(const Lane& lane, const Factors<Offset, Index>& factors,
                                   const ProductValues<Value>& values, const DenseColumns<Value>& room)
      : lane_(lane),
        factors_(factors),
        values_(values),
        pays_(room.cols > 0),
        sums_(reinterpret_cast<Value*>(room.memory + lane.worker() * room.bytes_per_thread())),
        marks_(reinterpret_cast<Mark*>(sums_ + room.cols)),
        summary_(marks_ + room.cols) {}

  /// Whether to take a row with this many entries in A, given room for so many results.
  [[nodiscard]] RIFFLE_HOST_INLINE bool takes(Count entries, Count room) const {
    const auto& b = factors_.b;
    return pays_ && entries <= most_entries_ && smaller(b.cols, entries * b.facts.longest_row) <= room;
  }

  /// Writes the sorted columns, plus `rebase`, and the sums for A's entries [begin, end). Returns their
  /// number.
  RIFFLE_HOST_INLINE Index write(Count begin, Count end, Index* columns, Index rebase, Value* results) {
    lowest_ = largest<Index>;
    highest_ = 0;
    products_ = 0;
    const Factors<Offset, Index> factors = factors_;
    const bool scattered = begin < end && factors.scatters(begin, end, Tuning::prefetch_span);
    Count size = 0;
    for (Count entry = begin; entry < end; ++entry) {
      if (scattered) factors.prefetch_after(lane_, entry, factors.b.columns, values_.b);
      Segment<Offset> row = factors.b_row(lane_, entry);
      while (size + row.length() > Laid::capacity) {
        const Segment<Offset> head{row.begin, static_cast<Offset>(row.begin + (Laid::capacity - size))};
        add_laid(laid_.append(factors.b, values_, entry, head, size));
        row.begin = head.end;
        size = 0;
      }
      size = laid_.append(factors.b, values_, entry, row, size);
    }
    add_laid(size);
    // Scattered columns would make each row look through all the marks.
    if ((highest_ - lowest_) / DenseColumns<Value>::span > products_ + 8) pays_ = false;
    return take_marked(columns, rebase, results);
  }

 private:
  /// Not a character type, whose stores could alias anything.
  enum class Mark : std::uint8_t { no = 0, yes = 0xff };

  RIFFLE_HOST_INLINE void add_laid(Count size) {
    Index lowest = lowest_;
    Index highest = highest_;
    for (Count item = 0; item < size; ++item) {
      lowest = smaller(lowest, laid_.columns[item]);
      highest = larger(highest, laid_.columns[item]);
    }
    lowest_ = lowest;
    highest_ = highest;
    // Far into a row nearly every column has a sum, and so a mark, and the test for that is predictable.
    products_ > 0 ? add<true>(size) : add<false>(size);
    products_ += size;
  }

  template <bool MostlyMarked>
  RIFFLE_HOST_INLINE void add(Count size) {
    for (Count item = 0; item < size; ++item) {
      const Count column = laid_.columns[item];
      const Value old = sums_[column];
      sums_[column] = old + laid_.terms[item];
      if (!MostlyMarked || is_plus_zero(old)) marks_[column] = summary_[column >> 5] = Mark::yes;
    }
  }

  static RIFFLE_HOST_INLINE bool is_plus_zero(const Value& sum) {
    constexpr Value zero{};
    return std::memcmp(&sum, &zero, sizeof(Value)) == 0;  // NOLINT(bugprone-suspicious-memory-comparison)
  }

  /// Clears 32 marks, and returns them as bits.
  static RIFFLE_HOST_INLINE std::uint32_t take_bits(Mark* marks) {
    const std::uint32_t bits = Lane::high_bits_of_32_bytes(marks);
    std::memset(marks, 0, 32);
    return bits;
  }

  RIFFLE_HOST_INLINE Index take_marked(Index* columns, Index rebase, Value* results) {
    Count size = 0;
    for (Count first = lowest_ >> 10 << 5; first <= highest_ >> 5; first += 32) {
      for (std::uint32_t words = take_bits(summary_ + first); words != 0; words &= words - 1) {
        const Count origin = (first + lowest_bit(words)) << 5;
        for (std::uint32_t bits = take_bits(marks_ + origin); bits != 0; bits &= bits - 1, ++size) {
          const Count column = origin + lowest_bit(bits);
          columns[size] = static_cast<Index>(column + rebase);
          results[size] = scaled(values_.alpha, std::exchange(sums_[column], Value{}));
        }
      }
    }
    return static_cast<Index>(size);
  }

  Lane lane_;
  Factors<Offset, Index> factors_;
  ProductValues<Value> values_;
  /// A longer row is work for several threads.
  Count most_entries_ = Tuning::uncut_products / (factors_.b.nnz / factors_.b.rows + 1);
  bool pays_;
  Value* sums_;
  Mark* marks_;
  Mark* summary_;
  Index lowest_ = 0;
  Index highest_ = 0;
  Count products_ = 0;
  Laid laid_;
};

}  // namespace riffle::detail
