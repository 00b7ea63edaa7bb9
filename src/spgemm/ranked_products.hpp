// The one-lane form for short rows. A merge would miss a branch for nearly every product, so the lane
// lays the row's products side by side and lets the vector units count, for each, the columns below it.
// On meshes a row's columns are often the previous row's, shifted; then its ranks serve again.
// Where many products share a column, a small table finds the distinct ones first.
#pragma once

#include <utility>

#include "spgemm/laid_products.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
class RankedProducts {
  using Tuning = SpgemmTuning<Device>;
  using Lane = TeamOf<Device, 1>;
  static constexpr bool has_values = !std::is_same_v<Value, NoValue>;
  static constexpr int capacity = Tuning::tabled_products;
  static constexpr int width = 32 / sizeof(Index);
  static constexpr int table_bits = 12;
  using Pack [[gnu::vector_size(32), gnu::aligned(sizeof(Index)), gnu::may_alias]] = Index;
  using Words [[gnu::vector_size(32)]] = std::uint64_t;

 public:
  RIFFLE_HOST_INLINE RankedProducts(const Lane& lane, const Factors<Offset, Index>& factors,
                                    const ProductValues<Value>& values)
      : lane_(lane), factors_(factors), values_(values) {
    for (int place = 0; place < width; ++place) places_[place] = place;
  }

  /// Takes the products of A's entries [begin, end). False if they are too many.
  RIFFLE_HOST_INLINE bool expand(Offset begin, Offset end, int most_products) {
    if (end - begin > Tuning::many_ways) return false;
    const bool scattered = begin < end && factors_.scatters(begin, end, Tuning::prefetch_span);
    const PatternRef<Offset, Index> b = factors_.b;
    Count size = 0;
    for (Count entry = begin; entry < end; ++entry) {
      if (scattered) prefetch(entry);
      const Segment<Offset> row = factors_.b_row(lane_, entry);
      if (size + row.length() > most_products) return false;
      size = laid_.append(b, values_, entry, row, size);
    }
    size_ = static_cast<int>(size);
    return true;
  }

  /// The same, up to as many as are likely to be quick.
  RIFFLE_HOST_INLINE bool expand(Offset begin, Offset end) {
    const bool many_meet = known_size_ < 0 ? !refused_ : 5 * distinct_ <= known_size_;
    const int most = many_meet ? capacity : Tuning::ranked_products;
    // After one row that was too long, it pays to look before copying.
    Count products = 0;
    for (Count entry = begin; refused_ && entry < end && products <= most; ++entry)
      products += factors_.b_row(lane_, entry).length();
    refused_ = products > most || !expand(begin, end, most);
    return !refused_;
  }

  /// The number of distinct columns.
  RIFFLE_HOST_INLINE int count() {
    if (!repeats_known_row()) find_distinct();
    return distinct_;
  }

  /// Writes the row's sorted columns, plus `rebase`, and its sums, and returns their number. Either array may
  /// be null.
  RIFFLE_HOST_INLINE int write(Index* __restrict columns, Index rebase, Value* __restrict sums) {
    // The loads of laid products wait for all earlier stores, so those must not miss the cache.
    for (int item = 0; item <= distinct_; item += 8) {
      if (columns != nullptr) lane_.prefetch(columns + item + Tuning::prefetch_results);
      if constexpr (has_values) lane_.prefetch(sums + item + Tuning::prefetch_results);
    }
    if (!repeats_known_row()) {
      find_distinct();
      rank();
    }
    const int size = size_;
    const int distinct = distinct_;
    if (columns != nullptr) {
      const Index shift = laid_.columns[0] - known_[0] + rebase;
      for (int item = 0; item < distinct; ++item) columns[item] = sorted_[item] + shift;
    }
    if constexpr (has_values) {
      const Value alpha = values_.alpha;
      for (int item = 0; item < size; ++item) sums_[cells_[item]] += laid_.terms[item];
      const auto take = [&](int cell)
                            RIFFLE_INLINED { return scaled(alpha, std::exchange(sums_[cell], Value{})); };
      if (tabled_) {
        for (int item = 0; item < distinct; ++item) sums[item] = take(cell_of_rank_[item]);
      } else {
        for (int item = 0; item < distinct; ++item) sums[item] = take(item);
      }
    }
    return distinct;
  }

 private:
  RIFFLE_HOST_INLINE void prefetch(Count entry) const {
    if constexpr (has_values) {
      factors_.prefetch_after(lane_, entry, factors_.b.columns, values_.b);
    } else {
      factors_.prefetch_after(lane_, entry, factors_.b.columns);
    }
  }

  static RIFFLE_HOST_INLINE Pack& pack_at(Index* items) { return *reinterpret_cast<Pack*>(items); }

