// Short rows: one lane merges a few rows of B from registers. The merge meets equal columns in the
// order of A's entries and yields the result sorted, so it needs no accumulator.
#pragma once

#include "spgemm/rows.hpp"

namespace riffle::detail {

template <int Ways, class Offset, class Index>
class RegisterMerge {
 public:
  /// Unsigned, so that an exhausted row of B sorts last even when columns count from one.
  using Head = std::make_unsigned_t<Index>;
  static constexpr Head exhausted = ~Head{0};

  /// Takes A's entries [begin, end), at most Ways, and returns their number of products.
  template <class Team>
  RIFFLE_INLINE Count open(const Team& team, const Factors<Offset, Index>& factors, Offset begin,
                           Offset end) {
    Count products = 0;
    RIFFLE_UNROLL
    for (int way = 0; way < Ways; ++way) {
      rest_[way] = way < end - begin ? factors.b_row(team, begin + way) : Segment<Offset>{};
      products += rest_[way].length();
    }
    return products;
  }

  template <class Team>
  RIFFLE_INLINE void load_heads(const Team& team, const Index* columns) {
    RIFFLE_UNROLL
    for (int way = 0; way < Ways; ++way) load_head(team, columns, way);
  }

  [[nodiscard]] RIFFLE_INLINE Head lowest() const {
    Head column = heads_[0];
    RIFFLE_UNROLL
    for (int way = 1; way < Ways; ++way) column = smaller(column, heads_[way]);
    return column;
  }

  /// Calls take(way, entry of B) for each row of B that is at `column`, in order, and moves it on.
  template <class Team, class Take>
  RIFFLE_INLINE void pass(const Team& team, const Index* columns, Head column, Take take) {
    RIFFLE_UNROLL
    for (int way = 0; way < Ways; ++way) {
      if (heads_[way] != column) continue;
      take(way, rest_[way].begin++);
      load_head(team, columns, way);
    }
  }

 private:
  template <class Team>
  RIFFLE_INLINE void load_head(const Team& team, const Index* columns, int way) {
    heads_[way] = rest_[way].begin < rest_[way].end ? team.load(columns + rest_[way].begin) : exhausted;
  }

  Segment<Offset> rest_[Ways];
  Head heads_[Ways];
};

}  // namespace riffle::detail
