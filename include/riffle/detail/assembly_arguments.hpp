// From the caller's triplets to the compiled code's arguments.
#pragma once

#include <riffle/detail/kernels/assemble.hpp>
#include <riffle/detail/mapped_pattern.hpp>

namespace riffle::detail {

/// The offset type of an assembled matrix: the caller's choice, or else the type of the indices.
template <class Offset, class IndexView>
using AssembledOffset = std::conditional_t<std::is_void_v<Offset>, ElementOf<IndexView>, Offset>;

template <class Exec, class Offset, class RowView, class ColumnView>
auto coordinates(Count rows, Count cols, const RowView& row_indices, const ColumnView& column_indices,
                 const AssemblyOptions& options) {
  using Index = ElementOf<RowView>;
  static_assert(std::is_same_v<Index, ElementOf<ColumnView>>, "row and column indices must have one type");
  static_assert(has_kernels_for<Offset, Index>,
                "Riffle was built without these offset and index types: add them to RIFFLE_TYPES");
  if (rows < 0 || cols < 0) refuse("assemble: a matrix cannot be ", rows, " by ", cols);
  if (row_indices.extent(0) != column_indices.extent(0)) {
    refuse("assemble: there are ", row_indices.extent(0), " row indices but ", column_indices.extent(0),
           " column indices");
  }
  return Coordinates<KernelType<Index>>{
      rows,
      cols,
      static_cast<Count>(row_indices.extent(0)),
      kernel_pointer(contiguous_data<Exec>("assemble", "row_indices", row_indices)),
      kernel_pointer(contiguous_data<Exec>("assemble", "column_indices", column_indices)),
      static_cast<int>(options.base),
      options.negative};
}

template <class Exec, class ValueView>
const KernelType<ElementOf<ValueView>>* triplet_values(Count triplets, const ValueView& values) {
  if (static_cast<Count>(values.extent(0)) != triplets) {
    refuse("assemble: there are ", triplets, " triplets but ", values.extent(0), " values for them");
  }
  return kernel_pointer(contiguous_data<Exec>("assemble", "the triplets' values", values));
}

template <class Output, class... Inputs>
void check_apart_from_triplets(const Output& output, const Inputs&... inputs) {
  if ((overlap(output, inputs) || ...)) refuse("assemble: an output array overlaps an input");
}

}  // namespace riffle::detail
