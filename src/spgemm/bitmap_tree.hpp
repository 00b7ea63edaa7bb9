// The pattern of a range of a long row, in one team's scratch.
//
// A narrow range is one bitmap. A wide one is a tree: a bit of one level stands for a word of the next,
// and only the words whose bits are set are stored, in order. Each level costs one pass over the products.
#pragma once

#include "spgemm/for_each_product.hpp"
#include "spgemm/words.hpp"

namespace riffle::detail {

template <class Device, int Cells, class Offset, class Index>
class BitmapTree {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::piece_lanes>;
  using Warp = typename Team::Warp;
  static constexpr int most_levels = 4;
  static constexpr int most_roots = Cells / 4;

 public:
  /// The widest range that is sure to fit, and the widest that may.
  static constexpr Count safe_width = Count{Cells} * word_columns;
  static constexpr Count most_width =
      smaller<Count>(Count{most_roots} << (most_levels * word_shift), largest<int>);

  struct Scratch {
    /// Each level's words. In a tree, each level is followed by its ranks or, for the last, its indices.
    std::uint32_t cells[Cells];
    ProductScratch<Team, Offset> products;
    ScanScratch<Team, int> scan;
    WordWriter<Warp, Tuning::direct_columns> writers[Team::warps];
  };

  RIFFLE_INLINE BitmapTree(const Team& team, Scratch& scratch, const Factors<Offset, Index>& factors,
                           const RowWords<Offset, Index>& packed)
      : team_(team), scratch_(scratch), factors_(factors), packed_(packed) {}

  /// Marks the range's products, which lie in `width` columns from `first`. Returns the width if they
  /// fit, and otherwise a smaller one to try. `products` is an upper bound. For a whole row,
  /// `first` is the first column of a word.
  RIFFLE_INLINE Count build(const RowRange<Offset, Index>& range, Index first, Count width, Count products) {
    first_ = first;
    levels_ = levels_for(width, products);
    size_ = static_cast<int>(((width - 1) >> (levels_ * word_shift)) + 1);
    int starts[most_levels + 1] = {};
    int sizes[most_levels] = {};
    for (int level = 0;; ++level) {
      RIFFLE_UNROLL
      for (int known = 0; known < most_levels; ++known) {
        if (known != level) continue;
        start_ = starts[known];
        sizes[known] = size_;
        starts[known + 1] = start_ + 2 * size_;
      }
      mark_level(range, level, starts, sizes);
      if (level + 1 == levels_) return width;
      const int children = rank_level();
      const int room = (Cells - start_ - 2 * size_) / 2 / (levels_ - 1 - level);
      if (children > room) return larger(smaller(safe_width, width), width / children * (room - room / 8));
      size_ = children;
    }
  }

  /// Whether a wider range would probably have fitted too.
  [[nodiscard]] RIFFLE_INLINE bool is_roomy() const { return levels_ == 1 || start_ + 2 * size_ < Cells / 2; }

  /// Counts the columns, and writes them unless `columns` is null.
  RIFFLE_INLINE int finish(Index* columns, int base) {
    const Warp warp = team_.warp();
    const std::uint32_t* words = scratch_.cells + start_;
    const int share = divide_up(size_, Team::lanes) * Warp::lanes;
    const int begin = team_.warp_index() * share;
    const int end = smaller(size_, begin + share);
    int count = 0;
    for (int item = begin + warp.lane(); item < end; item += Warp::lanes) count += count_bits(words[item]);
    const Prefix<int> prefix = team_prefix(team_, scratch_.scan, count);
    if (columns == nullptr) return prefix.total;
    columns += warp.shuffle(prefix.before, 0);
    for (int item = begin + warp.lane(); item - warp.lane() < end; item += Warp::lanes) {
      const std::uint32_t bits = item < end ? words[item] : 0;
      if (warp.ballot(bits != 0) == 0) continue;
      const std::uint32_t index = bits == 0 ? 0 : levels_ == 1 ? item : words[size_ + item];
      const Index first = first_ + static_cast<Index>(index << word_shift) + base;
      columns = scratch_.writers[team_.warp_index()].write(warp, first, bits, columns);
    }
    return prefix.total;
  }

 private:
  /// Clearing and scanning words costs about as much as visiting products, so few products get a deeper tree.
  static RIFFLE_INLINE int levels_for(Count width, Count products) {
    const Count affordable = 8 * smaller<Count>(products, Cells) + 16 * Team::lanes;
    if (width <= smaller<Count>(Cells, affordable) * word_columns) return 1;
    if (width <= safe_width) return products < most_roots ? 2 : 1;
    int levels = 2;
    while (levels < most_levels && width > smaller<Count>(most_roots, affordable) << (levels * word_shift))
      ++levels;
    return levels;
  }

  RIFFLE_INLINE void mark_level(const RowRange<Offset, Index>& range, int level, const int* starts,
                                const int* sizes) {
    std::uint32_t* cells = scratch_.cells;
    std::uint32_t* words = cells + start_;
    team_.sync();
    for (int item = team_.lane(); item < size_; item += Team::lanes) words[item] = 0;
    team_.sync();
    const auto mark = [&](std::uint32_t node, std::uint32_t place) {
      return team_.scratch_or(words + node, 1U << place % word_columns);
    };
    const bool whole_row = range.from == 0 && range.to == factors_.b.cols;
    if (levels_ == 1 && whole_row && packed_.words != nullptr) {
      for_each_word(team_, scratch_.products, factors_, packed_, range, [&](Word<Index> word) {
        team_.scratch_or(words + (word.index - (first_ >> word_shift)), word.bits);
      });
    } else if (levels_ == 1) {
      for_each_product(team_, scratch_.products, factors_, range, [&](Index column) {
        const auto place = static_cast<std::uint32_t>(column - first_);
        mark(place >> word_shift, place);
      });
    } else {
      for_each_product(team_, scratch_.products, factors_, range, [&](Index column) {
        const auto place = static_cast<std::uint32_t>(column - first_);
        int shift = levels_ * word_shift;
        std::uint32_t node = place >> shift;
        RIFFLE_UNROLL
        for (int above = 0; above < most_levels - 1; ++above) {
          if (above >= level) break;
          shift -= word_shift;
          const std::uint32_t lower =
              cells[starts[above] + node] & ((1U << (place >> shift) % word_columns) - 1);
          node = cells[starts[above] + sizes[above] + node] + count_bits(lower);
        }
        const bool first_in_word = mark(node, place >> (shift - word_shift)) == 0;
        if (first_in_word && level + 1 == levels_) words[size_ + node] = place >> word_shift;
      });
    }
    team_.sync();
  }

  /// Gives each word of the current level the number of bits before it, and returns the total.
  RIFFLE_INLINE int rank_level() {
    std::uint32_t* words = scratch_.cells + start_;
    const int share = divide_up(size_, Team::lanes) | 1;
    const int begin = team_.lane() * share;
    const int end = smaller(size_, begin + share);
    int count = 0;
    for (int item = begin; item < end; ++item) count += count_bits(words[item]);
    auto [before, total] = team_prefix(team_, scratch_.scan, count);
    for (int item = begin; item < end; ++item) {
      words[size_ + item] = before;
      before += count_bits(words[item]);
    }
    return total;
  }

  Team team_;
  Scratch& scratch_;
  const Factors<Offset, Index>& factors_;
  const RowWords<Offset, Index>& packed_;
  Index first_ = 0;
  int levels_ = 0;
  int start_ = 0;  ///< The current level's first cell.
  int size_ = 0;   ///< Its number of words.
};

}  // namespace riffle::detail
