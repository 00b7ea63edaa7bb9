// The second general step: combine two patterns on the merge path.
//
// The entries of both, merged with A's first where they meet, have positions. One walk of the path, which
// needs no values and no functor, notes two bits for each position. The union and the intersection are then
// the positions with and without one of those bits, packed.
#pragma once

#include "add/path.hpp"
#include "add/terms.hpp"
#include "everyday/marks.hpp"

namespace riffle::detail::everyday {

template <class Device, class Offset, class Index>
struct Interleave {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  /// A lane's steps. Odd on a GPU, so that lanes read different banks of the cache.
  static constexpr int items = Team::lanes == 1 ? Device::Tuning::scan_items : 31;
  static constexpr int tile_size = Team::lanes * items;
  struct Scratch {
    PathPoint<Count> ends[2];
  };

  PatternRef<Offset, Index> a;
  PatternRef<Offset, Index> b;
  std::uint32_t* from_b;
  std::uint32_t* repeats;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count all_steps = a.rows + a.nnz + b.nnz;
    find_tile_ends(team, scratch.ends, [&](int which) {
      return find(smaller(all_steps, (tile + which) * tile_size), {0, 0, 0}, {a.rows, a.nnz, b.nnz},
                  [&](Count begin, Count end, const auto& before) {
                    return partition_point(team.warp(), begin, end, before);
                  });
    });
    const Count first = tile * tile_size + Count{team.lane()} * items;
    if (first >= all_steps) return;
    PathPoint<Count> at = scratch.ends[0];
    if (team.lane() > 0) {
      at = find(first, at, scratch.ends[1], [](Count begin, Count end, const auto& before) {
        return partition_point(begin, end, before);
      });
    }
    walk(team, at, static_cast<int>(smaller(all_steps, first + items) - at.steps()));
  }

  /// The point `steps` along the path, which lies between two known points.
  template <class Search>
  RIFFLE_INLINE PathPoint<Count> find(Count steps, const PathPoint<Count>& low, const PathPoint<Count>& high,
                                      const Search& search) const {
    const auto row_start = [&](Count nth) {
      const Count row = low.row + nth;
      if (nth == 0) return PathPoint<Count>{0, low.a, low.b};
      if (row > high.row) return PathPoint<Count>{nth, high.a, high.b};
      return PathPoint<Count>{nth, a.row_begin(row), b.row_begin(row)};
    };
    PathPoint<Count> found = find_on_path(
        steps - low.row, high.row - low.row + 1, row_start, [&](Count entry) { return a.column(entry); },
        [&](Count entry) { return b.column(entry); }, search);
    found.row += low.row;
    return found;
  }

  RIFFLE_INLINE void walk(const Team& team, const PathPoint<Count>& start, int steps) const {
    Count row = start.row;
    auto in_a = static_cast<Offset>(start.a);
    auto in_b = static_cast<Offset>(start.b);
    Count word = (start.a + start.b) / word_bits;
    int bit = static_cast<int>((start.a + start.b) % word_bits);
    std::uint64_t own_from_b = 0;
    std::uint64_t own_repeats = 0;
    const auto flush = [&] {
      if (static_cast<std::uint32_t>(own_from_b) != 0)
        team.atomic_or(from_b + word, static_cast<std::uint32_t>(own_from_b));
      if (static_cast<std::uint32_t>(own_repeats) != 0)
        team.atomic_or(repeats + word, static_cast<std::uint32_t>(own_repeats));
      own_from_b >>= word_bits;
      own_repeats >>= word_bits;
      bit -= word_bits;
      ++word;
    };
    if (steps <= 0) return;
    Offset end_a = a.row_end(row);
    Offset end_b = b.row_end(row);
    while (steps > 0) {
      if (in_a == end_a && in_b == end_b) {
        if (--steps == 0) break;
        end_a = a.row_end(++row);
        end_b = b.row_end(row);
        continue;
      }
      const Index column_a = in_a < end_a ? a.column(in_a) : largest<Index>;
      const Index column_b = in_b < end_b ? b.column(in_b) : largest<Index>;
      const int takes_a = column_a <= column_b ? 1 : 0;
      const int takes_b = column_b <= column_a ? 1 : 0;
      own_from_b |= static_cast<std::uint64_t>(takes_b) << (bit + takes_a);
      own_repeats |= static_cast<std::uint64_t>(takes_a & takes_b) << (bit + 1);
      in_a += takes_a;
      in_b += takes_b;
      bit += takes_a + takes_b;
      steps -= takes_a + takes_b;
      // A GPU's lane has room for all its bits, and its warp stays together by flushing them last.
      if (Team::lanes == 1 && bit >= word_bits) flush();
    }
    flush();
    flush();
  }
};

