// To and from dense matrices and block CSR, one-hot coding, and casts.
#pragma once

#include "everyday/block_rows.hpp"
#include "everyday/elementwise.hpp"
#include "everyday/reorganize.hpp"

namespace riffle::detail::everyday {

/// A dense matrix's elements, numbered row after row.
template <class T>
struct RowMajor {
  DenseRef<T> x;
  Divisor width;
  bool has_no_gaps;

  explicit RowMajor(const DenseRef<T>& matrix)
      : x(matrix),
        width(x.cols),
        has_no_gaps((x.cols <= 1 || x.column_stride == 1) && (x.rows <= 1 || x.row_stride == x.cols)) {}

  [[nodiscard]] RIFFLE_INLINE Count size() const { return x.rows * x.cols; }
  [[nodiscard]] RIFFLE_INLINE Count begin(Count row) const { return row * x.cols; }
  [[nodiscard]] RIFFLE_INLINE Count column_of(Count position) const {
    return position - divide(position, width) * x.cols;
  }
  RIFFLE_INLINE T& operator[](Count position) const {
    if (has_no_gaps) return x.data[position];
    const Count row = divide(position, width);
    return *x.at(row, position - row * x.cols);
  }
};

template <class T>
bool is_stored_by_columns(const DenseRef<T>& x) {
  return x.rows > 1 && x.cols > 1 && x.row_stride < x.column_stride;
}

template <class Device, class Value>
void OnValues<Device, Value>::clear(const Device& device, DenseRef<Value> x) {
  const RowMajor<Value> elements{is_stored_by_columns(x) ? x.transposed() : x};
  if (elements.has_no_gaps) return zero(device, x.data, elements.size());
  for_each(
      device, "riffle::everyday::clear", elements.size(), RIFFLE_LAMBDA(Count i) { elements[i] = Value{}; });
}

template <class Device, class Value, class Offset, class Index>
void Convert<Device, Value, Offset, Index>::to_dense(const Device& device, const Matrix& a,
                                                     DenseRef<Value> x) {
  OnValues<Device, Value>::clear(device, x);
  transform(
      device, "riffle::everyday::to_dense", a.pattern(),
      RIFFLE_LAMBDA(Count row, Count entry) {
        return Placed<Value>{x.at(row, a.column(entry)), a.values[entry]};
      },
      WritePlaced<Value>{});
}

template <class Value>
struct IsNonzero {
  RowMajor<const Value> elements;
  RIFFLE_INLINE bool operator()(Count /*row*/, Count position) const {
    return !(elements[position] == Value{});
  }
};

template <class Device, class Value, class Offset, class Index>
void Convert<Device, Value, Offset, Index>::from_dense(const Device& device, DenseRef<const Value> x,
                                                       Sink& result) {
  check_fits<Offset, Index>("from_dense", {x.rows, x.cols, 0, 0});
  if (is_stored_by_columns(x)) {
    // Reading the dense matrix in its own order costs less than transposing the sparse one adds.
    WorkspaceCsr<Device, Value, Offset, Index> transposed(device);
    from_dense(device, x.transposed(), transposed);
    return transpose(device, transposed.ref(), Op::transpose, result);
  }
  const RowMajor<const Value> elements{x};
  const auto marks =
      mark(device, "riffle::everyday::mark_nonzeros", NoRows{}, elements.size(), IsNonzero<Value>{elements});
  pack_matrix(
      device, "from_dense", {x.rows, x.cols, marks.total(device), 0}, marks.marked(), elements,
      RIFFLE_LAMBDA(Count position) {
        return ColumnAndValue<Value, Index>{static_cast<Index>(elements.column_of(position)),
                                            elements[position]};
      },
      result);
}

/// Refuses a category outside its column's range, given the first result column of each. Waits.
template <class Device, class Index>
void check_categories(const Device& device, RowMajor<const Index> table, const Count* firsts,
                      std::span<const Count> categories) {
  const Count bad = first_where(
      device, "riffle::everyday::check_categories", table.size(), RIFFLE_LAMBDA(Count position) {
        const Count column = table.column_of(position);
        const Count category = table[position];
        return category < 0 || category >= firsts[column + 1] - firsts[column];
      });
  if (bad == table.size()) return;
  const Count column = table.column_of(bad);
  refuse("one_hot: row ", bad / table.x.cols, " has category ", read_back(device, &table[bad]), " in column ",
         column, ", which has ", categories[column], " categories");
}

template <class Device, class Value, class Offset, class Index>
void Convert<Device, Value, Offset, Index>::one_hot(const Device& device, DenseRef<const Index> table,
                                                    std::span<const Count> categories, Sink& result) {
  if (std::ssize(categories) != table.cols)
    refuse("one_hot: the table has ", table.cols, " columns but there are ", categories.size(), " counts");
  std::vector<Count> first_columns{0};
  for (const Count count : categories) {
    if (count < 0)
      refuse("one_hot: column ", first_columns.size() - 1, " cannot have ", count, " categories");
    first_columns.push_back(add_sizes("one_hot", first_columns.back(), count));
  }
  const auto on_device = upload<Device, Count>(device, first_columns);
  const Count* firsts = on_device.data();
  const RowMajor<const Index> cells{table};
  check_categories(device, cells, firsts, categories);

  const auto out =
      result.allocate("one_hot", {table.rows, first_columns.back(), cells.size(), 0, table.cols});
  for_each(
      device, "riffle::everyday::one_hot_offsets", table.rows + 1,
      RIFFLE_LAMBDA(Count row) { out.offsets[row] = static_cast<Offset>(cells.begin(row)); });
  for_each(
      device, "riffle::everyday::one_hot", cells.size(), RIFFLE_LAMBDA(Count entry) {
        out.columns[entry] = static_cast<Index>(firsts[cells.column_of(entry)] + cells[entry]);
        out.values[entry] = one<Value>();
      });
}

template <class Device, class Value, class Offset, class Index>
void Convert<Device, Value, Offset, Index>::from_blocks(const Device& device, const Pattern& blocks,
                                                        BlockSize size, const Value* values, Sink& result) {
  const Divisor height(size.rows);
  const Divisor width(size.cols);
  if (blocks.rows > largest<Count> / height || blocks.cols > largest<Count> / width)
    overflow("from_blocks: the result's size does not fit 64 bits");
  const CsrShape shape{blocks.rows * height, blocks.cols * width, blocks.nnz * height * width, blocks.base,
                       blocks.facts.longest_row * width};
  WorkspaceCsr<Device, Value, Offset, Index> unsorted(device);
  const auto out = (blocks.facts.canonical ? result : unsorted).allocate("from_blocks", shape);
  for_each(
      device, "riffle::everyday::block_offsets", shape.rows + 1, RIFFLE_LAMBDA(Count row) {
        const Count block_row = divide(row, height);
        const Count above = row - block_row * height;
        const Count before =
            blocks.row_begin(block_row) * height + (above == 0 ? 0 : above * blocks.row_length(block_row));
        out.offsets[row] = static_cast<Offset>(before * width + blocks.base);
      });
  const RowOffsets<Offset> rows{out.offsets, shape.rows, shape.base};
  transform<Index>(
      device, "riffle::everyday::from_blocks", rows, shape.nnz,
      RIFFLE_LAMBDA(Count row, Count entry) {
        const Count block_row = divide(row, height);
        const Count nth = divide(entry - rows.begin(row), width);
        const Count across = entry - rows.begin(row) - nth * width;
        const Count block = blocks.row_begin(block_row) + nth;
        return ColumnAndValue<Value, Index>{
            static_cast<Index>(blocks.column(block) * width + across + blocks.base),
            values[((block - block_row) * height + row) * width + across]};
      },
      entries_of(out));
  if (blocks.facts.canonical) return;
  Matrix expanded = unsorted.ref();
  expanded.facts = {false, shape.longest_row};
  canonicalize(device, expanded, result);
}

template <class Device, class Offset, class Index>
EntryMap<Offset, Index> OnPatterns<Device, Offset, Index>::blocks_of(const Device& device,
                                                                     const PatternRef<Offset, Index>& a,
                                                                     BlockSize size) {
  if constexpr (has_one_lane<Device>) {
    if (size.rows <= most_merged_rows) return merge_block_rows(device, a, size);
  }
  // Each entry that starts a block in its own row stands for that block, and duplicates are then removed.
  const Divisor width(size.cols);
  const Divisor height(size.rows);
  const auto marks = mark<Index>(
      device, "riffle::everyday::mark_blocks", offsets_of(a), a.nnz, RIFFLE_LAMBDA(Count row, Count entry) {
        return entry == a.row_begin(row) || divide(a.column(entry), width) * width > a.column(entry - 1);
      });
  const MarksRef starts = marks.marked();
  const Buffer<Offset> offset_buffer(device, a.rows / height + 1);
  const Buffer<Index> column_buffer(device, marks.total(device));
  Offset* offsets = offset_buffer.data();
  for_each(
      device, "riffle::everyday::block_row_offsets", offset_buffer.size(), RIFFLE_LAMBDA(Count block_row) {
        offsets[block_row] = static_cast<Offset>(starts.before(a.row_begin(block_row * height)) + a.base);
      });
  pack(
      device, "riffle::everyday::block_columns", starts,
      RIFFLE_LAMBDA(Count entry) { return static_cast<Index>(divide(a.column(entry), width) + a.base); },
      WriteArray<Index>{column_buffer.data()});
  const Count listed = column_buffer.size();
  const PatternFacts facts{false,
                           a.facts.longest_row > listed / height ? listed : a.facts.longest_row * height};
  return canonical_map(device, PatternRef<Offset, Index>{a.rows / height, a.cols / width, listed, offsets,
                                                         column_buffer.data(), a.base, facts});
}

template <class Device, class Value, class Offset, class Index>
void place_in_blocks(const Device& device, const CsrRef<Value, Offset, Index>& a,
                     const PatternRef<Offset, Index>& blocks, BlockSize size, Value* out) {
  const Divisor height(size.rows);
  const Divisor width(size.cols);
  if (a.nnz < blocks.nnz * height * width) zero(device, out, blocks.nnz * height * width);
  transform(
      device, "riffle::everyday::fill_blocks", a.pattern(),
      RIFFLE_LAMBDA(Count row, Count entry) {
        const Count block_row = divide(row, height);
        const Count block_column = divide(a.column(entry), width);
        // Right at once if the row fills all its blocks.
        Count block = blocks.row_begin(block_row) + divide(entry - a.row_begin(row), width);
        if (blocks.column(block) != block_column) block = first_from(blocks, block_row, block_column);
        return Placed<Value>{
            out + ((block - block_row) * height + row - block_column) * width + a.column(entry),
            a.values[entry]};
      },
      WritePlaced<Value>{});
}

template <class Device, class Value, class Offset, class Index>
void Convert<Device, Value, Offset, Index>::fill_blocks(const Device& device, const Matrix& a,
                                                        const Pattern& blocks, BlockSize size, Value* out) {
  if constexpr (has_one_lane<Device>) {
    fill_block_rows(device, a, blocks, size, out);
  } else {
    place_in_blocks(device, a, blocks, size, out);
  }
}

template <class Device, class Offset, class Index>
void OnPatterns<Device, Offset, Index>::count_up(const Device& device, Count size, Index first, Index* out) {
  for_each(
      device, "riffle::everyday::count_up", size,
      RIFFLE_LAMBDA(Count i) { out[i] = static_cast<Index>(first + i); });
}

template <class Device, class To, class From>
void Cast<Device, To, From>::run(const Device& device, Count size, const From* from, Count stride, To* to) {
  if (stride > 1) zero(device, to, size * stride);
  for_each(
      device, "riffle::everyday::cast", size,
      RIFFLE_LAMBDA(Count i) { to[i * stride] = static_cast<To>(from[i]); });
}

struct OverflowsFloat {
  const double* numbers;
  RIFFLE_INLINE bool operator()(Count i) const {
    // Halfway from the largest float to 2^128, from where rounding goes up.
    const double size = std::fabs(numbers[i]);
    return size >= 0x1.ffffffp127 && size <= 0x1.fffffffffffffp1023;
  }
};

template <class Device, class To, class From>
Count Cast<Device, To, From>::first_overflow([[maybe_unused]] const Device& device, Count size,
                                             [[maybe_unused]] const From* from) {
  if constexpr (std::is_same_v<To, float> && std::is_same_v<From, double>) {
    return first_where(device, "riffle::everyday::find_overflow", size, OverflowsFloat{from});
  } else {
    return size;
  }
}

}  // namespace riffle::detail::everyday
