// Joining, reshaping and selecting. Entries move and keep their bits.
#pragma once

#include <riffle/detail/kernels/transpose.hpp>
#include <vector>

#include "everyday/copy_pieces.hpp"
#include "everyday/divisor.hpp"
#include "everyday/lookup.hpp"
#include "everyday/marks.hpp"

namespace riffle::detail::everyday {

/// A matrix, and where its first row and column lie in the joined one.
template <class Value, class Offset, class Index>
struct Part {
  CsrRef<Value, Offset, Index> matrix;
  Count first_row;
  Count first_column;
};

/// Adds without passing the largest Count, which no index type holds with room for a last offset.
inline Count add_sizes(const char* operation, Count a, Count b) {
  if (b >= largest<Count> - a) overflow(operation, ": the result's size does not fit 64 bits");
  return a + b;
}

template <class Device, class Value, class Offset, class Index>
void Reorganize<Device, Value, Offset, Index>::join_rows(const Device& device, std::span<const Matrix> parts,
                                                         Sink& result) {
  using Placement = Part<Value, Offset, Index>;
  CsrShape shape{0, parts[0].cols, 0, parts[0].base, 0};
  std::vector<Placement> placed;
  std::vector<Count> starts{0};
  for (const Matrix& part : parts) {
    if (part.cols != shape.cols)
      refuse("vstack: part 0 has ", shape.cols, " columns but part ", placed.size(), " has ", part.cols);
    placed.push_back({part, shape.rows, 0});
    shape.rows += part.rows;
    starts.push_back(shape.nnz += part.nnz);
    shape.longest_row = larger(shape.longest_row, part.facts.longest_row);
  }
  const auto part_table = upload<Device, Placement>(device, placed);
  const auto start_table = upload<Device, Count>(device, starts);
  const Placement* table = part_table.data();
  const RowOffsets<Count> first_entries{start_table.data(), std::ssize(parts), 0};
  const int base = shape.base;

  const auto out = result.allocate("vstack", shape);
  for_each(
      device, "riffle::everyday::stack_offsets", shape.rows + 1, RIFFLE_LAMBDA(Count row) {
        const Count part = partition_point(Count{0}, first_entries.rows - 1,
                                           [&](Count other) { return table[other + 1].first_row <= row; });
        out.offsets[row] = static_cast<Offset>(first_entries.begin(part) + base +
                                               table[part].matrix.row_begin(row - table[part].first_row));
      });
  copy_pieces(
      device, "riffle::everyday::stack_entries", first_entries, shape.nnz,
      RIFFLE_LAMBDA(Count part) {
        const auto& from = table[part].matrix;
        return PieceSource<Value, Index>{from.columns, from.values, base - from.base};
      },
      entries_of(out));
}

template <class Device, class Value, class Offset, class Index>
void Reorganize<Device, Value, Offset, Index>::join_columns(const Device& device,
                                                            std::span<const Matrix> parts, Sink& result) {
  using Placement = Part<Value, Offset, Index>;
  CsrShape shape{parts[0].rows, 0, 0, parts[0].base, 0};
  std::vector<Placement> placed;
  for (const Matrix& part : parts) {
    if (part.rows != shape.rows)
      refuse("hstack: part 0 has ", shape.rows, " rows but part ", placed.size(), " has ", part.rows);
    placed.push_back({part, 0, shape.cols});
    shape.cols = add_sizes("hstack", shape.cols, part.cols);
    shape.nnz += part.nnz;
    shape.longest_row += part.facts.longest_row;
  }
  const auto part_table = upload<Device, Placement>(device, placed);
  const Placement* table = part_table.data();
  const Divisor count(std::ssize(parts));
  const int base = shape.base;
  // A piece is one part's share of one row.
  const Buffer<Offset> piece_starts(device, shape.rows * count + 1);
  const RowOffsets<Offset> pieces{piece_starts.data(), shape.rows * count, 0};
  Offset* starts = piece_starts.data();
  const ScanWorkspace<Device> scan(device, pieces.rows);

  const auto out = result.allocate("hstack", shape);
  scan.template scan<Offset>(
      device, "riffle::everyday::place_pieces", pieces.rows,
      RIFFLE_LAMBDA(Count piece) {
        const Count row = divide(piece, count);
        return table[piece - row * count].matrix.row_length(row);
      },
      WriteArray<Offset>{starts});
  for_each(
      device, "riffle::everyday::join_offsets", shape.rows + 1,
      RIFFLE_LAMBDA(Count row) { out.offsets[row] = starts[row * count] + base; });
  copy_pieces(
      device, "riffle::everyday::join_entries", pieces, shape.nnz,
      RIFFLE_LAMBDA(Count piece) {
        const Count row = divide(piece, count);
        const auto& from = table[piece - row * count];
        const Count first = from.matrix.row_begin(row);
        return PieceSource<Value, Index>{from.matrix.columns + first, from.matrix.values + first,
                                         static_cast<Index>(from.first_column + base - from.matrix.base)};
      },
      entries_of(out));
}

template <class Device, class Value, class Offset, class Index>
void Reorganize<Device, Value, Offset, Index>::reshape(const Device& device, const Matrix& a, Count rows,
                                                       Count cols, Sink& result) {
  Count elements = 0;
  Count wanted = 0;
  if (__builtin_mul_overflow(a.rows, a.cols, &elements))
    overflow("reshape: the positions in a matrix of ", a.rows, " by ", a.cols, " do not fit 64 bits");
  if (rows < 0 || cols < 0 || __builtin_mul_overflow(rows, cols, &wanted) || wanted != elements)
    refuse("reshape: a is ", a.rows, " by ", a.cols, " and cannot become ", rows, " by ", cols);
  const Divisor old_width(a.cols);
  const Divisor width(cols);
  const auto out = result.allocate("reshape", {rows, cols, a.nnz, a.base});
  for_each(
      device, "riffle::everyday::reshape_offsets", rows + 1, RIFFLE_LAMBDA(Count row) {
        const Count position = row * cols;
        const Count old_row = divide(position, old_width);
        const Count column = position - old_row * a.cols;
        const Count start = column == 0 ? a.row_begin(old_row) : first_from(a, old_row, column);
        out.offsets[row] = static_cast<Offset>(start + a.base);
      });
  transform(
      device, "riffle::everyday::reshape", a.pattern(),
      RIFFLE_LAMBDA(Count row, Count entry) {
        return ColumnAndValue<Value, Count>{row * a.cols + a.column(entry), a.values[entry]};
      },
      RIFFLE_LAMBDA(Count entry, const ColumnAndValue<Value, Count>& moved) {
        out.columns[entry] = static_cast<Index>(moved.column - divide(moved.column, width) * cols + a.base);
        out.values[entry] = moved.value;
      });
}

/// A CPU asks for a listed row this many rows before it copies it.
inline constexpr int rows_ahead = 12;

/// The entries of the input that make one row of the result.
template <class Offset>
struct Stretch {
  Offset begin;
  Offset end;
};

/// Where each row starts in the result, and where in the input.
template <class Offset>
struct RowMoves {
  Buffer<Count> starts;
  Buffer<Offset> sources;
  Count nnz;
};

template <class Offset, class Device, class Locate>
RowMoves<Offset> plan_moves(const Device& device, Count rows, const Locate& stretch_of) {
  RowMoves<Offset> moves{{device, rows + 1}, {device, rows}, 0};
  Count* starts = moves.starts.data();
  Offset* sources = moves.sources.data();
  for_each(
      device, "riffle::everyday::look_up_rows", rows, RIFFLE_LAMBDA(Count row) {
        const Stretch<Offset> stretch = stretch_of(row);
        starts[row] = stretch.end - stretch.begin;
        sources[row] = stretch.begin;
      });
  counts_to_offsets(device, starts, rows, starts);
  moves.nnz = read_back(device, starts + rows);
  return moves;
}

template <class Device, class Value, class Offset, class Index>
void move_rows(const Device& device, const char* operation, const CsrRef<Value, Offset, Index>& a,
               const RowMoves<Offset>& moves, CsrSink<Value, Offset, Index>& result) {
  const Count rows = moves.sources.size();
  const Count* starts = moves.starts.data();
  const Offset* sources = moves.sources.data();
  const auto out = result.allocate(operation, {rows, a.cols, moves.nnz, a.base, a.facts.longest_row});
  for_each(
      device, "riffle::everyday::moved_offsets", rows + 1,
      RIFFLE_LAMBDA(Count row) { out.offsets[row] = static_cast<Offset>(starts[row] + a.base); });
  copy_pieces(
      device, "riffle::everyday::move_rows", RowOffsets<Count>{starts, rows, 0}, moves.nnz,
      RIFFLE_LAMBDA(Count row) {
        if (has_one_lane<Device> && row + rows_ahead < rows) {
          const Count ahead = sources[row + rows_ahead];
          const Count length = starts[row + rows_ahead + 1] - starts[row + rows_ahead];
          Access<Device>::prefetch(a.columns + ahead);
          Access<Device>::prefetch(a.values + ahead);
          for (int quarter = 1; length > 8 && quarter <= 4; ++quarter) {
            if (quarter % 2 == 0) Access<Device>::prefetch(a.columns + ahead + length * quarter / 4);
            Access<Device>::prefetch(a.values + ahead + length * quarter / 4);
          }
        }
        return PieceSource<Value, Index>{a.columns + sources[row], a.values + sources[row], 0};
      },
      entries_of(out));
}

template <class Offset, class Index>
struct ListedRow {
  PatternRef<Offset, Index> a;
  const Index* rows;

