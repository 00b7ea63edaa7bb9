// Guesses from a sample of rows whether a matrix's entries lie on few diagonals, as a structured grid's do.
#pragma once

#include <riffle/detail/csr_ref.hpp>

#include "team/search.hpp"

namespace riffle::detail {

inline constexpr int most_diagonals = 128;

/// A diagonal is named by its column minus its row.
struct Diagonals {
  int count;  ///< Zero if there are too many, or an entry lies on none of them.
  /// Ascending, then `no_diagonal`.
  alignas(16) int names[most_diagonals];
};

/// No matrix whose sides fit an int has this diagonal.
inline constexpr int no_diagonal = -largest<int> - 1;

/// Collects the diagonals of a sample of rows in a hash set.
template <class Team>
class DiagonalSample {
 public:
  /// Gives up past `most` diagonals.
  template <class Offset, class Index>
  RIFFLE_INLINE void take(const Team& team, const PatternRef<Offset, Index>& a, int most, Diagonals& out) {
    for (int slot = team.lane(); slot < slots; slot += Team::lanes) set_[slot] = no_diagonal;
    if (team.lane() == 0) count_ = 0;
    const int row_lanes = divide_up(static_cast<int>(a.facts.longest_row), batch);
    const Count row = sampled_place(team.lane() / row_lanes, a.rows);
    const Count first = a.row_begin(row) + team.lane() % row_lanes * batch;
    const Count size = a.row_end(row) - first;
    int names[batch];
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i)
      names[i] = i < size ? static_cast<int>(a.column(first + i) - row) : no_diagonal;
    team.sync();
    RIFFLE_UNROLL
    for (const int name : names) {
      if (name != no_diagonal && team.atomic_load(&count_) <= most) insert(team, name);
      team.warp().sync();
    }
    team.sync();
    const int count = count_ <= most ? count_ : 0;
    if (team.lane() == 0) out.count = count;
    if (team.lane() < count) {
      int rank = 0;
      for (int other = 0; other < count; ++other) rank += found_[other] < found_[team.lane()] ? 1 : 0;
      out.names[rank] = found_[team.lane()];
    } else if (team.lane() < most_diagonals) {
      out.names[team.lane()] = no_diagonal;
    }
  }

 private:
  static constexpr int batch = 8;
  /// Each lane may add a name after the limit is reached.
  static constexpr int slots = 2 * Team::lanes;
  static_assert(most_diagonals < Team::lanes);

  RIFFLE_INLINE void insert(const Team& team, int name) {
    for (unsigned slot = name * 0x9E3779B1U / (~0U / slots + 1);
         team.atomic_load(set_ + slot % slots) != name; ++slot) {
      const int old = team.scratch_cas(set_ + slot % slots, no_diagonal, name);
      if (old == no_diagonal) found_[team.scratch_add(&count_, 1)] = name;
      if (old == no_diagonal || old == name) return;
    }
  }

  int set_[slots];
  int found_[slots];
  int count_;
};

}  // namespace riffle::detail
