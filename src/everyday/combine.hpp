// The second general step: combine two patterns on the merge path.
//
// The entries of both, merged with A's first where they meet, have positions. One walk of the path, which
// needs no values and no functor, notes two bits for each position. The union and the intersection are then
// the positions with and without one of those bits, packed.
#pragma once

#include <utility>

#include "add/path.hpp"
#include "everyday/marks.hpp"
#include "primitives/jobs.hpp"

namespace riffle::detail::everyday {

template <class Device, class Offset, class Index>
struct Interleave {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  /// A lane's steps. Odd on a GPU, so that lanes read different banks of the cache.
  static constexpr int items = Team::lanes == 1 ? Device::Tuning::scan_items : 31;
  static constexpr int tile_size = Team::lanes * items;
  static constexpr bool vectorised = true;
  /// One lane ranks this many columns of B at once in a row of A, if both rows have middling lengths.
  static constexpr int ranked = 16;
  static constexpr int shortest_ranked = 5;
  static constexpr int longest_ranked = 48;
  /// One lane tests this many rows at once for being copies. After each failure it pauses for longer.
  static constexpr int least_copies = 4;
  static constexpr int most_copies = 128;
  struct Scratch {
    PathPoint<Count> ends[2];
    std::uint8_t flags[Team::lanes == 1 ? tile_size + 3 * word_bits : 1];  ///< Both bits of each position.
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
    if constexpr (Team::lanes == 1) {
      walk_rows(team, scratch.flags, scratch.ends[0], scratch.ends[1]);
    } else {
      const Count first = tile * tile_size + team.lane() * items;
      if (first >= all_steps) return;
      PathPoint<Count> at = scratch.ends[0];
      if (team.lane() > 0) {
        at = find(first, at, scratch.ends[1], [](Count begin, Count end, const auto& before) {
          return partition_point(begin, end, before);
        });
      }
      walk_steps(team, at, static_cast<int>(smaller(all_steps, first + items) - at.steps()));
    }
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

  /// A GPU's lane takes at most 32 positions, so their bits lie in two words.
  RIFFLE_INLINE void walk_steps(const Team& team, const PathPoint<Count>& start, int steps) const {
    if (steps <= 0) return;
    Count row = start.row;
    auto in_a = static_cast<Offset>(start.a);
    auto in_b = static_cast<Offset>(start.b);
    Offset end_a = a.row_end(row);
    Offset end_b = b.row_end(row);
    std::uint32_t own_from_b = 0;
    std::uint32_t own_repeats = 0;
    for (std::uint32_t bit = 1; steps > 0;) {
      if (in_a == end_a && in_b == end_b) {
        if (--steps == 0) break;
        end_a = a.row_end(++row);
        end_b = b.row_end(row);
        continue;
      }
      const Index column_a = in_a < end_a ? a.column(in_a) : largest<Index>;
      const Index column_b = in_b < end_b ? b.column(in_b) : largest<Index>;
      if (column_a <= column_b) ++in_a, --steps, bit *= 2;
      if (column_a == column_b) own_repeats |= bit;
      if (column_b <= column_a) own_from_b |= bit, ++in_b, --steps, bit *= 2;
    }
    set_bits(team, from_b, start.a + start.b, own_from_b);
    set_bits(team, repeats, start.a + start.b, own_repeats);
  }

  static RIFFLE_INLINE void set_bits(const Team& team, std::uint32_t* words, Count first,
                                     std::uint32_t bits) {
    const std::uint64_t both = std::uint64_t{bits} << (first % word_bits);
    const auto low = static_cast<std::uint32_t>(both);
    const auto high = static_cast<std::uint32_t>(both >> word_bits);
    if (low != 0) team.atomic_or(words + first / word_bits, low);
    if (high != 0) team.atomic_or(words + first / word_bits + 1, high);
  }

