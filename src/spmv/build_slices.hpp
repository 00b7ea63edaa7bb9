// The steps that turn CSR into slices: sort each window, choose each slice's code, then fill it.
#pragma once

#include "spmv/long_rows.hpp"
#include "spmv/slice_format.hpp"

namespace riffle::detail {

/// Where the pieces lie among the entries of the CSR matrix.
template <class Offset, class Index>
struct Pieces {
  PatternRef<Offset, Index> a;
  int longest_whole_row;
  LongRowsRef<Offset, Index> long_rows;

  struct Extent {
    Count begin;
    int stored_length;
  };

  /// Runs are numbered from a window of their own.
  [[nodiscard]] RIFFLE_INLINE Count first_run() const {
    return divide_up<Count>(a.rows, window_pieces) * window_pieces;
  }
  [[nodiscard]] Count windows() const {
    return divide_up<Count>(first_run() + long_rows.runs, window_pieces);
  }

  RIFFLE_INLINE Extent operator[](Count piece) const {
    if (piece < a.rows) {
      const Count length = a.row_length(piece);
      return {a.row_begin(piece), length <= longest_whole_row ? static_cast<int>(length) : Slot::absent};
    }
    const Count run = piece - first_run();
    if (run < 0 || run >= long_rows.runs) return {0, Slot::absent};
    const Count place = partition_point(Count{0}, long_rows.count,
                                        [&](Count probe) { return long_rows.first_runs[probe + 1] <= run; });
    const Count row = long_rows.rows[place];
    const Count begin = a.row_begin(row) + (run - long_rows.first_runs[place]) * run_length;
    return {begin, static_cast<int>(smaller<Count>(run_length, a.row_end(row) - begin))};
  }
};

/// A stable counting sort of each window, longest piece first and absent ones last.
template <class Device, class Offset, class Index>
struct SortWindows {
  using Team = TeamOf<Device, 32>;
  static constexpr int keys = Slot::absent + 1;
  struct Scratch {
    std::uint8_t lengths[window_pieces];
    int next_slot[keys];
  };

  Pieces<Offset, Index> pieces;
  Slot* slots;

  [[nodiscard]] RIFFLE_INLINE int key_of(int length) const {
    return pieces.longest_whole_row - (length == Slot::absent ? -1 : length);
  }

  RIFFLE_INLINE void operator()(const Team& warp, Scratch& scratch, Count window) const {
    const int lane = warp.lane();
    const int used_keys = divide_up(key_of(Slot::absent) + 1, Team::lanes) * Team::lanes;
    for (int key = lane; key < used_keys; key += Team::lanes) scratch.next_slot[key] = 0;
    warp.sync();
    for (int place = lane; place < window_pieces; place += Team::lanes) {
      const int length = pieces[window * window_pieces + place].stored_length;
      scratch.lengths[place] = static_cast<std::uint8_t>(length);
      warp.scratch_add(scratch.next_slot + key_of(length), 1);
    }
    warp.sync();
    for (int key = lane, before = 0; key < used_keys; key += Team::lanes) {
      const Prefix<int> prefix = warp_prefix(warp, scratch.next_slot[key]);
      scratch.next_slot[key] = before + prefix.before;
      before += prefix.total;
    }
    for (int place = lane; place < window_pieces; place += Team::lanes) {
      warp.sync();
      const int key = key_of(scratch.lengths[place]);
      const std::uint32_t alike = warp.match(key);
      const int slot = scratch.next_slot[key] + count_bits(alike & warp.lanes_below());
      slots[window * window_pieces + slot] = {static_cast<std::uint8_t>(place), scratch.lengths[place]};
      warp.sync();
      if (lane == highest_bit(alike)) scratch.next_slot[key] = slot + 1;
    }
  }
};

/// The pieces of one slice as a warp holds them: one for each lane, or all for the only lane.
template <class Warp, class Format, class Offset>
struct SlicePieces {
  using Index = typename Format::Index;
  static constexpr int held = Format::height / Warp::lanes;

  Count begins[held];
  Slot slots[held];

  RIFFLE_INLINE SlicePieces(const Warp& warp, const Pieces<Offset, Index>& pieces, const Format& slices,
                            Count slice) {
    for (int i = 0; i < held; ++i) {
      slots[i] = slices.slots[slice * Format::height + warp.lane() * held + i];
      begins[i] = pieces[Format::first_piece_of_window(slice) + slots[i].place].begin;
    }
  }

  /// The first slot's piece is the longest, so it takes part in every step.
  [[nodiscard]] RIFFLE_INLINE int steps(const Warp& warp) const { return warp.shuffle(slots[0].length(), 0); }

  /// For a piece that has ended, the column of the first slot's.
  RIFFLE_INLINE void read_columns(const Warp& warp, const PatternRef<Offset, Index>& a, int step,
                                  Index (&columns)[held]) const {
    const Count first = warp.shuffle(begins[0], 0);
    for (int i = 0; i < held; ++i)
      columns[i] = a.column((step < slots[i].length() ? begins[i] : first) + step);
  }

