// The structure of a sparse matrix, without its values.
#pragma once

#include <riffle/detail/kernels/validate.hpp>
#include <riffle/detail/views.hpp>

namespace riffle {

/// How far the arrays of a new matrix are trusted.
enum class Validation : std::uint8_t {
  /// Check the arrays in one pass, which also learns whether the rows are sorted. Waits.
  full,
  /// Trust that the arrays are valid. Invalid ones give undefined behaviour.
  skip,
  /// Trust also that every row is sorted and free of duplicates.
  skip_and_assume_canonical,
};

/// Options of `csr_pattern` and `csr_matrix`.
struct CsrOptions {
  IndexBase base = IndexBase::zero;
  Validation validation = Validation::full;
};

/// Row offsets and column indices, shared with the caller and never copied. The arrays must not change
/// while a pattern wraps them. Copies of a pattern share its identity, which plans check.
template <class Offset, class Index, class MemorySpace>
class CsrPattern {
  static_assert(detail::has_kernels_for<Offset, Index>,
                "Riffle was built without these offset and index types: add them to RIFFLE_TYPES");

 public:
  using offset_type = Offset;
  using index_type = Index;
  using memory_space = MemorySpace;
  using Offsets = Kokkos::View<const Offset*, MemorySpace>;
  using Columns = Kokkos::View<const Index*, MemorySpace>;
  using Ref = detail::PatternRef<detail::KernelType<Offset>, detail::KernelType<Index>>;

  /// A placeholder to assign to. Operations refuse it.
  CsrPattern() = default;

  /// For Riffle's own use; programs call `csr_pattern`.
  CsrPattern(Offsets row_offsets, Columns columns, Count cols, int base, detail::PatternFacts facts)
      : row_offsets_(std::move(row_offsets)),
        columns_(std::move(columns)),
        ref_{static_cast<Count>(row_offsets_.extent(0)) - 1,
             cols,
             static_cast<Count>(columns_.extent(0)),
             detail::kernel_pointer(row_offsets_.data()),
             detail::kernel_pointer(columns_.data()),
             base,
             facts},
        identity_(detail::new_pattern_identity()) {}

  /// The number of rows.
  [[nodiscard]] Count rows() const { return ref_.rows; }
  /// The number of columns.
  [[nodiscard]] Count cols() const { return ref_.cols; }
  /// The number of stored entries, duplicates and zeros included.
  [[nodiscard]] Count nnz() const { return ref_.nnz; }
  /// Where offsets and columns count from.
  [[nodiscard]] IndexBase base() const { return static_cast<IndexBase>(ref_.base); }
  /// Where each row starts, and where the last one ends.
  [[nodiscard]] const Offsets& row_offsets() const { return row_offsets_; }
  /// The column of each entry.
  [[nodiscard]] const Columns& columns() const { return columns_; }
  /// Whether every row is known to be sorted and free of duplicates.
  [[nodiscard]] bool is_canonical() const { return ref_.facts.canonical; }
  /// Shared by copies and by `with_values`, and by no pattern that was built separately.
  [[nodiscard]] std::uint64_t identity() const { return identity_; }

  /// For Riffle's own use: the pattern as kernels on `Exec` take it.
  template <class Exec>
  [[nodiscard]] const Ref& ref() const {
    static_assert(detail::can_access<Exec, MemorySpace>,
                  "the execution space cannot access the memory space of this matrix");
    if (identity_ == 0) detail::refuse("riffle: a default-constructed matrix or pattern cannot be used");
    return ref_;
  }

