// Assembly of a matrix from triplets (row, column, value), and the way back.
//
// Triplets come as three Views, in any order. An entry given once keeps its bits; duplicates are summed from
// +0 in the order given. A triplet outside the matrix is refused by position. The offsets have the type of
// the indices unless a template argument names another: `assemble<std::int64_t>(...)`.
#pragma once

#include <riffle/detail/assembly_arguments.hpp>
#include <riffle/detail/planned_pattern.hpp>

namespace riffle {

/// The rows by cols matrix of these triplets. Allocates from the pool and waits.
template <class Offset = void, Executor Exec, detail::ArrayView RowView, detail::ArrayView ColumnView,
          detail::ArrayView ValueView>
auto assemble(const Exec& exec, Count rows, Count cols, const RowView& row_indices,
              const ColumnView& column_indices, const ValueView& values,
              const AssemblyOptions& options = {}) {
  using Chosen = detail::AssembledOffset<Offset, RowView>;
  const auto triplets = detail::coordinates<Exec, Chosen>(rows, cols, row_indices, column_indices, options);
  detail::ResultSink<Exec, detail::ElementOf<ValueView>, Chosen, detail::ElementOf<RowView>> result(exec);
  detail::assemble(detail::device_of(exec), triplets, detail::triplet_values<Exec>(triplets.size, values),
                   result);
  return result.matrix();
}

/// The same in the caller's arrays, which need `assemble_nnz` entries; one for each triplet always suffices.
template <Executor Exec, detail::ArrayView RowView, detail::ArrayView ColumnView, detail::ArrayView ValueView,
          class Value, class Offset, class Index, class Space>
auto assemble(const Exec& exec, Count rows, Count cols, const RowView& row_indices,
              const ColumnView& column_indices, const ValueView& values,
              const CsrStorage<Value, Offset, Index, Space>& storage, const AssemblyOptions& options = {}) {
  const auto triplets = detail::coordinates<Exec, Offset>(rows, cols, row_indices, column_indices, options);
  detail::check_apart_from_triplets(storage.row_offsets, row_indices, column_indices, values);
  detail::check_apart_from_triplets(storage.columns, row_indices, column_indices, values);
  detail::check_apart_from_triplets(storage.values, row_indices, column_indices, values);
  detail::ResultSink<Exec, Value, Offset, Index> result("assemble", storage);
  detail::assemble(detail::device_of(exec), triplets, detail::triplet_values<Exec>(triplets.size, values),
                   result);
  return result.matrix();
}

/// The number of entries in the assembled matrix. Waits.
template <class Offset = void, Executor Exec, detail::ArrayView RowView, detail::ArrayView ColumnView>
Count assemble_nnz(const Exec& exec, Count rows, Count cols, const RowView& row_indices,
                   const ColumnView& column_indices, const AssemblyOptions& options = {}) {
  using Chosen = detail::AssembledOffset<Offset, RowView>;
  const auto triplets = detail::coordinates<Exec, Chosen>(rows, cols, row_indices, column_indices, options);
  return detail::assembly_map<detail::KernelType<Chosen>>(detail::device_of(exec), triplets).pattern.nnz;
}

/// Assembles new values for triplets that keep their indices, which it does not read again. One plan serves
/// every value type.
template <class Offset, class Index, class MemorySpace>
class AssemblyPlan {
  using Indices = detail::Coordinates<detail::KernelType<Index>>;

 public:
  using Pattern = CsrPattern<Offset, Index, MemorySpace>;

  /// For Riffle's own use; programs call `assembly_plan`.
  template <Executor Exec>
  AssemblyPlan(const Exec& exec, const Indices& triplets)
      : triplets_(triplets.size),
        map_(detail::assembly_map<detail::KernelType<Offset>>(detail::device_of(exec), triplets)),
        pattern_(detail::take_pattern<Offset, Index>(exec, map_)) {}

  /// For Riffle's own use: the same on a given pattern.
  template <Executor Exec>
  AssemblyPlan(const Exec& exec, const Indices& triplets, const Pattern& pattern)
      : triplets_(triplets.size),
        map_(detail::assembly_map<detail::KernelType<Offset>>(detail::device_of(exec), triplets)),
        targets_(
            detail::locate_entries(detail::device_of(exec), triplets, map_, pattern.template ref<Exec>())),
        pattern_(pattern) {
    detail::drop_pattern(map_);
  }

  /// The assembled pattern, or the given one. `CsrMatrix(plan.pattern(), values)` is the matrix.
  [[nodiscard]] const Pattern& pattern() const { return pattern_; }
  /// The number of entries in pattern().
  [[nodiscard]] Count nnz() const { return pattern_.nnz(); }

  /// Overwrites `values`, which has nnz() elements, with the sums of `triplet_values`. An entry that has no
  /// triplet becomes +0. Does not allocate or wait.
  template <Executor Exec, detail::ArrayView TripletView, detail::ArrayView ValueView>
  void run(const Exec& exec, const TripletView& triplet_values, const ValueView& values) const {
    refill(exec, triplet_values, values, detail::OldValues::replace);
  }

