// alpha A + beta B for a team of one lane. A tile merges its rows into scratch, and copies them out once
// the chained scan has told it where they go.
#pragma once

#include <algorithm>
#include <array>

#include "add/path.hpp"
#include "add/terms.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
struct AddPairOneLane : PairSum<Value, Offset, Index> {
  using Team = TeamOf<Device, 1>;
  static constexpr bool ordered_tiles = true;
  static constexpr bool vectorised = true;
  static constexpr int tile_size = Device::Tuning::Add::items;

  // Columns are kept in A's base.
  struct Scratch {
    Index columns[tile_size + 1];
    Value values[tile_size + 1];
    int row_ends[tile_size + 1];
  };

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const PathPoint<Count> start = this->cuts[tile];
    const PathPoint<Count> end = this->cuts[tile + 1];
    const Count found = rows_repeat(start.row, end.row) ? merge_rows<true>(scratch, start, end)
                                                        : merge_rows<false>(scratch, start, end);
    const Count before = sum_of_earlier_tiles(team, this->links, tile, found);
    if (this->only_counts()) return;
    const int base = this->a.matrix.base;
    const bool streams = (this->a.matrix.nnz + this->b.matrix.nnz) * Count{sizeof(Index) + sizeof(Value)} >=
                         Device::Tuning::least_streamed_bytes;
    team.copy_result(scratch.columns, found, this->out.columns + before, streams);
    if constexpr (has_values<Value>)
      team.copy_result(scratch.values, found, this->out.values + before, streams);
    if (streams) team.finish_stores_past_caches();
    for (Count row = start.row; row < end.row; ++row) {
      this->out.offsets[row + 1] = static_cast<Offset>(before + scratch.row_ends[row - start.row] + base);
    }
    if (tile == 0) this->out.offsets[0] = base;
  }

 private:
  /// What is left of one term's row.
  struct Side {
    const Index* columns;
    const Value* values;
    Value factor;
    int shift;
    Count at;
    Count end;

    [[nodiscard]] RIFFLE_INLINE Count left() const { return end - at; }
    [[nodiscard]] RIFFLE_INLINE Index column() const { return columns[at] + shift; }
    [[nodiscard]] RIFFLE_INLINE Value value() const {
      if constexpr (has_values<Value>) return scaled(factor, values[at]);
      return {};
    }
  };

  struct Output {
    Scratch& scratch;
    Count size;

    template <class... Terms>
    RIFFLE_INLINE void push(Index column, Terms... terms) {
      scratch.columns[size] = column;
      if constexpr (has_values<Value>) scratch.values[size] = (Value{} + ... + terms);
      ++size;
    }
  };

  // Whether most of a sample of rows interleave like a nearby row, as on a mesh. A CPU then learns the
  // merge's branches. The distance suits meshes with one, two, three or six rows to a node.
  [[nodiscard]] RIFFLE_INLINE bool rows_repeat(Count first, Count end) const {
    constexpr int samples = 8;
    constexpr int distance = 6;
    const auto& a = this->a.matrix;
    const auto& b = this->b.matrix;
    const auto signature = [&](Count row) -> std::array<Count, 3> {
      const bool both = a.row_length(row) > 0 && b.row_length(row) > 0;
      return {a.row_length(row), b.row_length(row),
              both ? Count{a.column(a.row_begin(row))} - b.column(b.row_begin(row)) : 0};
    };
    if (end - first <= distance) return false;
    int alike = 0;
    for (int sample = 0; sample < samples; ++sample) {
      const Count row = first + (end - first - distance) * sample / samples;
      alike += a.row_length(row) > 0 && signature(row) == signature(row + distance) ? 1 : 0;
    }
    return 2 * alike > samples;
  }

  template <bool Predictable>
  [[nodiscard]] RIFFLE_INLINE Count merge_rows(Scratch& scratch, const PathPoint<Count>& start,
                                               const PathPoint<Count>& end) const {
    const auto& matrix_a = this->a.matrix;
    const auto& matrix_b = this->b.matrix;
    Side a{matrix_a.columns, matrix_a.values, this->a.factor, 0, start.a, 0};
    Side b{matrix_b.columns, matrix_b.values, this->b.factor, matrix_a.base - matrix_b.base, start.b, 0};
    Output out{scratch, 0};
    for (Count row = start.row; row <= end.row; ++row) {
      a.end = row < end.row ? matrix_a.row_end(row) : end.a;
      b.end = row < end.row ? matrix_b.row_end(row) : end.b;
      if (have_equal_columns(a, b)) {
        for (; a.left() > 0; ++a.at, ++b.at) out.push(a.column(), a.value(), b.value());
      } else if (a.left() > 0 && b.left() > 0) {
        Predictable ? merge_with_branches(a, b, out) : merge_without_branches(a, b, out);
      }
      for (; a.left() > 0; ++a.at) out.push(a.column(), a.value());
      for (; b.left() > 0; ++b.at) out.push(b.column(), b.value());
      scratch.row_ends[row - start.row] = static_cast<int>(out.size);
    }
    return out.size;
  }

  static RIFFLE_INLINE bool have_equal_columns(const Side& a, const Side& b) {
    constexpr int shortest_worth_testing = 8;
    return a.left() >= shortest_worth_testing && a.left() == b.left() && b.shift == 0 &&
           a.column() == b.column() && std::equal(a.columns + a.at, a.columns + a.end, b.columns + b.at);
  }

  // Both merges stop when either side is used up.
  static RIFFLE_INLINE void merge_with_branches(Side& a, Side& b, Output& out) {
    while (true) {
      if (a.column() < b.column()) {
        out.push(a.column(), a.value());
        if (++a.at == a.end) return;
      } else if (b.column() < a.column()) {
        out.push(b.column(), b.value());
        if (++b.at == b.end) return;
      } else {
        out.push(a.column(), a.value(), b.value());
        ++a.at;
        if (++b.at == b.end || a.at == a.end) return;
      }
    }
  }

  static RIFFLE_INLINE void merge_without_branches(Side& a, Side& b, Output& out) {
    do {
      const Index column_a = a.column();
      const Index column_b = b.column();
      const Count takes_a = column_a <= column_b;
      const Count takes_b = column_b <= column_a;
      out.push(smaller(column_a, column_b), zero_unless(takes_a, a.value()), zero_unless(takes_b, b.value()));
      a.at += takes_a;
      b.at += takes_b;
    } while (smaller(a.left(), b.left()) > 0);
  }
};

}  // namespace riffle::detail
