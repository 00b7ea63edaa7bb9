// Boundary conditions, which change values and keep the pattern.
#pragma once

#include "everyday/lookup.hpp"
#include "everyday/marks.hpp"

namespace riffle::detail::everyday {

/// Finds the diagonal entry of each listed row, or with no list of every row, and refuses a row that has
/// none. A row or column that the diagonal does not reach gets -1. Waits.
template <class Device, class Offset, class Index>
Buffer<Offset> find_diagonals(const Device& device, const char* operation, const PatternRef<Offset, Index>& a,
                              IndexList<Index> rows) {
  Buffer<Offset> found(device, rows.size);
  Offset* entries = found.data();
  const Count bad = first_where(
      device, "riffle::everyday::find_diagonals", rows.size, RIFFLE_LAMBDA(Count i) {
        const Count row = rows.items == nullptr ? i : rows.items[i] - a.base;
        const bool is_reached = row < a.rows && row < a.cols;
        const Offset entry = is_reached ? find_entry(a, row, row) : -1;
        entries[i] = entry;
        return is_reached && entry < 0;
      });
  if (bad < rows.size) {
    refuse(operation, ": row ", rows.items == nullptr ? bad + a.base : read_back(device, rows.items + bad),
           " stores no diagonal entry, and the pattern is kept");
  }
  return found;
}

template <class Device, class Index>
Buffer<std::uint32_t> bitmap_of(const Device& device, IndexList<Index> list, int base, Count bound) {
  auto bitmap = zeroed<std::uint32_t>(device, bound / word_bits + 1);
  std::uint32_t* words = bitmap.data();
  for_each(
      device, "riffle::everyday::mark_list", list.size, RIFFLE_LAMBDA(Count i) {
        const Count item = list.items[i] - base;
        Access<Device>::atomic_or(words + (item >> 5), 1U << (item & 31));
      });
  return bitmap;
}

template <class Device, class Value, class Offset, class Index>
void Reorganize<Device, Value, Offset, Index>::zero_lines(const Device& device, const char* operation,
                                                          const Matrix& a, Zeroed zeroed,
                                                          IndexList<Index> lines, Value diagonal,
                                                          Value* out) {
  const bool in_rows = zeroed != Zeroed::columns;
  const bool in_columns = zeroed != Zeroed::rows;
  if (in_rows && in_columns && a.rows != a.cols)
    refuse(operation, ": a must be square but is ", a.rows, " by ", a.cols);
  const Count bound = in_rows ? a.rows : a.cols;
  check_list(device, operation, in_rows ? "rows" : "columns", lines, a.base, bound);
  if (!(diagonal == Value{})) find_diagonals(device, operation, a.pattern(), lines);
  const auto bitmap = bitmap_of(device, lines, a.base, bound);
  const MarksRef listed{bound, bitmap.data(), nullptr, false};
  transform(
      device, "riffle::everyday::zero_lines", a.pattern(),
      RIFFLE_LAMBDA(Count row, Count entry) {
        const Count column = a.column(entry);
        const Value old = a.values[entry];
        const bool by_column = listed.has(in_columns ? column : row);
        const bool is_listed = listed.has(in_rows ? row : column) || by_column;
        return !is_listed ? old : row == column ? diagonal : Value{};
      },
      WriteArray<Value>{out});
}

template <class Device, class Value, class Offset, class Index>
void Reorganize<Device, Value, Offset, Index>::shift_diagonal(const Device& device, const Matrix& a,
                                                              Value shift, Value* out) {
  const auto found = find_diagonals(device, "shift_diagonal", a.pattern(),
                                    IndexList<Index>{nullptr, smaller(a.rows, a.cols)});
  const Offset* entries = found.data();
  copy(device, a.values, a.nnz, out);
  for_each(
      device, "riffle::everyday::shift_diagonal", found.size(),
      RIFFLE_LAMBDA(Count row) { out[entries[row]] += shift; });
}

}  // namespace riffle::detail::everyday
