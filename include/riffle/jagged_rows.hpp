// Rows of sorted keys with values: sparse vectors whose keys may be any integers.
#pragma once

#include <riffle/canonicalize.hpp>
#include <riffle/detail/copying_plan.hpp>
#include <riffle/detail/kernels/row_dots.hpp>

namespace riffle {

/// Shares the caller's arrays, with no copy. The offsets and keys must not change while it does.
template <class Value, class Offset, class Key, class MemorySpace>
class JaggedRows {
 public:
  using value_type = Value;
  /// The type of column indices in a matrix of row dots.
  using index_type =
      std::conditional_t<detail::has_kernels_for<Value, Offset, std::int32_t>, std::int32_t, std::int64_t>;
  template <class Exec>
  using Kernels = detail::RowDots<detail::DeviceOf<Exec>, Value, detail::KernelType<Offset>, index_type>;
  static_assert(std::is_floating_point_v<Value>, "row dots take real values; use spgemm for complex ones");
  static_assert(std::is_integral_v<Key> && (sizeof(Key) == 4 || sizeof(Key) == 8),
                "keys are 32- or 64-bit integers");
  static_assert(detail::has_kernels_for<Value, Offset, index_type>,
                "Riffle was built without these value and offset types: add them to RIFFLE_TYPES");

  /// For Riffle's own use; programs call `jagged_rows`.
  JaggedRows(Kokkos::View<const Offset*, MemorySpace> offsets, Kokkos::View<const Key*, MemorySpace> keys,
             Kokkos::View<const Value*, MemorySpace> values, IndexBase base)
      : offsets_(std::move(offsets)),
        keys_(std::move(keys)),
        values_(std::move(values)),
        base_(static_cast<int>(base)) {
    if (offsets_.extent(0) == 0)
      detail::refuse("jagged_rows: offsets is empty but needs one more element than the rows");
    if (keys_.extent(0) != values_.extent(0))
      detail::refuse("jagged_rows: keys has ", keys_.extent(0), " elements but values has ",
                     values_.extent(0));
    detail::check_fits<detail::KernelType<Offset>, index_type>("jagged_rows", {rows(), 0, entries(), base_});
  }

  /// The number of rows.
  [[nodiscard]] Count rows() const { return static_cast<Count>(offsets_.extent(0)) - 1; }
  /// The number of keys in all rows.
  [[nodiscard]] Count entries() const { return static_cast<Count>(keys_.extent(0)); }
  /// Where each row starts, and where the last one ends.
  [[nodiscard]] const auto& row_offsets() const { return offsets_; }
  /// The key of each entry.
  [[nodiscard]] const auto& columns() const { return keys_; }
  /// The value of each entry.
  [[nodiscard]] const auto& values() const { return values_; }

  /// For Riffle's own use: the rows as kernels on `Exec` take them.
  template <class Exec>
  [[nodiscard]] detail::JaggedRef<Value, detail::KernelType<Offset>> ref() const {
    static_assert(detail::can_access<Exec, MemorySpace>,
                  "the execution space cannot access the memory space of these rows");
    return {rows(),
            entries(),
            detail::kernel_pointer(offsets_.data()),
            base_,
            {keys_.data(), sizeof(Key) == 8, std::is_signed_v<Key>, base_},
            values_.data()};
  }

 private:
  Kokkos::View<const Offset*, MemorySpace> offsets_;
  Kokkos::View<const Key*, MemorySpace> keys_;
  Kokkos::View<const Value*, MemorySpace> values_;
  int base_;
};

/// Rows over three Views. Offsets count from 0, and each row's keys ascend strictly. Throws
/// std::invalid_argument, naming the place, if they do not. Waits.
template <Executor Exec, detail::ArrayView OffsetView, detail::ArrayView KeyView, detail::ArrayView ValueView>
auto jagged_rows(const Exec& exec, const OffsetView& offsets, const KeyView& keys, const ValueView& values) {
  using Rows = JaggedRows<detail::ElementOf<ValueView>, detail::ElementOf<OffsetView>,
                          detail::ElementOf<KeyView>, typename OffsetView::memory_space>;
  Rows rows(detail::share<Exec>("jagged_rows", "offsets", offsets),
            detail::share<Exec>("jagged_rows", "keys", keys),
            detail::share<Exec>("jagged_rows", "values", values), IndexBase::zero);
  Rows::template Kernels<Exec>::validate(detail::device_of(exec), rows.template ref<Exec>());
  return rows;
}

/// A matrix's rows, numbered from its index base, with columns as keys. Unless the matrix is known to be
/// canonical, this takes a canonical copy, and waits.
template <Executor Exec, class Value, class Offset, class Index>
auto jagged_rows(const Exec& exec, const CsrMatrix<Value, Offset, Index, detail::MemorySpaceOf<Exec>>& a) {
  const auto sorted = a.template ref<Exec>().facts.canonical ? a : canonicalize(exec, a);
  return JaggedRows<Value, Offset, Index, detail::MemorySpaceOf<Exec>>(sorted.row_offsets(), sorted.columns(),
                                                                       sorted.values(), a.base());
}

}  // namespace riffle
