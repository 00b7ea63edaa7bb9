// A matrix's division into tiles, and the workspace through which several tiles share a long row.
#pragma once

#include "primitives/for_each_warp.hpp"
#include "primitives/row_cuts.hpp"
#include "primitives/workspace.hpp"

namespace riffle::detail {

/// The split rows that are too long for one team. Each tile leaves the totals of its pieces here.
template <class Total>
struct SharedRows {
  Count longer_than;  ///< At least a piece.
  Total* run_totals;  ///< Null if no row is shared.
  int piece_bits = run_bits;

  template <class Offset>
  [[nodiscard]] RIFFLE_INLINE bool shares(const RowCut<Offset>& cut) const {
    return cut.splits_row() && cut.row_length() > longer_than;
  }

  /// A number for the piece that starts at `entry`, consecutive along its row. The second term leaves room
  /// for the short last piece of each shared row before it.
  [[nodiscard]] RIFFLE_INLINE Count run_number(Count row_begin, Count entry) const {
    return (entry >> piece_bits) + row_begin / longer_than;
  }

  /// Calls body(cut, begin, end) for the tile's head and tail, if they are parts of shared rows.
  template <class Offset, class Body>
  RIFFLE_INLINE void for_each_part(const RowTile<Offset>& rows, const Body& body) const {
    RIFFLE_NO_UNROLL
    for (int part = 0; part < 2; ++part) {
      const RowCut<Offset>& cut = part == 0 ? rows.from : rows.to;
      const Count begin = part == 0 ? rows.from.entry : rows.tail_begin();
      const Count end = part == 0 ? rows.head_end() : rows.to.entry;
      if (shares(cut) && begin < end) body(cut, begin, end);
    }
  }

  [[nodiscard]] RIFFLE_INLINE Total* total_at(Count row_begin, Count entry) const {
    return run_totals + run_number(row_begin, entry);
  }
};

template <class Tuning, class Device, class Offset, class Index>
RowCuts cuts_for([[maybe_unused]] const Device& device, const PatternRef<Offset, Index>& a) {
  const Count whole_row = smaller<Count>(a.facts.longest_row, Tuning::whole_row);
  if constexpr (has_one_lane<Device>) {
    return {(a.rows + a.nnz) / Tuning::tiles_for(device.workers(), a.rows + a.nnz) + 1, whole_row};
  } else {
    const bool even =
        a.nnz > 0 && a.facts.longest_row == whole_row &&
        static_cast<double>(a.nnz) >= Tuning::least_even_fill * static_cast<double>(a.rows * whole_row);
    // A tile grows by as much as its first cut moves back, and must still fit the team's window.
    return {Tuning::window - whole_row, whole_row, even ? Tuning::window / whole_row : 0};
  }
}

template <class Offset, class Index>
struct StoreCut {
  PatternRef<Offset, Index> a;
  RowCuts cuts;
  RowCut<Offset>* stored;

  template <class Warp>
  RIFFLE_INLINE void operator()(const Warp& warp, Count tile) const {
    const RowCut<Offset> cut = cuts.find(warp, a, tile);
    if (warp.lane() == 0) stored[tile] = cut;
  }
};

class RowDivision {
 public:
  /// A plan searches for the cuts once, and keeps them.
  template <class Device, class Offset, class Index>
  RowDivision(const Device& device, const PatternRef<Offset, Index>& a, RowCuts cuts, Tenure tenure,
              Count shared_above, Count bytes_per_piece)
      : cuts_(cuts), tiles_(cuts.tiles(a)), shared_above_(shared_above) {
    if (a.facts.longest_row > shared_above)
      run_totals_ = Buffer<std::byte>(device, run_numbers(a.nnz) * bytes_per_piece);
    if (tenure != Tenure::plan || cuts.tile_rows > 0) return;
    stored_cuts_ = Buffer<std::byte>(device, (tiles_ + 1) * Count{sizeof(RowCut<Offset>)});
    for_each_warp(device, "riffle::store_cuts", tiles_ + 1,
                  StoreCut<Offset, Index>{a, cuts, reinterpret_cast<RowCut<Offset>*>(stored_cuts_.data())});
    cuts_.stored = stored_cuts_.data();
  }

  [[nodiscard]] Count run_numbers(Count nnz) const { return shared<std::byte>().run_number(nnz, nnz) + 1; }
  [[nodiscard]] RowCuts cuts() const { return cuts_; }
  [[nodiscard]] Count tiles() const { return tiles_; }
  [[nodiscard]] bool shares_rows() const { return run_totals_.size() > 0; }
  template <class Total>
  [[nodiscard]] SharedRows<Total> shared() const {
    return {shared_above_, reinterpret_cast<Total*>(run_totals_.data()), cuts_.piece_bits};
  }

 private:
  RowCuts cuts_;
  Count tiles_;
  Count shared_above_;
  Buffer<std::byte> run_totals_;
  Buffer<std::byte> stored_cuts_;
};

}  // namespace riffle::detail
