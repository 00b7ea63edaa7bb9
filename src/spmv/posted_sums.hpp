// How a GPU's tiles hand the run totals of a shared row to the tile in which it ends, with no fence or
// counter. No total is -0, so with its sign flipped none has all bits zero: a word that is not zero has
// arrived.
#pragma once

#include <cstring>

#include "spmv/row_division.hpp"

namespace riffle::detail {

/// The totals' memory rests at zero.
template <class Scalar>
struct PostedSums : SharedRows<Scalar> {
  static constexpr int words = is_complex<Scalar> ? 2 : 1;
  using Word = std::conditional_t<sizeof(Scalar) == 8 * words, std::uint64_t, std::uint32_t>;
  static constexpr Word sign = Word{1} << (8 * sizeof(Word) - 1);

  template <class Team>
  static RIFFLE_INLINE void post(const Team& team, Scalar* at, Scalar total) {
    Word parts[words];
    memcpy(parts, &total, sizeof(Scalar));
    RIFFLE_UNROLL
    for (int part = 0; part < words; ++part)
      team.atomic_store(reinterpret_cast<Word*>(at) + part, parts[part] ^ sign);
  }

  /// Waits for the totals of the row that the cut splits, gives lane 0 their sum, and clears them.
  template <class Team, int Window, class Offset>
  RIFFLE_INLINE Scalar collect(const Team& team, SumScratch<Scalar, Window>& scratch,
                               const RowCut<Offset>& cut) const {
    auto* posted = reinterpret_cast<Word*>(this->total_at(cut.row_begin, cut.row_begin));
    const Count runs = divide_up<Count>(cut.row_length(), run_length);
    wait_for(team, posted, runs * words);
    team.sync();
    const Scalar sum = fixed_order_sum(team, scratch, 0, runs, [&](Count run) {
      Word parts[words];
      RIFFLE_UNROLL
      for (int part = 0; part < words; ++part)
        parts[part] = team.load_fresh(posted + run * words + part) ^ sign;
      Scalar total;
      memcpy(&total, parts, sizeof(Scalar));
      return total;
    });
    for (Count word = team.lane(); word < runs * words; word += Team::lanes) posted[word] = 0;
    return sum;
  }

 private:
  template <class Team>
  static RIFFLE_INLINE void wait_for(const Team& team, const Word* posted, Count size) {
    constexpr int batch = 12;
    for (Count first = team.lane(); first < size;) {
      Word found[batch];
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i)
        found[i] = team.atomic_load(posted + smaller<Count>(first + i * Team::lanes, size - 1));
      bool arrived = true;
      RIFFLE_UNROLL
      for (const Word word : found) arrived &= word != 0;
      if (arrived) {
        first += batch * Team::lanes;
      } else {
        team.pause();
      }
    }
  }
};

}  // namespace riffle::detail
