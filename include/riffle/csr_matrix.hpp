// A sparse matrix in compressed sparse row form.
#pragma once

#include <riffle/csr_pattern.hpp>

namespace riffle {

/// A pattern and one value for each of its entries. Copies are shallow, like Views. Riffle only reads
/// the values; the caller may change them between calls through its own View or pointer.
template <class Value, class Offset = std::int32_t, class Index = std::int32_t,
          class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class CsrMatrix : public CsrPattern<Offset, Index, MemorySpace> {
  static_assert(detail::has_kernels_for<Value, Offset, Index>,
                "Riffle was built without these value, offset and index types: add them to RIFFLE_TYPES");

 public:
  using value_type = Value;
  using Pattern = CsrPattern<Offset, Index, MemorySpace>;
  using Values = Kokkos::View<const Value*, MemorySpace>;
  using Ref =
      detail::CsrRef<detail::KernelType<Value>, detail::KernelType<Offset>, detail::KernelType<Index>>;

  /// A placeholder to assign to. Operations refuse it.
  CsrMatrix() = default;

  /// Takes one contiguous value for each entry, and keeps the pattern's identity. Does not wait.
  template <detail::ArrayView ValueView>
  CsrMatrix(const Pattern& pattern, const ValueView& values)
      : Pattern(pattern),
        values_(detail::share<typename MemorySpace::execution_space>("csr", "values", values)) {
    if (static_cast<Count>(values_.extent(0)) != pattern.nnz()) {
      detail::refuse("csr: the pattern has ", pattern.nnz(), " entries but values has ", values_.extent(0));
    }
  }

  /// The matrix without its values.
  [[nodiscard]] const Pattern& pattern() const { return *this; }
  /// The value of each entry.
  [[nodiscard]] const Values& values() const { return values_; }

  /// The same pattern, with its identity, over other values of any compiled type.
  template <detail::ArrayView ValueView>
  [[nodiscard]] auto with_values(const ValueView& values) const {
    return CsrMatrix<detail::ElementOf<ValueView>, Offset, Index, MemorySpace>(pattern(), values);
  }
  /// The same over a raw array of nnz() values, which the caller keeps alive.
  template <class Other>
  [[nodiscard]] auto with_values(const Other* values) const {
    return with_values(
        detail::wrap<typename MemorySpace::execution_space>("csr", "values", values, this->nnz()));
  }

  /// For Riffle's own use: the matrix as kernels on `Exec` take it.
  template <class Exec>
  [[nodiscard]] Ref ref() const {
    return {Pattern::template ref<Exec>(), detail::kernel_pointer(values_.data())};
  }

 private:
  Values values_;
};

/// Takes the types from the pattern and the values.
template <class Offset, class Index, class MemorySpace, detail::ArrayView ValueView>
CsrMatrix(const CsrPattern<Offset, Index, MemorySpace>&, const ValueView&)
    -> CsrMatrix<detail::ElementOf<ValueView>, Offset, Index, MemorySpace>;

/// A matrix over the caller's three Views, with no copy. See `csr_pattern` for the checks.
template <Executor Exec, detail::ArrayView OffsetView, detail::ArrayView ColumnView,
          detail::ArrayView ValueView>
auto csr_matrix(const Exec& exec, Count rows, Count cols, const OffsetView& row_offsets,
                const ColumnView& columns, const ValueView& values, const CsrOptions& options = {}) {
  return CsrMatrix(csr_pattern(exec, rows, cols, row_offsets, columns, options), values);
}

/// The same over raw arrays in the memory space of `exec`, which the caller keeps alive.
template <Executor Exec, class Value, class Offset, class Index>
auto csr_matrix(const Exec& exec, Count rows, Count cols, Count nnz, const Offset* row_offsets,
                const Index* columns, const Value* values, const CsrOptions& options = {}) {
  return CsrMatrix(csr_pattern(exec, rows, cols, nnz, row_offsets, columns, options),
                   detail::wrap<Exec>("csr", "values", values, nnz));
}

}  // namespace riffle
