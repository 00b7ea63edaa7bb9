// Statistics of rows, of a whole matrix and of groups of rows.
#pragma once

#include <riffle/detail/kernels/transpose.hpp>

#include "everyday/column_sums.hpp"
#include "everyday/lookup.hpp"
#include "everyday/marks.hpp"

namespace riffle::detail::everyday {

template <class Device, class Value>
void OnValues<Device, Value>::sum_products(const Device& device, Count size, const Value* a, const Value* b,
                                           const Value* c, Value* out) {
  const SumOrMean<Value> sum{{a, {}, Statistic::sum, {out, nullptr}}};
  if (b == nullptr) {
    reduce(device, "riffle::everyday::sum", Ranges::whole(size), sum);
  } else {
    reduce(device, "riffle::everyday::sum_products", Ranges::whole(size), SumOfProducts<Value>{sum, b, c});
  }
}

/// Turns the leading stored entry into the position of the first extreme element, which may be an absent one.
template <class Value, class Offset, class Index>
struct PlaceExtreme {
  CsrRef<Value, Offset, Index> a;
  RowOffsets<Offset> rows;
  Statistic statistic;
  Count* positions;
  bool whole;

  [[nodiscard]] RIFFLE_INLINE Count position_of(Count entry) const {
    return a.column(entry) + (whole ? rows.row_of(entry) * a.cols : 0);
  }