  RIFFLE_INLINE Stretch<Offset> operator()(Count i) const {
    return {a.row_begin(rows[i] - a.base), a.row_end(rows[i] - a.base)};
  }
};

template <class Device, class Value, class Offset, class Index>
void Reorganize<Device, Value, Offset, Index>::select_rows(const Device& device, const Matrix& a,
                                                           IndexList<Index> rows, Sink& result) {
  check_list(device, "select_rows", "rows", rows, a.base, a.rows);
  move_rows(device, "select_rows", a,
            plan_moves<Offset>(device, rows.size, ListedRow<Offset, Index>{a, rows.items}), result);
}

/// The inverse of a list of columns.
template <class Index>
struct ColumnPlaces {
  Buffer<Index> places;  ///< For each column, one of its places in the list, or -1.
  bool ascending;
  bool distinct;
};

template <class Device, class Index>
ColumnPlaces<Index> invert(const Device& device, IndexList<Index> list, int base, Count cols) {
  ColumnPlaces<Index> inverse{{device, cols}, false, true};
  Index* places = inverse.places.data();
  fill(device, places, cols, -1);
  for_each(
      device, "riffle::everyday::invert_list", list.size, RIFFLE_LAMBDA(Count i) {
        Access<Device>::atomic_store(places + (list.items[i] - base), static_cast<Index>(i));
      });
  const Count disorder = tally(
                             device, "riffle::everyday::inspect_list", list.size,
                             RIFFLE_LAMBDA(Count i) {
                               if (places[list.items[i] - base] != i) return 2;
                               return i > 0 && list.items[i] < list.items[i - 1] ? 1 : 0;
                             })
                             .highest;
  inverse.ascending = disorder == 0;
  inverse.distinct = disorder < 2;
  return inverse;
}

template <class Index>
struct IsPlaced {
  const Index* columns;
  const Index* places;
  int base;
  RIFFLE_INLINE bool operator()(Count /*row*/, Count entry) const {
    return places[columns[entry] - base] >= 0;
  }
};

template <class Device, class Value, class Offset, class Index>
void Reorganize<Device, Value, Offset, Index>::select_columns(const Device& device, const Matrix& a,
                                                              IndexList<Index> columns, Sink& result) {
  using Workspace = WorkspaceCsr<Device, Value, Offset, Index>;
  check_fits<Offset, Index>("select_columns", {a.rows, columns.size, 0, a.base});
  check_list(device, "select_columns", "columns", columns, a.base, a.cols);
  const ColumnPlaces<Index> inverse = invert(device, columns, a.base, a.cols);
  Workspace unsorted(device);
  if (!inverse.distinct) {
    Workspace transposed(device);
    transpose(device, a, Op::transpose, transposed);
    select_rows(device, transposed.ref(), columns, unsorted);
    return transpose(device, unsorted.ref(), Op::transpose, result);
  }

  const Index* places = inverse.places.data();
  const auto marks = mark(device, "riffle::everyday::mark_columns", NoRows{}, a.nnz,
                          IsPlaced<Index>{a.columns, places, a.base});
  pack_matrix(
      device, "select_columns", {a.rows, columns.size, marks.total(device), a.base, a.facts.longest_row},
      marks.marked(), offsets_of(a),
      RIFFLE_LAMBDA(Count entry) {
        return ColumnAndValue<Value, Index>{places[a.column(entry)] + a.base, a.values[entry]};
      },
      inverse.ascending ? result : unsorted);
  if (inverse.ascending) return;
  Matrix moved = unsorted.ref();
  moved.facts.canonical = false;
  canonicalize(device, moved, result);
}

template <class Offset, class Index>
struct Band {
  PatternRef<Offset, Index> a;
  Count lowest;
  Count highest;

