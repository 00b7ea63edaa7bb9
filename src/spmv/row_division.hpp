// A matrix's division into tiles, and the workspace through which several tiles share a long row.
#pragma once

#include "primitives/workspace.hpp"
#include "spmv/row_cuts.hpp"

namespace riffle::detail {

/// The split rows that are too long for one team. Each tile leaves the totals of its runs here, and a
/// second launch adds them up.
template <class Total>
struct SharedRows {
  static constexpr Count none = -1;

  Count longer_than;  ///< At least run_length.
  Total* run_totals;
  Count records;         ///< One for each tile, or none if no row is shared.
  Count* row_ending_in;  ///< For each tile, a shared row or `none`.

  template <class Offset>
  [[nodiscard]] RIFFLE_INLINE bool shares(const RowCut<Offset>& cut) const {
    return cut.splits_row() && cut.row_length() > longer_than;
  }

  /// A number for the run that starts at `entry`, consecutive along its row. The second term leaves room
  /// for the short last run of each shared row before it.
  [[nodiscard]] RIFFLE_INLINE Count run_number(Count row_begin, Count entry) const {
    return entry / run_length + row_begin / longer_than;
  }

  template <class Team, class Offset>
  RIFFLE_INLINE void record(const Team& team, const RowTile<Offset>& rows, Count tile) const {
    if (records == 0 || team.lane() != 0) return;
    row_ending_in[tile] = rows.ends_split_row() && shares(rows.from) ? rows.from.row : none;
  }

  /// Calls body(begin, end, totals) for the tile's head and tail, if they are parts of shared rows.
  template <class Offset, class Body>
  RIFFLE_INLINE void for_each_part(const RowTile<Offset>& rows, const Body& body) const {
    RIFFLE_NO_UNROLL
    for (int part = 0; part < 2; ++part) {
      const RowCut<Offset>& cut = part == 0 ? rows.from : rows.to;
      const Count begin = part == 0 ? rows.from.entry : rows.tail_begin();
      if (shares(cut))
        body(begin, part == 0 ? rows.head_end() : rows.to.entry,
             run_totals + run_number(cut.row_begin, begin));
    }
  }

  /// Has the whole team call body(row) for the shared rows that end in every `stride`-th tile.
  template <class Team, class Body>
  RIFFLE_INLINE void for_each_row(const Team& team, Count first_tile, Count stride, const Body& body) const {
    // Every warp reads the same records, most of which name no row.
    const auto warp = team.warp();
    for (; first_tile < records; first_tile += stride * Team::Warp::lanes) {
      const Count tile = first_tile + stride * warp.lane();
      const Count row = tile < records ? team.load(row_ending_in + tile) : none;
      for (std::uint32_t found = warp.ballot(row != none); found != 0; found &= found - 1)
        body(warp.shuffle(row, lowest_bit(found)));
    }
  }
};

template <class Tuning, class Device, class Offset, class Index>
RowCuts cuts_for([[maybe_unused]] const Device& device, const PatternRef<Offset, Index>& a) {
  const Count whole_row = smaller<Count>(a.facts.longest_row, Tuning::whole_row);
  if constexpr (TeamOf<Device, 32>::lanes == 1) {
    return {(a.rows + a.nnz) / Tuning::tiles_for(device.workers(), a.rows + a.nnz) + 1, whole_row};
  } else {
    // A tile grows by as much as its first cut moves back, and must still fit the team's window.
    return {Tuning::window - whole_row, whole_row};
  }
}

class RowDivision {
 public:
  template <class Device, class Offset, class Index>
  RowDivision(const Device& device, const PatternRef<Offset, Index>& a, RowCuts cuts, Count shared_above,
              Count bytes_per_run)
      : cuts_(cuts), tiles_(cuts.tiles(a)), shared_above_(shared_above) {
    if (a.facts.longest_row <= shared_above) return;
    run_totals_ =
        Buffer<std::byte>(device, (shared<std::byte>().run_number(a.nnz, a.nnz) + 1) * bytes_per_run);
    row_ending_in_ = Buffer<Count>(device, tiles_);
  }

  [[nodiscard]] RowCuts cuts() const { return cuts_; }
  [[nodiscard]] Count tiles() const { return tiles_; }
  template <class Total>
  [[nodiscard]] SharedRows<Total> shared() const {
    return {shared_above_, reinterpret_cast<Total*>(run_totals_.data()), row_ending_in_.size(),
            row_ending_in_.data()};
  }

 private:
  RowCuts cuts_;
  Count tiles_;
  Count shared_above_;
  Buffer<std::byte> run_totals_;
  Buffer<Count> row_ending_in_;
};

}  // namespace riffle::detail
