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

/// B's rows as words, of which neighbours may share an index. With null arrays, each entry is read as a word.
template <class Offset, class Index>
struct RowWords {
  struct alignas(2 * sizeof(Offset)) Row {
    Offset begin;
    Offset end;
  };

  Word<Index>* words;
  Row* rows;

  template <class Team>
  [[nodiscard]] RIFFLE_INLINE Segment<Offset> row(const Team& team, const Factors<Offset, Index>& factors,
                                                  Count entry) const {
    if (words == nullptr) return factors.b_row(team, entry);
    const Row row = team.load(rows + (team.load(factors.a.columns + entry) - factors.a.base));
    return {row.begin, row.end};
  }

  template <class Team>
  [[nodiscard]] RIFFLE_INLINE Word<Index> word(const Team& team, const Factors<Offset, Index>& factors,
                                               Count at) const {
    return words == nullptr ? Word<Index>::of(factors.b_column(team, at)) : team.load(words + at);
  }

  /// As Factors::prefetch_after, for packed rows.
  template <class Team>
  RIFFLE_INLINE void prefetch_after(const Team& team, const Factors<Offset, Index>& factors,
                                    Count entry) const {
    constexpr int lead = Factors<Offset, Index>::prefetch_lead;
    if (entry + 2 * lead >= factors.a.nnz) return;
    team.prefetch(rows + factors.a.column(entry + 2 * lead));
    const Segment<Offset> next = row(team, factors, entry + lead);
    team.prefetch(words + next.begin);
    team.prefetch(words + next.end);
  }
};

/// Turns a warp's words, one a lane and ascending, into column indices.
/// Up to `Direct` of them are stored by each lane for itself.
template <class Warp, int Direct>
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
      if (total <= Direct) {
        for (; bits != 0; bits &= bits - 1) columns[at++] = first + lowest_bit(bits);
        return columns + total;
      }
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
