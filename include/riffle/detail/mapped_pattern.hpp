// What plans with a sparse result share: its pattern, and the checks and map that refill its values.
#pragma once

#include <riffle/csr_storage.hpp>
#include <riffle/detail/kernels/transpose.hpp>

namespace riffle::detail {

template <class Offset, class Index>
using KernelMap = EntryMap<KernelType<Offset>, KernelType<Index>>;

/// Frees the arrays of the map's pattern. A refill needs only its sizes.
template <class Map>
void drop_pattern(Map& map) {
  map.offsets = {};
  map.columns = {};
  map.pattern.offsets = nullptr;
  map.pattern.columns = nullptr;
}

/// Moves the map's pattern into Views, which may outlive the map.
template <class Offset, class Index, class Exec>
CsrPattern<Offset, Index, MemorySpaceOf<Exec>> take_pattern(const Exec& exec, KernelMap<Offset, Index>& map) {
  const auto offsets = pooled_view<Offset>(exec, map.pattern.rows + 1);
  const auto columns = pooled_view<Index>(exec, map.pattern.nnz);
  copy_pattern(device_of(exec), map.pattern, kernel_pointer(offsets.data()), kernel_pointer(columns.data()));
  drop_pattern(map);
  return {offsets, columns, map.pattern.cols, map.pattern.base, map.pattern.facts};
}

template <class Map>
void check_not_moved(const char* operation, const Map& map) {
  if (map.pattern.nnz > 0 && map.sources.data() == nullptr) refuse(operation, ": the plan was moved from");
}

/// The data of `values`, after checking that it can take a `Value` for each entry of `pattern`.
template <class Exec, class Value, class Pattern, class ValueView>
KernelType<Value>* values_to_fill(const char* operation, const Pattern& pattern, const ValueView& values) {
  static_assert(std::is_same_v<Value, typename ValueView::value_type>,
                "values must be a writable View of the input's value type");
  static_assert(has_kernels_for<Value, typename Pattern::offset_type, typename Pattern::index_type>,
                "Riffle was built without these value, offset and index types: add them to RIFFLE_TYPES");
  const Count nnz = pattern.template ref<Exec>().nnz;
  if (static_cast<Count>(values.extent(0)) != nnz) {
    refuse(operation, ": the result has ", nnz, " entries but values has ", values.extent(0));
  }
  check_apart(operation, values, pattern);
  return kernel_pointer(contiguous_data<Exec>(operation, "values", values));
}

}  // namespace riffle::detail
