// What the everyday operations do around their compiled code: make inputs canonical, keep outputs apart from
// them, and put a result where the call's last argument says.
#pragma once

#include <riffle/canonicalize.hpp>
#include <riffle/detail/dense_views.hpp>
#include <riffle/detail/kernels/everyday.hpp>
#include <riffle/transpose.hpp>
#include <vector>

namespace riffle::detail::everyday {

template <class Matrix>
concept Sparse =
    std::is_same_v<Matrix, CsrMatrix<typename Matrix::value_type, typename Matrix::offset_type,
                                     typename Matrix::index_type, typename Matrix::memory_space>>;

template <class Exec>
using DeviceFor = decltype(device_of(std::declval<Exec>()));
template <class Matrix>
using ValueOf = KernelType<typename Matrix::value_type>;

/// A group of compiled operations, for an executor and a matrix's types.
template <template <class...> class Group, class Exec, class Matrix>
using Compiled = Group<DeviceFor<Exec>, ValueOf<Matrix>, KernelType<typename Matrix::offset_type>,
                       KernelType<typename Matrix::index_type>>;
template <class Exec, class Matrix>
using CompiledOnValues = OnValues<DeviceFor<Exec>, ValueOf<Matrix>>;

template <class Offset, class Index, class Space>
void check_same_shape(const char* operation, const CsrPattern<Offset, Index, Space>& a, const char* name,
                      Count rows, Count cols) {
  if (a.rows() != rows || a.cols() != cols)
    refuse(operation, ": a is ", a.rows(), " by ", a.cols(), " but ", name, " is ", rows, " by ", cols);
}

/// Stops a driver when it asks for its result's memory, by which time it has counted and written nothing.
template <class Value, class Offset, class Index>
class SizeSink final : public CsrSink<Value, Offset, Index> {
 public:
  template <class Fill>
  Count size_after(const Fill& fill) {
    try {
      fill(*this);
    } catch (const Stop&) {
    }
    return this->shape().nnz;
  }
  [[nodiscard]] bool takes_upper_bound() const override { return false; }

 private:
  struct Stop {};
  CsrArrays<Value, Offset, Index> provide(const char* /*operation*/) override { throw Stop{}; }
};

template <class Exec>
class Call {
 public:
  using Space = MemorySpaceOf<Exec>;

  Call(const Exec& executor, const char* name)
      : exec(executor), device(device_of(executor)), operation(name) {}

  const Exec& exec;
  const DeviceFor<Exec> device;
  const char* const operation;

  // Inputs. Each is noted, so that an output that overlaps it is refused.

  template <class... Views>
  void note(const Views&... views) {
    (inputs_.push_back(bytes_of(views)), ...);
  }

  /// `a` itself, or its canonical copy.
  template <Sparse Matrix>
  Matrix canonical(const Matrix& a) {
    static_cast<void>(a.template ref<Exec>());
    note(a.row_offsets(), a.columns(), a.values());
    if constexpr (std::is_same_v<typename Matrix::memory_space, Space>) {
      if (!a.is_canonical()) return riffle::canonicalize(exec, a);
    } else if (!a.is_canonical()) {
      refuse(operation, ": a matrix outside the execution space's own memory must be canonical");
    }
    return a;
  }

  template <Sparse Matrix>
  auto transposed(const Matrix& a) {
    note(a.row_offsets(), a.columns(), a.values());
    return riffle::transpose(exec, a);
  }

  template <class T, ArrayView View>
  const KernelType<T>* vector(const char* name, const View& view) {
    static_assert(std::is_same_v<KernelType<ElementOf<View>>, KernelType<T>>,
                  "a vector must have the matrix's value type, and a list its index type");
    note(view);
    return kernel_pointer(contiguous_data<Exec>(operation, name, view));
  }

  template <class Matrix, ArrayView View>
  IndexList<KernelType<typename Matrix::index_type>> list(const char* name, const View& view) {
    return {vector<typename Matrix::index_type>(name, view), static_cast<Count>(view.extent(0))};
  }

  template <class T, MatrixView View>
  DenseRef<const KernelType<T>> dense(const View& view) {
    note(view);
    const auto x = dense_ref<Exec, T>(view);
    return {x.data, x.rows, x.cols, x.row_stride, x.column_stride};
  }

  // Outputs.