  /// Compares every pair in vector registers, which costs less than the branches of an irregular merge.
  RIFFLE_INLINE void rank(const Index* row_a, Count length_a, const Index* row_b, Count length_b,
                          std::uint8_t* flags) const {
    const int shift = a.base - b.base;
    // Two arrays of one vector each, whose loop is not unrolled, are what a compiler keeps in registers.
    constexpr int half = ranked / 2;
    Index above_low[half] = {};
    Index above_high[half] = {};
    RIFFLE_COLD_LOOP
    for (Count in_a = 0; in_a < length_a; ++in_a) {
      const Index column = row_a[in_a];
      RIFFLE_COLD_LOOP
      for (int slot = 0; slot < half; ++slot) {
        above_low[slot] += column > row_b[slot] + shift ? 1 : 0;
        above_high[slot] += column > row_b[half + slot] + shift ? 1 : 0;
      }
    }
    Index above[ranked];
    std::memcpy(above, above_low, sizeof(above_low));
    std::memcpy(above + half, above_high, sizeof(above_high));
    for (Count slot = 0; slot < length_b; ++slot) {
      const Count before = length_a - above[slot];
      flags[before + slot] = row_a[larger<Count>(before, 1) - 1] - shift == row_b[slot] ? 3 : 1;
    }
  }

  /// On a grid, rows are the row before them moved sideways, and so interleave as it does. Gives the end of
  /// the rows from `row` on that are as long as that one, and whether they are all such copies.
  [[nodiscard]] RIFFLE_INLINE std::pair<Count, bool> find_copies(Count row, Count limit) const {
    const Count lengths[] = {a.row_length(row - 1), b.row_length(row - 1)};
    Count end = row;
    while (end < limit && a.row_length(end) == lengths[0] && b.row_length(end) == lengths[1]) ++end;
    if (end - row < least_copies || lengths[0] == 0) return {end, false};
    const Index* columns[] = {a.columns + a.row_begin(row), b.columns + b.row_begin(row)};
    const Index step = columns[0][0] - columns[0][-lengths[0]];
    Index differs = 0;
    RIFFLE_COLD_LOOP
    for (int side = 0; side < 2; ++side) {
      for (Count at = 0; at < (end - row) * lengths[side]; ++at)
        differs |= (columns[side][at] - columns[side][at - lengths[side]]) ^ step;
    }
    return {end, differs == 0};
  }

  /// A CPU merges into a byte for each position.
  RIFFLE_INLINE void walk_rows(const Team& team, std::uint8_t* flags, const PathPoint<Count>& start,
                               const PathPoint<Count>& end) const {
    const Count first_word = (start.a + start.b) / word_bits;
    const Count origin = first_word * word_bits;
    const Count words = divide_up<Count>(end.a + end.b - origin, word_bits);
    std::memset(flags, 0, words * word_bits);
    const Index* columns_a = a.columns;
    const Index* columns_b = b.columns;
    const int shift = a.base - b.base;
    Count in_a = start.a;
    Count in_b = start.b;
    std::pair<Count, Count> last_lengths;
    Count next_look = start.row + 2;  // The tile's first and last rows may be parts of rows.
    int pause = 1;
    for (Count row = start.row; row <= end.row; ++row) {
      while (row == next_look) {
        const auto [after, are_copies] = find_copies(row, smaller(end.row, row + most_copies));
        next_look = after + (are_copies ? 0 : pause);
        pause = are_copies ? 1 : smaller(pause + 1, most_copies);
        if (!are_copies) break;
        const Count period = Count{a.row_length(row)} + b.row_length(row);
        std::uint8_t* first = flags + (in_a + in_b - origin - period);
        const Count size = (after - row + 1) * period;
        for (Count done = period; done < size; done *= 2)
          std::memcpy(first + done, first, smaller(done, size - done));
        row = after;
        in_a = a.row_begin(row);
        in_b = b.row_begin(row);
      }
      const Count end_a = row < end.row ? a.row_end(row) : end.a;
      const Count end_b = row < end.row ? b.row_end(row) : end.b;
      // Rows as long as the last ones are taken for a mesh's, on which a CPU learns the merge's branches.
      const std::pair lengths(end_a - in_a, end_b - in_b);
      if (std::exchange(last_lengths, lengths) != lengths &&
          smaller(lengths.first, lengths.second) >= shortest_ranked && lengths.first <= longest_ranked) {
        for (; in_b < end_b && in_b + ranked <= b.nnz; in_b = smaller(end_b, in_b + ranked)) {
          rank(columns_a + in_a, end_a - in_a, columns_b + in_b, smaller<Count>(ranked, end_b - in_b),
               flags + (in_a + in_b - origin));
        }
      }
      for (; in_b < end_b; ++in_b) {
        const Index column = columns_b[in_b] + shift;
        while (in_a < end_a && columns_a[in_a] < column) ++in_a;
        const bool is_repeat = in_a < end_a && columns_a[in_a] == column;
        in_a += is_repeat ? 1 : 0;
        flags[in_a + in_b - origin] = is_repeat ? 3 : 1;
      }
      in_a = end_a;
    }
    for (Count word = 0; word < words; ++word) {
      const std::uint32_t word_from_b = gather_bits(flags + word * word_bits, 0);
      const std::uint32_t word_repeats = gather_bits(flags + word * word_bits, 1);
      if (word == 0 || word == words - 1) {  // Shared with the neighbouring tiles.
        team.atomic_or(from_b + first_word + word, word_from_b);
        team.atomic_or(repeats + first_word + word, word_repeats);
      } else {
        from_b[first_word + word] = word_from_b;
        repeats[first_word + word] = word_repeats;
      }
    }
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

  RIFFLE_INLINE ColumnAndValue<Value, Index> operator()(Count position) const {
    const Count in_b = from_b.before(position);
    const Count in_a = position - in_b - 1;
    return {columns_a[in_a], function(values_a[in_a], values_b[in_b])};
  }
};

/// Reads the positions that do not repeat.
template <class Value, class Offset, class Index, class Function>
struct ReadEither {
  MarksRef from_b;
  MarksRef repeats;
  CsrRef<Value, Offset, Index> a;
  CsrRef<Value, Offset, Index> b;
  Function function;

