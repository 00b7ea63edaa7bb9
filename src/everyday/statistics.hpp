// Statistics of rows, of a whole matrix and of groups of rows.
#pragma once

#include <riffle/detail/kernels/transpose.hpp>

#include "everyday/lookup.hpp"
#include "everyday/marks.hpp"
#include "everyday/scatter_sums.hpp"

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
    if (scatter_sums(device, a.pattern(), sample)) return;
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

/// The entries of a matrix, gathered by (label, column) and in the order of their rows.
template <class Offset, class Index>
struct Cells {
  EntryMap<Offset, Index> map;
  Buffer<double> populations;
  Ranges ranges;
};

template <class Device, class Offset, class Index>
Cells<Offset, Index> gather_cells(const Device& device, const PatternRef<Offset, Index>& transposed,
                                  IndexList<Index> labels, Count groups) {
  const int base = transposed.base;
  check_fits<Offset, Index>("summarize_groups", {groups, transposed.rows, labels.size, base});
  check_list(device, "summarize_groups", "labels", labels, base, groups);

  // With each row replaced by its label, the entries of a cell are duplicates, which a transpose's map lists.
  const Buffer<Index> relabelled(device, transposed.nnz);
  Index* entry_labels = relabelled.data();
  for_each(
      device, "riffle::everyday::label_entries", transposed.nnz,
      RIFFLE_LAMBDA(Count entry) { entry_labels[entry] = labels.items[transposed.column(entry)]; });
  const PatternFacts facts{false, transposed.facts.longest_row};
  Cells<Offset, Index> cells{
      transpose_map(device, PatternRef<Offset, Index>{transposed.rows, groups, transposed.nnz,
                                                      transposed.offsets, entry_labels, base, facts}),
      {},
      {}};
  const PatternRef<Offset, Index>& pattern = cells.map.pattern;
  const Offset* cell_offsets = cells.map.source_offsets.data();
  cells.ranges = {{cell_offsets, 0}, pattern.nnz, transposed.nnz, cell_offsets == nullptr ? 1 : labels.size};

  // The groups' sizes are the row lengths of the transposed one-hot coding of the labels.
  const Buffer<Offset> steps(device, labels.size + 1);
  Offset* one_each = steps.data();
  for_each(
      device, "riffle::everyday::one_each", steps.size(),
      RIFFLE_LAMBDA(Count row) { one_each[row] = static_cast<Offset>(row + base); });
  const auto members = transpose_pattern(
      device,
      PatternRef<Offset, Index>{labels.size, groups, labels.size, one_each, labels.items, base, {true, 1}});
  const PatternRef<Offset, Index> of_groups = members.pattern;
  cells.populations = Buffer<double>(device, pattern.nnz);
  transform(
      device, "riffle::everyday::populations", pattern,
      RIFFLE_LAMBDA(Count group, Count /*cell*/) { return static_cast<double>(of_groups.row_length(group)); },
      WriteArray<double>{cells.populations.data()});
  return cells;
}

template <class Device, class Value, class Offset, class Index>
void Statistics<Device, Value, Offset, Index>::summarize_groups(const Device& device,
                                                                const Matrix& transposed, Measure measure,
                                                                IndexList<Index> labels, Count groups,
                                                                Sink& result) {
  const auto cells = gather_cells(device, transposed.pattern(), labels, groups);
  const PatternRef<Offset, Index>& pattern = cells.map.pattern;
  const Buffer<Value> by_cell(device, transposed.nnz);
  Value* gathered = by_cell.data();
  const Offset* sources = cells.map.sources.data();
  for_each(
      device, "riffle::everyday::gather_cells", transposed.nnz,
      RIFFLE_LAMBDA(Count i) { gathered[i] = transposed.values[sources[i]]; });
  const auto out =
      result.allocate("summarize_groups", {pattern.rows, pattern.cols, pattern.nnz, pattern.base});
  summarize_ranges(
      device, cells.ranges,
      Sample<Value>{gathered, {0, cells.populations.data()}, measure.statistic, {out.values, nullptr}},
      measure.order);
  copy_pattern(device, pattern, out.offsets, out.columns);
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
