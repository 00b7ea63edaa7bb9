// Finds the rows of the result whose pattern follows from that of the row before, so that only the first of
// each group has to be found.
//
// Twins have one pattern in A, as finite elements with several unknowns a node do. A slid row, as on a
// structured mesh, is the row before it moved on by one column, and so is each row of B that it meets.
#pragma once

#include "spgemm/rows.hpp"

namespace riffle::detail {

/// A few lanes share each row of a tile, and compare it with the row before.
template <class Device>
struct RowComparison {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::follower_lanes>;
  static constexpr int tile_size = Tuning::follower_tile;
  static constexpr int group = Team::lanes == 1 ? 1 : 8;
  static constexpr int rows_per_step = Team::lanes / group;
  static_assert(tile_size % rows_per_step == 0);
  static constexpr int unlike = -1;

  /// How far the row's columns are past the previous row's: 0, 1 or `unlike`. A shift of 1 also needs
  /// `slides`, if given, to hold for each column. The lanes of a warp call together.
  template <class Offset, class Index>
  static RIFFLE_INLINE int shift_of(const Team& team, const PatternRef<Offset, Index>& matrix, Count row,
                                    bool wanted, const bool* slides) {
    Offset length = wanted ? matrix.row_length(row) : 0;
    if (length > Tuning::deep_row || (length > 0 && length != matrix.row_length(row - 1))) length = 0;
    const Index* own = matrix.columns + (length > 0 ? matrix.row_begin(row) : 0);
    const Index shift = length > 0 ? own[length - 1] - own[-1] : unlike;
    if (shift != 0 && shift != 1) length = 0;
    const auto warp = team.warp();
    Index differs = length == 0 ? 1 : 0;
    for (Offset at = warp.lane() % group; at < length; at += group)
      differs |= own[at] - own[at - length] - shift;
    if (shift == 1 && slides != nullptr) {
      for (Offset at = warp.lane() % group; at < length; at += group)
        differs |= slides[own[at] - matrix.base] ? 0 : 1;
    }
    const std::uint32_t own_group = ((1U << group) - 1) << (warp.lane() / group * group);
    return (warp.ballot(differs != 0) & own_group) == 0 ? static_cast<int>(shift) : unlike;
  }
};

/// Notes which rows of B are the row before, moved on by one column.
template <class Device, class Offset, class Index>
struct FindSlides : RowComparison<Device> {
  using Base = RowComparison<Device>;
  using Scratch = NoScratch;

  PatternRef<Offset, Index> b;
  bool* slides;

  RIFFLE_INLINE void operator()(const typename Base::Team& team, Scratch& /*scratch*/, Count tile) const {
    for (int item = team.lane() / Base::group; item < Base::tile_size; item += Base::rows_per_step) {
      const Count row = tile * Base::tile_size + item;
      const int shift = Base::shift_of(team, b, row, row > 0 && row < b.rows, nullptr);
      if (row < b.rows && team.lane() % Base::group == 0) slides[row] = shift == 1;
    }
  }
};

/// Marks the followers among the rows that are not short. A group never crosses the end of a tile.
template <class Device, class Offset, class Index>
struct MarkFollowers : RowComparison<Device> {
  using Base = RowComparison<Device>;
  using Team = typename Base::Team;
  using Tuning = SpgemmTuning<Device>;
  struct Scratch {
    std::int8_t shifts[Base::tile_size];
  };

  PatternRef<Offset, Index> a;
  const bool* slides;
  RowStates<Index> states;

  RIFFLE_INLINE void mark_run(const Scratch& scratch, Count first_row, int begin) const {
    const bool twins = scratch.shifts[begin] == 0;
    const int most = twins ? Tuning::most_twins : Tuning::most_slid_rows;
    for (int item = begin, place = 1; item < Base::tile_size && scratch.shifts[item] == scratch.shifts[begin];
         ++item) {
      if (place < most) states.methods[first_row + item] = twins ? RowMethod::twin : RowMethod::slid;
      place = place < most ? place + 1 : 1;
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count first_row = tile * Base::tile_size;
    for (int item = team.lane() / Base::group; item < Base::tile_size; item += Base::rows_per_step) {
      const Count row = first_row + item;
      // On a CPU, one of two like rows may be short and the other not.
      const bool both_listed =
          item > 0 && row < a.rows && states.counts[row] < 0 && states.counts[row - 1] < 0;
      const int shift = Base::shift_of(team, a, row, both_listed, slides);
      if (team.lane() % Base::group == 0) scratch.shifts[item] = static_cast<std::int8_t>(shift);
    }
    team.sync();
    for (int item = team.lane() + 1; item < Base::tile_size; item += Team::lanes) {
      if (scratch.shifts[item] != Base::unlike && scratch.shifts[item - 1] == Base::unlike)
        mark_run(scratch, first_row, item);
    }
  }
};

template <class Device, class Offset, class Index>
void mark_followers(const Device& device, const Factors<Offset, Index>& factors,
                    const RowStates<Index>& states) {
  constexpr int tile_size = RowComparison<Device>::tile_size;
  const Buffer<bool> slides(device, factors.b.rows);
  launch(device, "riffle::spgemm::find_slides", divide_up<Count>(factors.b.rows, tile_size),
         FindSlides<Device, Offset, Index>{{}, factors.b, slides.data()});
  launch(device, "riffle::spgemm::mark_followers", divide_up<Count>(factors.a.rows, tile_size),
         MarkFollowers<Device, Offset, Index>{{}, factors.a, slides.data(), states});
}

}  // namespace riffle::detail