  RIFFLE_HOST_INLINE bool repeats_known_row() {
    if (size_ != known_size_) return false;
    const Index shift = laid_.columns[0] - known_[0];
    Pack differs{};
    for (int first = 0; first < size_; first += width) {
      differs |=
          (pack_at(laid_.columns + first) - pack_at(known_ + first) != shift) & (places_ < size_ - first);
    }
    const auto parts = reinterpret_cast<Words>(differs);
    return (parts[0] | parts[1] | parts[2] | parts[3]) == 0;
  }

  /// Makes this the known row, and puts each distinct column once in `firsts_`. Its other places sort last.
  RIFFLE_HOST_INLINE void find_distinct() {
    const bool many_met = 2 * distinct_ <= known_size_;
    known_size_ = size_;
    for (int first = 0; first < size_; first += width)
      pack_at(known_ + first) = pack_at(laid_.columns + first);
    tabled_ = many_met && size_ >= Tuning::least_tabled_products && find_distinct_by_table();
    if (!tabled_) compare_all_pairs();
  }

  /// A column's cell is its last product. False if two columns met in the table.
  RIFFLE_HOST_INLINE bool find_distinct_by_table() {
    const Count size = size_;
    for (int first = 0; first < size; first += width) {
      using Unsigned [[gnu::vector_size(32)]] = std::make_unsigned_t<Index>;
      const Unsigned mixed =
          reinterpret_cast<Unsigned>(pack_at(known_ + first)) * 0x9e3779b1U >> (32 - table_bits);
      pack_at(cells_ + first) = reinterpret_cast<Pack>(mixed) & ((1 << table_bits) - 1);
    }
    for (Count item = 0; item < size; ++item) table_[cells_[item]] = static_cast<std::uint16_t>(item);
    Count found = 0;
    Index differs = 0;
    for (Count item = 0; item < size; ++item) {
      const Count cell = table_[cells_[item]];
      cells_[item] = first_cells_[found] = static_cast<Index>(cell);
      differs |= known_[cell] ^ known_[item];
      found += cell == item ? 1 : 0;
    }
    for (Count item = 0; item < found; ++item) firsts_[item] = known_[first_cells_[item]];
    pack_at(firsts_ + found) = Pack{} + largest<Index>;
    distinct_ = static_cast<int>(found);
    return differs == 0;
  }

  RIFFLE_HOST_INLINE void compare_all_pairs() {
    const int size = size_;
    Pack counts{};
    for (int first = 0; first < size; first += width) {
      const Pack own = pack_at(laid_.columns + first);
      // Places past the end count as seen.
      Pack seen = (size - first - 1 - places_) >> (8 * sizeof(Index) - 1);
      for (int other = 0; other < first; other += width) {
        for (int step = 0; step < width; ++step) seen |= own == laid_.columns[other + step];
      }
      for (int step = 0; step + 1 < width; ++step)
        seen |= (own == laid_.columns[first + step]) & (places_ > step);
      counts += seen + 1;
      pack_at(firsts_ + first) = (own | seen) & largest<Index>;
    }
    distinct_ = 0;
    for (int place = 0; place < width; ++place) distinct_ += static_cast<int>(counts[place]);
  }

  /// Without the table, a column's cell is its rank.
  RIFFLE_HOST_INLINE void rank() {
    const int size = tabled_ ? distinct_ : size_;
    Index* columns = tabled_ ? firsts_ : known_;
    Index* ranks = tabled_ ? ranks_ : cells_;
    for (int first = 0; first < size; first += width) {
      const Pack own = pack_at(columns + first);
      Pack even{};
      Pack odd{};
      for (int other = 0; other < size; other += width) {
        for (int step = 0; step < width; step += 2) {
          even -= own > firsts_[other + step];
          odd -= own > firsts_[other + step + 1];
        }
      }
      pack_at(ranks + first) = even + odd;
    }
    for (int item = 0; item < size; ++item) sorted_[ranks[item]] = columns[item];
    for (int item = 0; tabled_ && item < size; ++item) cell_of_rank_[ranks[item]] = first_cells_[item];
  }

  Lane lane_;
  Factors<Offset, Index> factors_;
  ProductValues<Value> values_;
  Pack places_;
  int size_ = 0;
  int known_size_ = -1;
  int distinct_ = 0;
  bool tabled_ = false;
  bool refused_ = false;
  LaidProducts<capacity, Value, Offset, Index> laid_;
  alignas(64) Index known_[capacity] = {};
  Index firsts_[capacity + width];
  Index cells_[capacity];  ///< For each product, the place of its sum.
  Index first_cells_[capacity];
  Index cell_of_rank_[capacity];
  std::uint16_t table_[1 << table_bits];
  Index ranks_[capacity];
  Index sorted_[capacity];
  Value sums_[capacity] = {};
};

}  // namespace riffle::detail