  /// Adds each entry's sum to its old value instead, and leaves the entries that have no triplet alone.
  template <Executor Exec, detail::ArrayView TripletView, detail::ArrayView ValueView>
  void add(const Exec& exec, const TripletView& triplet_values, const ValueView& values) const {
    refill(exec, triplet_values, values, detail::OldValues::add_to);
  }

  /// From now on `pattern()` is this pattern, which must equal it. Waits.
  template <Executor Exec>
  void accept(const Exec& exec, const Pattern& pattern) {
    detail::PlannedPattern<Offset, Index, MemorySpace>(pattern_).check_equal(exec, "assemble", "the matrix",
                                                                             pattern);
    pattern_ = pattern;
  }

 private:
  template <class Exec, class TripletView, class ValueView>
  void refill(const Exec& exec, const TripletView& from, const ValueView& values,
              detail::OldValues old) const {
    detail::check_not_moved("assemble", map_);
    detail::check_apart_from_triplets(values, from);
    detail::scatter_sums(
        detail::device_of(exec), map_, targets_.data(), detail::triplet_values<Exec>(triplets_, from),
        detail::values_to_fill<Exec, detail::ElementOf<TripletView>>("assemble", pattern_, values), nnz(),
        old);
  }

  Count triplets_;
  detail::KernelMap<Offset, Index> map_;
  detail::Buffer<detail::KernelType<Offset>> targets_;
  Pattern pattern_;
};

/// A plan for the rows by cols matrix of triplets with these indices. Allocates and waits.
template <class Offset = void, Executor Exec, detail::ArrayView RowView, detail::ArrayView ColumnView>
auto assembly_plan(const Exec& exec, Count rows, Count cols, const RowView& row_indices,
                   const ColumnView& column_indices, const AssemblyOptions& options = {}) {
  using Chosen = detail::AssembledOffset<Offset, RowView>;
  return AssemblyPlan<Chosen, detail::ElementOf<RowView>, detail::MemorySpaceOf<Exec>>(
      exec, detail::coordinates<Exec, Chosen>(rows, cols, row_indices, column_indices, options));
}

/// A plan for values on a given pattern, from whose base the indices count. Refuses a triplet that the
/// pattern has no entry for; where it has several, the first takes the sum. Allocates and waits.
template <Executor Exec, class Offset, class Index, class Space, detail::ArrayView RowView,
          detail::ArrayView ColumnView>
auto assembly_plan(const Exec& exec, const CsrPattern<Offset, Index, Space>& pattern,
                   const RowView& row_indices, const ColumnView& column_indices,
                   NegativeIndices negative = NegativeIndices::refuse) {
  return AssemblyPlan<Offset, Index, Space>(
      exec,
      detail::coordinates<Exec, Offset>(pattern.rows(), pattern.cols(), row_indices, column_indices,
                                        {pattern.base(), negative}),
      pattern);
}

/// Adds triplets to `values`, which belong to `pattern`, as one `add` of the plan above does.
template <Executor Exec, class Offset, class Index, class Space, detail::ArrayView RowView,
          detail::ArrayView ColumnView, detail::ArrayView TripletView, detail::ArrayView ValueView>
void add_triplets(const Exec& exec, const CsrPattern<Offset, Index, Space>& pattern,
                  const RowView& row_indices, const ColumnView& column_indices,
                  const TripletView& triplet_values, const ValueView& values,
                  NegativeIndices negative = NegativeIndices::refuse) {
  detail::check_apart_from_triplets(values, row_indices, column_indices);
  assembly_plan(exec, pattern, row_indices, column_indices, negative).add(exec, triplet_values, values);
}

/// A matrix's entries in stored order, counted from its base.
template <class Value, class Index, class MemorySpace>
struct Triplets {
  Kokkos::View<const Index*, MemorySpace> row_indices;
  Kokkos::View<const Index*, MemorySpace> column_indices;
  Kokkos::View<const Value*, MemorySpace> values;
};

/// Writes the row of each entry to `row_indices`, which has a.nnz() elements. The columns and values are
/// the matrix's own Views. Does not allocate or wait.
template <Executor Exec, class Value, class Offset, class Index, class Space, detail::ArrayView RowView>
Triplets<Value, Index, Space> to_triplets(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
                                          const RowView& row_indices) {
  if (static_cast<Count>(row_indices.extent(0)) != a.nnz()) {
    detail::refuse("to_triplets: a has ", a.nnz(), " entries but row_indices has ", row_indices.extent(0));
  }
  detail::check_apart("to_triplets", row_indices, a);
  detail::expand_rows(
      detail::device_of(exec), a.pattern().template ref<Exec>(),
      detail::kernel_pointer(detail::contiguous_data<Exec>("to_triplets", "row_indices", row_indices)));
  return {row_indices, a.columns(), a.values()};
}

/// The same with row indices from the pool.
template <Executor Exec, class Value, class Offset, class Index, class Space>
Triplets<Value, Index, Space> to_triplets(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a) {
  return to_triplets(exec, a, detail::pooled_view<Index>(exec, a.nnz()));
}

}  // namespace riffle