  static RIFFLE_INLINE Index least(const Warp& warp, const Index (&columns)[held]) {
    Index least = columns[0];
    for (const Index column : columns) least = smaller(least, column);
    return warp_min(warp, least);
  }
};

/// Writes each header, without its start, for the shortest code that holds the slice's columns.
template <class Format, class Offset>
struct ChooseCode {
  using Index = typename Format::Index;

  Pieces<Offset, Index> pieces;
  Format slices;

  template <class Warp>
  RIFFLE_INLINE void operator()(const Warp& warp, Count slice) const {
    using Held = SlicePieces<Warp, Format, Offset>;
    const Held own(warp, pieces, slices, slice);
    const int steps = own.steps(warp);
    bool off_diagonal = false;
    Index span = 0;
    unsigned twins = Held::held == 8 ? 0xfe : 0;
    for (int step = 0; step < steps; ++step) {
      Index columns[Held::held];
      own.read_columns(warp, pieces.a, step, columns);
      const Index least = Held::least(warp, columns);
      const Index diagonal = warp.shuffle(columns[0] - own.slots[0].place, 0);
      for (int i = 0; i < Held::held; ++i) {
        span = larger(span, columns[i] - least);
        if (i > 0 && columns[i] != columns[i - 1]) twins &= ~(1U << i);
        // A CPU reads x for a piece that has ended too, before it masks the term.
        const Count on_diagonal = Count{diagonal} + own.slots[i].place;
        off_diagonal |= step < own.slots[i].length() ? columns[i] != on_diagonal
                                                     : on_diagonal < 0 || on_diagonal >= pieces.a.cols;
      }
    }
    span = warp_max(warp, span);
    ColumnCode code = span <= 0xffff ? ColumnCode::two_bytes : ColumnCode::full;
    if (span <= 0xff) code = ColumnCode::one_byte;
    if (warp.ballot(off_diagonal) == 0) code = ColumnCode::diagonal;
    if (warp.lane() == 0) slices.headers[slice] = SliceHeader::of(0, twins, steps, code);
  }
};

template <class Format>
struct SliceSize {
  Format slices;
  RIFFLE_INLINE Count operator()(Count slice) const { return Format::size_of(slices.headers[slice]); }
};

template <class Format>
struct PlaceSlice {
  Format slices;
  RIFFLE_INLINE void operator()(Count slice, Count start) const {
    const SliceHeader header = slice < slices.count ? slices.headers[slice] : SliceHeader{};
    slices.headers[slice] = SliceHeader::of(start, header.twins(), header.steps(), header.code());
  }
};

template <class Format, class Offset>
struct FillColumns {
  using Index = typename Format::Index;

  Pieces<Offset, Index> pieces;
  Format slices;
  const int* hot_places;  ///< Null if no column is hot.

  [[nodiscard]] RIFFLE_INLINE Index full_column(Index column) const {
    return hot_places != nullptr && hot_places[column] >= 0 ? ~Index{hot_places[column]} : column;
  }

  template <class Warp>
  RIFFLE_INLINE void operator()(const Warp& warp, Count slice) const {
    using Held = SlicePieces<Warp, Format, Offset>;
    const Held own(warp, pieces, slices, slice);
    const SliceHeader header = slices.headers[slice];
    for (int step = 0; step < header.steps(); ++step) {
      Index columns[Held::held];
      own.read_columns(warp, pieces.a, step, columns);
      const Index origin = header.code() == ColumnCode::diagonal ? columns[0] - own.slots[0].place
                                                                 : Held::least(warp, columns);
      if (header.code() != ColumnCode::full && warp.lane() == 0) slices.origins(header)[step] = origin;
      with_code(header.code(), [&](auto code) {
        using Difference = typename Format::template Difference<code>;
        if (code == ColumnCode::diagonal) return;
        Difference* to =
            slices.template differences<code>(header) + step * Format::height + warp.lane() * Held::held;
        for (int i = 0; i < Held::held; ++i) {
          to[i] = static_cast<Difference>(code == ColumnCode::full ? full_column(columns[i])
                                                                   : columns[i] - origin);
        }
      });
    }
  }
};

/// Past the end of a piece the values are zero, and the product masks their terms.
template <class Format, class Offset>
struct FillValues {
  using Value = typename Format::Value;

  Pieces<Offset, typename Format::Index> pieces;
  Format slices;
  const Value* values;
  bool conjugated;

  template <class Warp>
  RIFFLE_INLINE void operator()(const Warp& warp, Count slice) const {
    using Held = SlicePieces<Warp, Format, Offset>;
    const Held own(warp, pieces, slices, slice);
    const SliceHeader header = slices.headers[slice];
    Value* to = slices.values(header) + warp.lane() * Held::held;
    for (int step = 0; step < header.steps(); ++step, to += Format::height) {
      for (int i = 0; i < Held::held; ++i) {
        to[i] = step < own.slots[i].length()
                    ? as_factor<Value>(warp.load(values + own.begins[i] + step), conjugated)
                    : Value{};
      }
    }
  }
};

}  // namespace riffle::detail