  RIFFLE_INLINE void operator()(Count segment) const {
    const Count leader = positions[segment];
    const Count begin = whole ? 0 : a.row_begin(segment);
    const Count end = whole ? a.nnz : a.row_end(segment);
    Count position = leader < 0 ? 0 : position_of(leader);
    const auto merit = leader < 0 ? 0 : merit_of(statistic, a.values[leader]);
    if (merit <= 0 && end - begin < (whole ? a.rows * a.cols : a.cols)) {
      const Count absent = nearby_partition_point(
                               begin, end, [&](Count entry) { return position_of(entry) == entry - begin; }) -
                           begin;
      position = merit < 0 ? absent : smaller(position, absent);
    }
    positions[segment] = position + a.base;
  }
};

template <class Device, class Value, class Offset, class Index>
void Statistics<Device, Value, Offset, Index>::summarize(const Device& device, const char* operation,
                                                         const Matrix& a, Measure measure, Per per,
                                                         Summary<Value> out) {
  const bool whole = per == Per::matrix;
  const bool by_column = per == Per::column;
  const Count count = whole ? 1 : by_column ? a.cols : a.rows;
  const double population =
      static_cast<double>(by_column ? 1 : a.cols) * static_cast<double>(per == Per::row ? 1 : a.rows);
  const bool is_extreme = measure.statistic == Statistic::min || measure.statistic == Statistic::max;
  const bool finds_positions = is_extreme && out.counts != nullptr;
  if (is_extreme && population == 0 && count > 0)
    refuse(operation, ": there is no smallest or largest of 0 elements");
  if (finds_positions && whole && a.rows > (largest<Count> - 1) / a.cols)
    overflow(operation, ": the positions in a matrix of ", a.rows, " by ", a.cols, " do not fit 64 bits");
  const Sample<Value> sample{a.values, {population, nullptr}, measure.statistic, out};
  if (by_column) {
    if (summarize_columns(device, a.pattern(), sample)) return;
    if (a.facts.canonical && !finds_positions) {
      const Buffer<Offset> offsets(device, a.cols + 1);
      const Buffer<Value> values(device, a.nnz);
      transpose_values(device, a, offsets.data(), values.data());
      return summarize_ranges(device, {{offsets.data(), a.base}, a.cols, a.nnz, smaller(a.rows, a.nnz)},
                              Sample<Value>{values.data(), sample.population, sample.statistic, out},
                              measure.order);
    }
    WorkspaceCsr<Device, Value, Offset, Index> transposed(device);
    transpose(device, a, Op::transpose, transposed);
    return summarize(device, operation, transposed.ref(), measure, Per::row, out);
  }
  const Ranges segments = whole ? Ranges::whole(a.nnz) : Ranges::rows_of(a);
  if (!finds_positions) return summarize_ranges(device, segments, sample, measure.order);
  if constexpr (!is_complex<Value>) {
    reduce(device, "riffle::everyday::leading_entries", segments, LeadingEntry<Value>{sample});
    for_each(device, "riffle::everyday::place_extremes", segments.count,
             PlaceExtreme<Value, Offset, Index>{a, offsets_of(a), measure.statistic, out.counts, whole});
  }
}

/// A row for each group, whose columns are its members: the transposed one-hot coding of the labels.
template <class Offset, class Device, class Index>
EntryMap<Offset, Index> members_of_groups(const Device& device, IndexList<Index> labels, Count groups,
                                          int base) {
  const Buffer<Offset> steps(device, labels.size + 1);
  Offset* one_each = steps.data();
  for_each(
      device, "riffle::everyday::one_each", steps.size(),
      RIFFLE_LAMBDA(Count row) { one_each[row] = static_cast<Offset>(row + base); });
  return transpose_pattern(
      device,
      PatternRef<Offset, Index>{labels.size, groups, labels.size, one_each, labels.items, base, {true, 1}});
}

/// With the rows in the order of their labels, each column's entries with one label are consecutive in the
/// transpose. Such a cell is a segment to reduce, and an entry of the transposed result.
template <class Device, class Value, class Offset, class Index>
void Statistics<Device, Value, Offset, Index>::summarize_groups(const Device& device, const Matrix& a,
                                                                Measure measure, IndexList<Index> labels,
                                                                Count groups, Sink& result) {
  using Workspace = WorkspaceCsr<Device, Value, Offset, Index>;
  check_fits<Offset, Index>("summarize_groups", {groups, a.cols, labels.size, a.base});
  check_list(device, "summarize_groups", "labels", labels, a.base, groups);
  const auto grouping = members_of_groups<Offset>(device, labels, groups, a.base);
  const PatternRef<Offset, Index> members = grouping.pattern;
  const Buffer<Index> sorted_labels(device, a.rows);
  Index* label_of = sorted_labels.data();
  for_each(
      device, "riffle::everyday::sort_labels", a.rows,
      RIFFLE_LAMBDA(Count i) { label_of[i] = labels.items[members.column(i)]; });
  Workspace transposed(device);
  {
    Workspace sorted(device);
    Reorganize<Device, Value, Offset, Index>::select_rows(device, a, {members.columns, a.rows}, sorted);
    transpose(device, sorted.ref(), Op::transpose, transposed);
  }
  const Matrix columns = transposed.ref();

  const auto firsts = mark<Index>(
      device, "riffle::everyday::mark_cells", offsets_of(columns), a.nnz,
      RIFFLE_LAMBDA(Count column, Count entry) {
        const Count before = larger<Count>(entry, 1) - 1;
        const bool new_label = label_of[columns.column(entry)] != label_of[columns.column(before)];
        return new_label || entry == columns.row_begin(column);
      });
  const Count count = firsts.total(device);
  Workspace cells(device);
  const WriteEntries<Value, Index> out =
      start_matrix(device, "summarize_groups", {a.cols, groups, count, a.base}, firsts.marked(),
                   offsets_of(columns), cells);
  const Buffer<Offset> start_buffer(device, count + 1);
  const Buffer<double> population_buffer(device, count);
  Offset* starts = start_buffer.data();
  double* populations = population_buffer.data();
  fill(device, starts + count, 1, static_cast<Offset>(a.nnz));
  pack(
      device, "riffle::everyday::list_cells", firsts.marked(),
      RIFFLE_LAMBDA(Count entry) {
        return ColumnAndValue<Count, Index>{label_of[columns.column(entry)], entry};
      },
      RIFFLE_LAMBDA(Count cell, const ColumnAndValue<Count, Index>& first) {
        out.columns[cell] = first.column;
        starts[cell] = static_cast<Offset>(first.value);
        populations[cell] = static_cast<double>(members.row_length(first.column - members.base));
      });
  summarize_ranges(device, {{starts, 0}, count, a.nnz, columns.facts.longest_row},
                   Sample<Value>{columns.values, {0, populations}, measure.statistic, {out.values, nullptr}},
                   measure.order);
  transpose(device, cells.ref(), Op::transpose, result);
}

template <class Value, class Offset, class Index>
struct CentreIfFull {
  CsrRef<Value, Offset, Index> a;
  const Value* means;
  RIFFLE_INLINE Value operator()(Count row, Count entry) const {
    return a.row_length(row) == a.cols ? a.values[entry] - means[row] : a.values[entry];
  }
};

template <class Device, class Value, class Offset, class Index>
void Statistics<Device, Value, Offset, Index>::centre_full_rows(const Device& device, const Matrix& a,
                                                                Value* out) {
  if constexpr (!is_complex<Value>) {
    const Buffer<Value> means(device, a.rows);
    summarize(device, "covariance", a, Statistic::mean, Per::row, {means.data(), nullptr});
    transform(device, "riffle::everyday::centre", a.pattern(),
              CentreIfFull<Value, Offset, Index>{a, means.data()}, WriteArray<Value>{out});
  }
}

template <class Real>
struct FinishCovariance {
  DenseRef<Real> x;
  const Real* sums;
  Real samples;

  RIFFLE_INLINE void operator()(Count element) const {
    const Count row = element / x.cols;
    const Count column = element % x.cols;
    *x.at(row, column) = (*x.at(row, column) - sums[row] * sums[column] / samples) / (samples - 1);
  }
};

template <class Device, class Value>
void OnValues<Device, Value>::finish_covariance(const Device& device, Count samples, const Value* sums,
                                                DenseRef<Value> x) {
  if constexpr (!is_complex<Value>) {
    if (x.column_stride > x.row_stride) x = x.transposed();
    for_each(device, "riffle::everyday::finish_covariance", x.rows * x.cols,
             FinishCovariance<Value>{x, sums, static_cast<Value>(samples)});
  }
}

}  // namespace riffle::detail::everyday
