// Patterns as words: 32 neighbouring columns to a bit mask. Where columns cluster, a row has several
// times fewer words than entries.
#pragma once

#include "spgemm/rows.hpp"
#include "team/scan.hpp"

namespace riffle::detail {

inline constexpr int word_shift = 5;
inline constexpr int word_columns = 1 << word_shift;

template <class Index>
struct alignas(2 * sizeof(Index)) Word {
  Index index;  ///< Its first column, over 32.
  std::uint32_t bits;

  static RIFFLE_INLINE Word of(Index column) {
    return {column >> word_shift, 1U << (column & (word_columns - 1))};
  }
};

/// B's rows as words, each at the row's own offset. With null arrays, each entry is read as a word.
template <class Offset, class Index>
struct RowWords {
  Word<Index>* words;
  Offset* ends;  ///< Negative for a row too long to be packed.

  template <class Team>
  [[nodiscard]] RIFFLE_INLINE Segment<Offset> row(const Team& team, const Factors<Offset, Index>& factors,
                                                  Count entry) const {
    if (words == nullptr) return factors.b_row(team, entry);
    const Index row = team.load(factors.a.columns + entry) - factors.a.base;
    return {team.load(factors.b.offsets + row) - factors.b.base, team.load(ends + row)};
  }

  template <class Team>
  [[nodiscard]] RIFFLE_INLINE Word<Index> word(const Team& team, const Factors<Offset, Index>& factors,
                                               Count at) const {
    return words == nullptr ? Word<Index>::of(factors.b_column(team, at)) : team.load(words + at);
  }
};

template <class Device, class Offset, class Index>
struct PackRows {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::bitmap_lanes>;
  using Warp = typename Team::Warp;
  using Scratch = NoScratch;
  /// Lanes that share a row.
  static constexpr int group = Warp::lanes == 1 ? 1 : 8;
  static constexpr int tile_size = Team::lanes / group * Tuning::packed_rows_per_lane;

  PatternRef<Offset, Index> b;
  RowWords<Offset, Index> packed;

  /// A lane takes every eighth entry. One that starts a word gathers the rest of it, and writes it.
  RIFFLE_INLINE Offset pack_together(const Warp& warp, Offset begin, Offset end) const {
    const int first_lane = warp.lane() / group * group;
    const std::uint32_t own_group = ((1U << group) - 1) << first_lane;
    Offset out = begin;
    for (int step = warp.lane() - first_lane; warp.ballot(step < end - begin) != 0; step += group) {
      Word<Index> word{};
      bool starts = false;
      if (step < end - begin) {
        word = Word<Index>::of(b.column(begin + step));
        starts = step == 0 || b.column(begin + step - 1) >> word_shift != word.index;
      }
      const std::uint32_t starters = warp.ballot(starts) & own_group;
      if (starts) {
        for (Offset at = begin + step + 1; at < end; ++at) {
          const Word<Index> next = Word<Index>::of(b.column(at));
          if (next.index != word.index) break;
          word.bits |= next.bits;
        }
        packed.words[out + count_bits(starters & warp.lanes_below())] = word;
      }
      out += count_bits(starters);
    }
    return out;
  }

  RIFFLE_INLINE Offset pack_alone(Offset begin, Offset end) const {
    Offset last = begin - 1;
    Word<Index> word{-1, 0};
    for (Offset at = begin; at < end; ++at) {
      const Word<Index> next = Word<Index>::of(b.column(at));
      const std::uint32_t same = next.index == word.index ? 1 : 0;
      word = {next.index, (word.bits & (0 - same)) | next.bits};
      last += static_cast<Offset>(1 - same);
      packed.words[last] = word;
    }
    return last + 1;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    for (int step = 0; step < tile_size && tile * tile_size + step < b.rows; step += Team::lanes / group) {
      const Count row = tile * tile_size + step + team.lane() / group;
      const bool packs = row < b.rows && b.row_length(row) <= Tuning::longest_packed_row;
      const Offset begin = packs ? b.row_begin(row) : 0;
      Offset end = packs ? b.row_end(row) : 0;
      if constexpr (group == 1) {
        end = pack_alone(begin, end);
      } else {
        end = pack_together(team.warp(), begin, end);
      }
      if (row < b.rows && team.lane() % group == 0) packed.ends[row] = packs ? end : -1;
    }
  }
};

/// Turns a warp's words, one a lane and ascending, into column indices.
template <class Warp>
struct WordWriter {
  static constexpr int capacity = Warp::lanes == 1 ? 1 : 256;
  /// A lane and one of its bits. Storing from here, and not from each lane's word, coalesces.
  std::uint16_t staged[capacity];

  /// Writes `first + bit` for each set bit, and returns where the next column goes.
  template <class Index>
  RIFFLE_INLINE Index* write(const Warp& warp, Index first, std::uint32_t bits, Index* columns) {
    if constexpr (Warp::lanes == 1) {
      for (; bits != 0; bits &= bits - 1) *columns++ = first + lowest_bit(bits);
      return columns;
    } else {
      auto [at, total] = warp_prefix(warp, count_bits(bits));
      for (int done = 0; done < total; done += capacity) {
        warp.sync();
        for (; bits != 0 && at < done + capacity; bits &= bits - 1) {
          staged[at++ - done] = static_cast<std::uint16_t>(warp.lane() << word_shift | lowest_bit(bits));
        }
        warp.sync();
        const int size = smaller(capacity, total - done);
        for (int step = 0; step < size; step += Warp::lanes) {
          const int item = step + warp.lane();
          const int source = item < size ? staged[item] : 0;
          const Index column = warp.shuffle(first, source >> word_shift) + (source & (word_columns - 1));
          if (item < size) columns[done + item] = column;
        }
      }
      return columns + total;
    }
  }
};

}  // namespace riffle::detail
