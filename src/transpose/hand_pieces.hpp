// Finds where the next chunk of a hand's terms lies among the dealt tiles.
#pragma once

#include "team/entry_rows.hpp"
#include "transpose/hands.hpp"

namespace riffle::detail {

/// The first term not yet taken: its tile, and how many of the hand's precede it there.
struct HandCursor {
  Count tile;
  int taken;
};

/// Lives in scratch. A chunk is as large as a tile, and has a piece from each tile that has any of its terms.
template <class Team, int Items>
class HandPieces {
 public:
  /// Finds a chunk's pieces from the cursor's tile on, in up to a tile for each lane, and returns its size.
  template <class Scalar>
  RIFFLE_INLINE int locate(const Team& team, ScanScratch<Team, int>& scan, const DealtTerms<Scalar>& in,
                           int hand, HandCursor& cursor) {
    constexpr unsigned piece = chunk * Team::lanes;  // Counts pieces above any count of terms.
    const Count tile = cursor.tile + team.lane();
    const int taken = team.lane() == 0 ? cursor.taken : 0;
    const std::uint16_t* starts = in.starts_of(smaller(tile, in.tiles - 1)) + hand;
    const int begin = team.load(starts) + taken;
    const int count = tile < in.tiles ? team.load(starts + 1) - begin : 0;
    if (tile + Team::lanes < in.tiles) team.prefetch(in.starts_of(tile + Team::lanes) + hand);
    if (team.lane() < chunk / 32) heads_[team.lane()] = 0;
    const Prefix<int> prefix = team_prefix(team, scan, count > 0 ? int{piece} + count - 1 : 0);
    const auto terms_in = [](int counted) { return static_cast<int>(counted / piece + counted % piece); };
    const int first = terms_in(prefix.before);
    if (count > 0 && first < chunk) {
      team.scratch_or(heads_ + first / 32U, 1U << first % 32U);
      shifts_[prefix.before / piece] = team.lane() * chunk + begin - first;
    }
    if (first <= chunk && chunk < first + count) next_ = {tile, taken + chunk - first};
    team.sync();
    const int total = terms_in(prefix.total);
    cursor = total > chunk ? next_ : HandCursor{cursor.tile + Team::lanes, 0};
    return smaller(total, chunk);
  }

  /// Gives each warp-striped slot its place, counted from the cursor's tile. Slots past the end get the last
  /// term's place.
  RIFFLE_INLINE void find_places(const Team& team, int size, unsigned (&places)[Items]) const {
    const auto warp = team.warp();
    const int first_word = team.warp_index() * Items;
    int pieces = 0;
    RIFFLE_UNROLL
    for (int word = 0; word < chunk / 32; word += 32)
      pieces += word + warp.lane() < first_word ? count_bits(heads_[word + warp.lane()]) : 0;
    pieces = warp.reduce_add(pieces);
    RIFFLE_UNROLL
    for (int step = 0; step < Items; ++step) {
      const std::uint32_t heads = heads_[first_word + step];
      places[step] = shifts_[pieces + count_bits(heads & (2 * warp.lanes_below() + 1)) - 1] +
                     smaller(warp_striped_slot<Items>(team, step), size - 1);
      pieces += count_bits(heads);
    }
  }

 private:
  static constexpr int chunk = Team::lanes * Items;

  std::uint32_t heads_[chunk / 32];  ///< A bit for each piece's first slot.
  unsigned shifts_[Team::lanes];     ///< From a slot to its place among the terms.
  HandCursor next_;
};

}  // namespace riffle::detail
