// Where an operation puts a sparse result.
#pragma once

#include <riffle/csr_matrix.hpp>

namespace riffle {

/// The caller's own arrays for a result: at least rows + 1 offsets, and at least nnz columns and values.
/// They must not overlap an input. Arrays that are too small are refused before they are touched.
template <class Value, class Offset, class Index, class MemorySpace>
struct CsrStorage {
  Kokkos::View<Offset*, MemorySpace> row_offsets;
  Kokkos::View<Index*, MemorySpace> columns;
  Kokkos::View<Value*, MemorySpace> values;
};

/// Names three Views as the place for a result: `spgemm(exec, a, b, into(offsets, columns, values))`.
template <detail::ArrayView OffsetView, detail::ArrayView ColumnView, detail::ArrayView ValueView>
auto into(const OffsetView& row_offsets, const ColumnView& columns, const ValueView& values) {
  using Space = typename OffsetView::memory_space;
  detail::contiguous_data<typename Space::execution_space>("into", "row_offsets", row_offsets);
  detail::contiguous_data<typename Space::execution_space>("into", "columns", columns);
  detail::contiguous_data<typename Space::execution_space>("into", "values", values);
  return CsrStorage<detail::ElementOf<ValueView>, detail::ElementOf<OffsetView>,
                    detail::ElementOf<ColumnView>, Space>{row_offsets, columns, values};
}

namespace detail {

/// Whether two arrays share any byte.
template <class ViewA, class ViewB>
bool overlap(const ViewA& a, const ViewB& b) {
  const auto begin = [](const auto& view) { return reinterpret_cast<std::uintptr_t>(view.data()); };
  const auto end = [&](const auto& view) { return begin(view) + view.span() * sizeof(*view.data()); };
  return a.size() > 0 && b.size() > 0 && begin(a) < end(b) && begin(b) < end(a);
}

/// Refuses an output array that would overwrite part of `input`, a matrix or a pattern.
template <class View, class Input>
void check_apart(const char* operation, const View& output, const Input& input) {
  bool shared = overlap(output, input.row_offsets()) || overlap(output, input.columns());
  if constexpr (requires { input.values(); }) shared = shared || overlap(output, input.values());
  if (shared) refuse(operation, ": an output array overlaps an input");
}

/// Receives a driver's result, in the pool or in the caller's storage, and hands it on as a matrix.
template <class Exec, class Value, class Offset, class Index>
class ResultSink final : public CsrSink<KernelType<Value>, KernelType<Offset>, KernelType<Index>> {
  using Space = MemorySpaceOf<Exec>;

 public:
  using Storage = CsrStorage<Value, Offset, Index, Space>;

  explicit ResultSink(const Exec& exec) : pooling_exec_(&exec) {}

  template <class... Inputs>
  ResultSink(const char* operation, Storage storage, const Inputs&... inputs) : storage_(std::move(storage)) {
    (check_apart(operation, storage_.row_offsets, inputs), ...);
    (check_apart(operation, storage_.columns, inputs), ...);
    (check_apart(operation, storage_.values, inputs), ...);
  }

  [[nodiscard]] bool takes_upper_bound() const override { return pooling_exec_ != nullptr; }

  [[nodiscard]] CsrMatrix<Value, Offset, Index, Space> matrix() const {
    const CsrShape& shape = this->shape();
    const CsrPattern<Offset, Index, Space> pattern(first(storage_.row_offsets, shape.rows + 1),
                                                   first(storage_.columns, shape.nnz), shape.cols, shape.base,
                                                   shape.facts());
    return {pattern, first(storage_.values, shape.nnz)};
  }

 private:
  template <class View>
  static View first(const View& view, Count size) {
    return {view, Kokkos::make_pair(std::size_t{0}, static_cast<std::size_t>(size))};
  }

  template <class T>
  void provide_array(const char* operation, const char* name, Kokkos::View<T*, Space>& view,
                     Count size) const {
    if (pooling_exec_ != nullptr) view = pooled_view<T>(*pooling_exec_, size);
    if (static_cast<Count>(view.extent(0)) < size) {
      refuse(operation, ": the result needs ", size, " ", name, " but its storage has ", view.extent(0));
    }
  }

  CsrArrays<KernelType<Value>, KernelType<Offset>, KernelType<Index>> provide(
      const char* operation) override {
    provide_array(operation, "row offsets", storage_.row_offsets, this->shape().rows + 1);
    provide_array(operation, "columns", storage_.columns, this->shape().nnz);
    provide_array(operation, "values", storage_.values, this->shape().nnz);
    return {kernel_pointer(storage_.row_offsets.data()), kernel_pointer(storage_.columns.data()),
            kernel_pointer(storage_.values.data())};
  }

  const Exec* pooling_exec_ = nullptr;
  Storage storage_;
};

/// Receives a pattern with no values, in the pool. It lives as long as a plan, so its size is exact.
template <class Exec, class Offset, class Index>
class PatternSink final : public CsrSink<NoValue, KernelType<Offset>, KernelType<Index>> {
 public:
  explicit PatternSink(const Exec& exec) : exec_(&exec) {}

  [[nodiscard]] bool takes_upper_bound() const override { return false; }
  [[nodiscard]] CsrPattern<Offset, Index, MemorySpaceOf<Exec>> pattern() const {
    return {offsets_, columns_, this->shape().cols, this->shape().base, this->shape().facts()};
  }

 private:
  CsrArrays<NoValue, KernelType<Offset>, KernelType<Index>> provide(const char* /*operation*/) override {
    offsets_ = pooled_view<Offset>(*exec_, this->shape().rows + 1);
    columns_ = pooled_view<Index>(*exec_, this->shape().nnz);
    return {kernel_pointer(offsets_.data()), kernel_pointer(columns_.data()), nullptr};
  }

  const Exec* exec_;
  Kokkos::View<Offset*, MemorySpaceOf<Exec>> offsets_;
  Kokkos::View<Index*, MemorySpaceOf<Exec>> columns_;
};

}  // namespace detail
}  // namespace riffle