/// How the entries of two canonical patterns of one shape interleave.
template <class Device>
struct Interleaving {
  Marks<Device> from_b;
  Marks<Device> repeats;  ///< Entries of B in the place of the entry of A just before them.

  template <class Offset, class Index>
  Interleaving(const Device& device, const PatternRef<Offset, Index>& a, const PatternRef<Offset, Index>& b)
      : from_b(device, a.nnz + b.nnz), repeats(device, a.nnz + b.nnz) {
    using Kernel = Interleave<Device, Offset, Index>;
    launch(device, "riffle::everyday::interleave",
           divide_up<Count>(a.rows + a.nnz + b.nnz, Kernel::tile_size),
           Kernel{a, b, from_b.words(), repeats.words()});
    from_b.count(device);
    repeats.count(device);
  }
};

template <class Offset>
struct MergedStarts {
  RowOffsets<Offset> a;
  RowOffsets<Offset> b;
  [[nodiscard]] RIFFLE_INLINE Count begin(Count row) const { return Count{a.begin(row)} + b.begin(row); }
};

/// Reads a position that repeats.
template <class Value, class Index, class Function>
struct ReadCommon {
  MarksRef from_b;
  const Index* columns_a;
  const Value* values_a;
  const Value* values_b;
  Function function;

  RIFFLE_INLINE ColumnAndValue<Value, Index> operator()(Count position, Count /*place*/) const {
    const Count in_b = from_b.before(position);
    const Count in_a = position - in_b - 1;
    return {columns_a[in_a], function(values_a[in_a], values_b[in_b])};
  }
};

/// Reads a position that does not repeat. Choices are between pointers, which a CPU makes without a branch.
template <class Value, class Offset, class Index, class Function>
struct ReadEither {
  MarksRef from_b;
  MarksRef repeats;
  CsrRef<Value, Offset, Index> a;
  CsrRef<Value, Offset, Index> b;
  Function function;

  RIFFLE_INLINE ColumnAndValue<Value, Index> operator()(Count position, Count /*place*/) const {
    const Count in_b = from_b.before(position);
    const bool only_b = from_b.has(position);
    const bool both = repeats.has(position + 1);
    const Count own = only_b ? in_b : position - in_b;
    const Index column = (only_b ? b.columns : a.columns)[own] + (only_b ? a.base - b.base : 0);
    const Value* first = (only_b ? b.values : a.values) + own;
    const Value* second = both ? b.values + in_b : first;
    return {column, function(zero_unless(!only_b, *first), zero_unless(only_b || both, *second))};
  }
};

/// function(a, b) where both have an entry. Waits.
template <class Device, class Value, class Offset, class Index, class Function>
void combine_common(const Device& device, const char* operation, const CsrRef<Value, Offset, Index>& a,
                    const CsrRef<Value, Offset, Index>& b, const Function& function,
                    CsrSink<Value, Offset, Index>& result) {
  const Interleaving<Device> path(device, a.pattern(), b.pattern());
  const CsrShape shape{a.rows, a.cols, path.repeats.total(device), a.base,
                       smaller(a.facts.longest_row, b.facts.longest_row)};
  pack_matrix(
      device, operation, shape, path.repeats.marked(), MergedStarts<Offset>{offsets_of(a), offsets_of(b)},
      ReadCommon<Value, Index, Function>{path.from_b.marked(), a.columns, a.values, b.values, function},
      result);
}

/// function(a, b) where either has an entry, with +0 for the other's. Waits.
template <class Device, class Value, class Offset, class Index, class Function>
void combine_either(const Device& device, const char* operation, const CsrRef<Value, Offset, Index>& a,
                    const CsrRef<Value, Offset, Index>& b, const Function& function,
                    CsrSink<Value, Offset, Index>& result) {
  const Interleaving<Device> path(device, a.pattern(), b.pattern());
  const CsrShape shape{a.rows, a.cols, a.nnz + b.nnz - path.repeats.total(device), a.base,
                       a.facts.longest_row + b.facts.longest_row};
  pack_matrix(
      device, operation, shape, path.repeats.unmarked(), MergedStarts<Offset>{offsets_of(a), offsets_of(b)},
      ReadEither<Value, Offset, Index, Function>{path.from_b.marked(), path.repeats.marked(), a, b, function},
      result);
}

}  // namespace riffle::detail::everyday
