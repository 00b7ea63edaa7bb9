// Short rows by a warp: it lays a row's products side by side and sorts them by column, then by number, so
// that each entry's terms end up adjacent and in the order of their additions.
#pragma once

#include "spgemm/rows.hpp"
#include "team/bitonic_sort.hpp"
#include "team/spread.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
class SortedProducts {
  using Warp = TeamOf<Device, 32>;
  using Item = std::make_unsigned_t<Offset>;
  static constexpr bool has_values = !std::is_same_v<Value, NoValue>;
  static constexpr int number_bits = 8;

 public:
  static constexpr int capacity = 1 << number_bits;
  /// A column and a product's number share one 32-bit key.
  static constexpr Count most_columns = Count{1} << (32 - number_bits);

  struct Scratch {
    Value terms[has_values ? capacity : 1];
    Value weights[has_values ? Warp::lanes : 1];
    std::uint32_t keys[capacity];
    Item shifts[Warp::lanes];
  };

  RIFFLE_INLINE SortedProducts(const Warp& warp, Scratch& scratch) : warp_(warp), scratch_(scratch) {}

  /// Takes the products of A's entries [begin, end) and sorts them. False if they are too many.
  RIFFLE_INLINE bool gather(const Factors<Offset, Index>& factors, const ProductValues<Value>& values,
                            Offset begin, Offset end) {
    if (end - begin > capacity) return false;
    size_ = 0;
    for (Count entry = Count{begin} + warp_.lane(); entry - warp_.lane() < end; entry += Warp::lanes) {
      const Count own = smaller<Count>(entry, end - 1);
      Value weight{};
      if constexpr (has_values) weight = warp_.load(values.a + own);
      const Segment<Offset> row = factors.b_row(warp_, own);
      const Offset length = entry < end ? smaller<Offset>(row.length(), capacity + 1) : 0;
      const Spread<Warp, Offset> spread(warp_, scratch_.shifts, row.begin, length);
      const auto total = static_cast<int>(spread.total());
      if (size_ + total > capacity) return false;
      if constexpr (has_values) {
        if (length > 0) scratch_.weights[spread.rank()] = weight;
        warp_.sync();
      }
      expand(factors, values.b, spread, total);
      size_ += total;
    }
    warp_.sync();
    bitonic_sort<capacity>(warp_, scratch_.keys, size_);
    return true;
  }

  /// The number of distinct columns.
  [[nodiscard]] RIFFLE_INLINE int count() const {
    int count = 0;
    for (int item = warp_.lane(); item < size_; item += Warp::lanes) count += opens(item) ? 1 : 0;
    return warp_.reduce_add(count);
  }

  /// Writes the row's columns, counted from `base`, and its sums. Either array may be null.
  RIFFLE_INLINE void write(Index* columns, int base, Value alpha, Value* sums) const {
    int written = 0;
    for (int item = warp_.lane(); item - warp_.lane() < size_; item += Warp::lanes) {
      const bool own = item < size_ && opens(item);
      const std::uint32_t openers = warp_.ballot(own);
      const int place = written + count_bits(openers & warp_.lanes_below());
      written += count_bits(openers);
      if (!own) continue;
      if (columns != nullptr) warp_.store_once(columns + place, static_cast<Index>(column(item)) + base);
      if constexpr (has_values) warp_.store_once(sums + place, scaled(alpha, sum_from(item)));
    }
  }

 private:
  RIFFLE_INLINE void expand(const Factors<Offset, Index>& factors, const Value* b_values,
                            const Spread<Warp, Offset>& spread, int total) {
    constexpr int ahead = SpgemmTuning<Device>::sorted_steps_ahead;
    for (int first = 0; first < total; first += ahead * Warp::lanes) {
      Index columns[ahead];
      Value terms[ahead];
      int rows[ahead];
      RIFFLE_UNROLL
      for (int step = 0; step < ahead; ++step) {
        const int item = first + step * Warp::lanes + warp_.lane();
        // Lanes past the end load the first product again, so that no load waits for a branch.
        const int row = spread.segment(warp_, item - warp_.lane());
        rows[step] = item < total ? row : 0;
        const Item at = spread.position(rows[step], item < total ? item : 0);
        columns[step] = factors.b_column(warp_, at);
        if constexpr (has_values) terms[step] = warp_.load(b_values + at);
      }
      RIFFLE_UNROLL
      for (int step = 0; step < ahead; ++step) {
        const int number = size_ + first + step * Warp::lanes + warp_.lane();
        if (number >= size_ + total) continue;
        scratch_.keys[number] = static_cast<std::uint32_t>(columns[step]) << number_bits | number;
        if constexpr (has_values) scratch_.terms[number] = scratch_.weights[rows[step]] * terms[step];
      }
    }
  }

  [[nodiscard]] RIFFLE_INLINE std::uint32_t column(int item) const {
    return scratch_.keys[item] >> number_bits;
  }
  [[nodiscard]] RIFFLE_INLINE bool opens(int item) const {
    return item == 0 || column(item) != column(item - 1);
  }

  [[nodiscard]] RIFFLE_INLINE Value sum_from(int item) const {
    std::uint32_t key = scratch_.keys[item];
    const std::uint32_t last_key = key | (capacity - 1);
    Value sum{};
    RIFFLE_NO_UNROLL
    do {
      sum += scratch_.terms[key & (capacity - 1)];
      key = scratch_.keys[smaller(++item, capacity - 1)];
    } while (item < size_ && key <= last_key);
    return sum;
  }

  Warp warp_;
  Scratch& scratch_;
  int size_ = 0;
};

}  // namespace riffle::detail