 private:
  Offsets row_offsets_;
  Columns columns_;
  Ref ref_{};
  std::uint64_t identity_ = 0;
};

namespace detail {

/// A read-only View that shares the memory and its ownership.
template <class Exec, ArrayView View>
Kokkos::View<const ElementOf<View>*, typename View::memory_space> share(const char* operation,
                                                                        const char* name, const View& view) {
  contiguous_data<Exec>(operation, name, view);
  return view;
}

template <class Exec, class T>
Kokkos::View<T*, MemorySpaceOf<Exec>> wrap(const char* operation, const char* name, T* data, Count size) {
  if (size < 0) refuse(operation, ": ", name, " cannot have ", size, " elements");
  if (size > 0 && data == nullptr)
    refuse(operation, ": ", name, " is null but should have ", size, " elements");
  return Kokkos::View<T*, MemorySpaceOf<Exec>>(data, size);
}

}  // namespace detail

/// A pattern over the caller's Views: rows + 1 offsets, and one column index for each entry. Rows may be
/// unsorted and hold duplicates. Throws std::invalid_argument, naming the place, if they are not valid
/// CSR. Waits, unless validation is skipped.
template <Executor Exec, detail::ArrayView OffsetView, detail::ArrayView ColumnView>
auto csr_pattern(const Exec& exec, Count rows, Count cols, const OffsetView& row_offsets,
                 const ColumnView& columns, const CsrOptions& options = {}) {
  using Offset = detail::ElementOf<OffsetView>;
  using Index = detail::ElementOf<ColumnView>;
  using Pattern = CsrPattern<Offset, Index, typename OffsetView::memory_space>;
  if (rows < 0 || cols < 0) detail::refuse("csr: a matrix cannot be ", rows, " by ", cols);
  const auto nnz = static_cast<Count>(columns.extent(0));
  const int base = static_cast<int>(options.base);
  detail::check_fits<detail::KernelType<Offset>, detail::KernelType<Index>>("csr", {rows, cols, nnz, base});

  auto offsets = detail::share<Exec>("csr", "row_offsets", row_offsets);
  if constexpr (std::is_same_v<typename Pattern::memory_space, detail::MemorySpaceOf<Exec>>) {
    // Other libraries give a matrix with no rows no offsets at all.
    if (rows == 0 && offsets.extent(0) == 0) {
      const auto only_offset = detail::pooled_view<Offset>(exec, 1);
      const auto value = static_cast<Offset>(base);
      detail::device_of(exec).write_bytes(only_offset.data(), &value, sizeof(Offset));
      offsets = only_offset;
    }
  }
  if (static_cast<Count>(offsets.extent(0)) - 1 != rows) {
    detail::refuse("csr: ", rows, " rows need one more offset than that, but row_offsets has ",
                   offsets.extent(0));
  }
  const auto indices = detail::share<Exec>("csr", "columns", columns);
  detail::PatternFacts facts{nnz == 0 || options.validation == Validation::skip_and_assume_canonical, nnz};
  if (options.validation == Validation::full) {
    const typename Pattern::Ref unchecked{
        rows, cols, nnz, detail::kernel_pointer(offsets.data()), detail::kernel_pointer(indices.data()),
        base, facts};
    facts = detail::validate(detail::device_of(exec), unchecked);
  }
  return Pattern(offsets, indices, cols, base, facts);
}

/// The same over raw arrays in the memory space of `exec`, which the caller keeps alive.
template <Executor Exec, class Offset, class Index>
auto csr_pattern(const Exec& exec, Count rows, Count cols, Count nnz, const Offset* row_offsets,
                 const Index* columns, const CsrOptions& options = {}) {
  const Count offset_count = rows <= 0 && row_offsets == nullptr ? 0 : std::max<Count>(rows, 0) + 1;
  return csr_pattern(exec, rows, cols, detail::wrap<Exec>("csr", "row_offsets", row_offsets, offset_count),
                     detail::wrap<Exec>("csr", "columns", columns, nnz), options);
}

/// Whether two patterns, however they were built, have equal shape, base, offsets and columns. Waits.
template <Executor Exec, class Offset, class Index, class SpaceA, class SpaceB>
bool equal_patterns(const Exec& exec, const CsrPattern<Offset, Index, SpaceA>& a,
                    const CsrPattern<Offset, Index, SpaceB>& b) {
  return a.identity() == b.identity() ||
         detail::equal_patterns(detail::device_of(exec), a.template ref<Exec>(), b.template ref<Exec>());
}

}  // namespace riffle