  template <class T, MatrixView View>
  DenseRef<KernelType<T>> dense_output(const View& view, Count rows, Count cols) const {
    const DenseRef<KernelType<T>> x = dense_ref<Exec, T>(view);
    if (x.rows != rows || x.cols != cols)
      refuse(operation, ": the result is ", rows, " by ", cols, " but its storage is ", x.rows, " by ",
             x.cols);
    if (!elements_are_distinct(x)) refuse(operation, ": the elements of the dense result overlap each other");
    check_unread(view);
    return x;
  }

  template <class T>
  Kokkos::View<T*, Space> array(Count size) const {
    return pooled_view<T>(exec, size);
  }

  /// The first `size` elements of the caller's View.
  template <class T, ArrayView View>
  Kokkos::View<T*, Space> array(Count size, const View& view) const {
    contiguous_data<Exec>(operation, "the result", view);
    if (static_cast<Count>(view.extent(0)) < size)
      refuse(operation, ": the result needs ", size, " elements but its storage has ", view.extent(0));
    check_unread(view);
    const Kokkos::View<T*, Space> whole = view;
    return {whole, Kokkos::make_pair(std::size_t{0}, static_cast<std::size_t>(size))};
  }

  /// A matrix with a new pattern, which fill(sink) makes.
  template <class Value, class Offset, class Index, class Fill>
  auto matrix(const Fill& fill) const {
    ResultSink<Exec, Value, Offset, Index> result(exec);
    fill(result);
    return result.matrix();
  }

  template <class Value, class Offset, class Index, class Fill>
  auto matrix(const Fill& fill, const CsrStorage<Value, Offset, Index, Space>& storage) const {
    check_unread(storage.row_offsets, storage.columns, storage.values);
    ResultSink<Exec, Value, Offset, Index> result(operation, storage);
    NamingSink<KernelType<Value>, KernelType<Offset>, KernelType<Index>> named(operation, result);
    fill(named);
    return result.matrix();
  }

  template <class Value, class Offset, class Index, class Fill>
  Count matrix(const Fill& fill, SizeOnly /*tag*/) const {
    return SizeSink<KernelType<Value>, KernelType<Offset>, KernelType<Index>>().size_after(fill);
  }

  /// The same with another matrix's types.
  template <class Matrix, class Fill, class... To>
  auto matrix_like(const Fill& fill, const To&... to) const {
    return matrix<typename Matrix::value_type, typename Matrix::offset_type, typename Matrix::index_type>(
        fill, to...);
  }

  /// A matrix that shares the canonical pattern of `a`, with values that fill(pointer) writes.
  template <class Value, class Matrix, class Fill, ArrayView... To>
  auto on_pattern(const Matrix& a, const Fill& fill, const To&... to) const {
    const auto values = array<Value>(a.nnz(), to...);
    fill(kernel_pointer(values.data()));
    return a.with_values(values);
  }

  /// Given all three arrays, the pattern is copied.
  template <class Value, class Matrix, class Fill, class To>
    requires(!Kokkos::is_view_v<To>)
  auto on_pattern(const Matrix& a, const Fill& fill, const To& to) const {
    const auto& pattern = a.pattern().template ref<Exec>();
    return matrix<Value, typename Matrix::offset_type, typename Matrix::index_type>(
        [&](auto& result) {
          const auto out = result.allocate(
              operation, {pattern.rows, pattern.cols, pattern.nnz, pattern.base, pattern.facts.longest_row});
          fill(out.values);
          copy_pattern(device, pattern, out.offsets, out.columns);
        },
        to);
  }

 private:
  template <class View>
  static std::span<const std::byte> bytes_of(const View& view) {
    return {reinterpret_cast<const std::byte*>(view.data()),
            view.size() == 0 ? 0 : view.span() * sizeof(*view.data())};
  }

  template <class... Views>
  void check_unread(const Views&... outputs) const {
    for (const auto output : {bytes_of(outputs)...}) {
      for (const auto input : inputs_) {
        if (overlap(output.data(), std::ssize(output), input.data(), std::ssize(input)))
          refuse(operation, ": an output array overlaps an input");
      }
    }
  }

  std::vector<std::span<const std::byte>> inputs_;
};

}  // namespace riffle::detail::everyday

namespace riffle {

/// Any CsrMatrix.
template <class Matrix>
concept SparseMatrix = detail::everyday::Sparse<Matrix>;

}  // namespace riffle