  RIFFLE_INLINE bool operator()(Count row, Count entry) const {
    const Count distance = a.column(entry) - row;
    return (distance >= lowest) & (distance <= highest);
  }

  RIFFLE_INLINE Stretch<Offset> operator()(Count row) const {
    const auto edge = [&](Count distance) {
      if (distance <= -row) return a.row_begin(row);
      return distance >= a.cols - row ? a.row_end(row) : first_from(a, row, row + distance);
    };
    return {edge(lowest), edge(smaller(highest, a.cols - 1) + 1)};
  }
};

/// From this mean length on, searching each row costs less than testing each entry.
inline constexpr int searched_row = 12;

template <class Device, class Value, class Offset, class Index>
void Reorganize<Device, Value, Offset, Index>::band(const Device& device, const Matrix& a, Count lowest,
                                                    Count highest, Sink& result) {
  const Band<Offset, Index> band{a, lowest, highest};
  if (a.nnz / searched_row > a.rows) {
    move_rows(device, "triangle", a, plan_moves<Offset>(device, a.rows, band), result);
  } else {
    keep_marked(device, "triangle", a,
                mark<Index>(device, "riffle::everyday::mark_band", offsets_of(a), a.nnz, band), result);
  }
}

template <class Device, class Value, class Offset, class Index>
void Reorganize<Device, Value, Offset, Index>::diagonal(const Device& device, const Matrix& a, Count offset,
                                                        Count size, Value* out) {
  for_each(
      device, "riffle::everyday::diagonal", size, RIFFLE_LAMBDA(Count i) {
        const Count row = offset < 0 ? i - offset : i;
        const Offset entry = find_entry(a, row, row + offset);
        out[i] = entry < 0 ? Value{} : a.values[entry];
      });
}

}  // namespace riffle::detail::everyday
