// Transposes, and conversion between CSR and CSC.
//
// A result has sorted rows, no duplicates and its input's index base. Each call allocates from the pool and
// may wait. Given `into(...)`, it fills the caller's arrays, which need `canonical_nnz` entries; a.nnz()
// always suffices.
#pragma once

#include <riffle/canonicalize.hpp>
#include <riffle/detail/mapped_pattern.hpp>
#include <riffle/detail/planned_pattern.hpp>

namespace riffle {
namespace detail {

template <class Exec, class Matrix, class Sink>
auto transpose_to(const Exec& exec, const Matrix& a, Op op, Sink result, const TransposeOptions& options) {
  transpose(device_of(exec), a.template ref<Exec>(), op, result, options.method);
  return result.matrix();
}

}  // namespace detail

/// The transpose of `a`.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto transpose(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
               const TransposeOptions& options = {}) {
  using Sink = detail::ResultSink<Exec, Value, Offset, Index>;
  return detail::transpose_to(exec, a, Op::transpose, Sink(exec), options);
}

/// The same in the caller's arrays.
template <Executor Exec, class Value, class Offset, class Index, class Space, class StorageSpace>
auto transpose(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
               const CsrStorage<Value, Offset, Index, StorageSpace>& storage,
               const TransposeOptions& options = {}) {
  using Sink = detail::ResultSink<Exec, Value, Offset, Index>;
  return detail::transpose_to(exec, a, Op::transpose, Sink("transpose", storage, a), options);
}

/// The transpose of a pattern, which moves no values.
template <Executor Exec, class Offset, class Index, class Space>
auto transpose(const Exec& exec, const CsrPattern<Offset, Index, Space>& a) {
  auto map = detail::transpose_pattern(detail::device_of(exec), a.template ref<Exec>());
  return detail::take_pattern<Offset, Index>(exec, map);
}

/// The conjugate transpose of `a`. Duplicates are summed first, and then conjugated.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto conjugate_transpose(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
                         const TransposeOptions& options = {}) {
  using Sink = detail::ResultSink<Exec, Value, Offset, Index>;
  return detail::transpose_to(exec, a, Op::conjugate_transpose, Sink(exec), options);
}

/// The same in the caller's arrays.
template <Executor Exec, class Value, class Offset, class Index, class Space, class StorageSpace>
auto conjugate_transpose(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
                         const CsrStorage<Value, Offset, Index, StorageSpace>& storage,
                         const TransposeOptions& options = {}) {
  using Sink = detail::ResultSink<Exec, Value, Offset, Index>;
  return detail::transpose_to(exec, a, Op::conjugate_transpose, Sink("transpose", storage, a), options);
}

/// A matrix in compressed sparse column form, whose arrays are those of its transpose in CSR.
template <class Value, class Offset, class Index, class MemorySpace>
struct CscMatrix {
  CsrMatrix<Value, Offset, Index, MemorySpace> transposed;

  /// The number of rows.
  [[nodiscard]] Count rows() const { return transposed.cols(); }
  /// The number of columns.
  [[nodiscard]] Count cols() const { return transposed.rows(); }
  /// The number of stored entries.
  [[nodiscard]] Count nnz() const { return transposed.nnz(); }
  /// Where each column starts, and where the last one ends.
  [[nodiscard]] const auto& column_offsets() const { return transposed.row_offsets(); }
  /// The row of each entry.
  [[nodiscard]] const auto& row_indices() const { return transposed.columns(); }
  /// The value of each entry.
  [[nodiscard]] const auto& values() const { return transposed.values(); }
};

/// Takes the types from the transpose.
template <class Value, class Offset, class Index, class Space>
CscMatrix(CsrMatrix<Value, Offset, Index, Space>) -> CscMatrix<Value, Offset, Index, Space>;

/// The same matrix by columns. `into(column_offsets, row_indices, values)` may follow.
template <Executor Exec, class Value, class Offset, class Index, class Space, class... Storage>
auto to_csc(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a, const Storage&... storage) {
  return CscMatrix{riffle::transpose(exec, a, storage...)};
}

/// The same matrix by rows. `into(row_offsets, columns, values)` may follow.
template <Executor Exec, class Value, class Offset, class Index, class Space, class... Storage>
auto to_csr(const Exec& exec, const CscMatrix<Value, Offset, Index, Space>& a, const Storage&... storage) {
  return riffle::transpose(exec, a.transposed, storage...);
}

/// Refills the values of the transpose of a matrix that keeps its pattern. One plan serves every value type.
template <class Offset, class Index, class MemorySpace>
class TransposePlan {
 public:
  using Pattern = CsrPattern<Offset, Index, MemorySpace>;

  /// For Riffle's own use; programs call `transpose_plan`.
  template <Executor Exec>
  TransposePlan(const Exec& exec, const Pattern& a)
      : a_(a),
        map_(detail::transpose_map(detail::device_of(exec), a.template ref<Exec>())),
        pattern_(detail::take_pattern<Offset, Index>(exec, map_)) {}

  /// The transpose's pattern. `CsrMatrix(plan.pattern(), values)` is the transpose.
  [[nodiscard]] const Pattern& pattern() const { return pattern_; }
  /// The number of entries in pattern().
  [[nodiscard]] Count nnz() const { return pattern_.nnz(); }

  /// Overwrites `values`, which has nnz() elements, with those of the transpose of `a` or of its conjugate
  /// transpose. Does not allocate or wait.
  template <Executor Exec, class Value, detail::ArrayView ValueView>
  void run(const Exec& exec, const CsrMatrix<Value, Offset, Index, MemorySpace>& a, const ValueView& values,
           Op op = Op::transpose) const {
    if (!transposes(op)) detail::refuse("transpose: op must be Op::transpose or Op::conjugate_transpose");
    a_.check("transpose", "a", a);
    detail::check_not_moved("transpose", map_);
    detail::check_apart("transpose", values, a);
    detail::apply_map(detail::device_of(exec), map_, a.template ref<Exec>().values,
                      detail::values_to_fill<Exec, Value>("transpose", pattern_, values), op);
  }

  /// From now on takes this pattern, which must equal the planned one, in its place. Waits.
  template <Executor Exec>
  void accept(const Exec& exec, const Pattern& a) {
    a_.check_equal(exec, "transpose", "a", a);
    a_.replace(a);
  }

 private:
  detail::PlannedPattern<Offset, Index, MemorySpace> a_;
  detail::KernelMap<Offset, Index> map_;
  Pattern pattern_;
};

/// A plan for the transpose of matrices with this pattern. Allocates and may wait.
template <Executor Exec, class Offset, class Index, class Space>
TransposePlan<Offset, Index, Space> transpose_plan(const Exec& exec,
                                                   const CsrPattern<Offset, Index, Space>& a) {
  return {exec, a};
}

}  // namespace riffle