  [[nodiscard]] RIFFLE_INLINE ColumnAndValue<Value, Index> entry(Count position, Count in_b, bool has_a,
                                                                 bool has_b) const {
    const Count in_a = position - in_b;
    const Index column = *(has_a ? a.columns + in_a : b.columns + in_b) + (has_a ? 0 : a.base - b.base);
    return {column, function(has_a ? a.values[in_a] : Value{}, has_b ? b.values[in_b] : Value{})};
  }

  RIFFLE_INLINE ColumnAndValue<Value, Index> operator()(Count position) const {
    const bool only_b = from_b.has(position);
    return entry(position, from_b.before(position), !only_b, only_b | repeats.has(position + 1));
  }

  /// For a CPU: packs one word's positions a kind at a time, so that no branch depends on an entry.
  RIFFLE_INLINE void pack_word(Count first, const WriteEntries<Value, Index>& write) const {
    const Count left = repeats.size - first;
    const std::uint32_t of_b = from_b.word_at(first);
    const std::uint32_t kept = ~repeats.word_at(first) & (left < word_bits ? (1U << left) - 1 : ~0U);
    const std::uint32_t paired =
        repeats.word_at(first) >> 1 | (left > word_bits ? repeats.word_at(first + word_bits) << 31 : 0);
    const Count first_of_b = from_b.before(first);
    const Count first_place = first - repeats.before(first);
    const auto pack_kind = [&](std::uint32_t kind, bool has_a, bool has_b) RIFFLE_INLINED {
      for (; kind != 0; kind &= kind - 1) {
        const std::uint32_t below = (kind - 1) & ~kind;
        write(first_place + count_bits(kept & below),
              entry(first + lowest_bit(kind), first_of_b + count_bits(of_b & below), has_a, has_b));
      }
    };
    pack_kind(paired, true, true);
    pack_kind(kept & ~of_b & ~paired, true, false);
    pack_kind(kept & of_b, false, true);
  }
};

template <class Read, class Write>
struct PackWords {
  static constexpr int words_per_job = 256;
  Read read;
  Write write;

  template <class Team>
  RIFFLE_INLINE void operator()(const Team& /*team*/, Count job) const {
    const Count end = smaller(read.repeats.size, (job + 1) * words_per_job * word_bits);
    for (Count first = job * words_per_job * word_bits; first < end; first += word_bits)
      read.pack_word(first, write);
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
  const ReadEither<Value, Offset, Index, Function> read{path.from_b.marked(), path.repeats.marked(), a, b,
                                                        function};
  const auto write = start_matrix(device, operation, shape, path.repeats.unmarked(),
                                  MergedStarts<Offset>{offsets_of(a), offsets_of(b)}, result);
  if constexpr (has_one_lane<Device>) {
    using Pack = PackWords<ReadEither<Value, Offset, Index, Function>, WriteEntries<Value, Index>>;
    run_jobs(device, "riffle::everyday::pack_either",
             divide_up<Count>(a.nnz + b.nnz, Pack::words_per_job * word_bits), Pack{read, write});
  } else {
    pack(device, "riffle::everyday::pack_either", path.repeats.unmarked(), read, write);
  }
}

}  // namespace riffle::detail::everyday
