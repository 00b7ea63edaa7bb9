// Twins are neighbouring rows with the same columns, as the unknowns of a mesh's node have. A CPU's plan
// finds them, so that they can share their reads of x.
#pragma once

#include "primitives/equal_rows.hpp"
#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "team/fixed_order_sum.hpp"
#include "tuning/spmm.hpp"

namespace riffle::detail {

/// For each row, whether the next is its twin. Empty without the wide vectors that summing twins needs.
template <class Device, class Offset, class Index>
Buffer<bool> find_twin_rows(const Device& device, const PatternRef<Offset, Index>& a) {
  if (!TeamOf<Device, 1>::Wide::exist()) return {};
  Buffer<bool> twins(device, a.rows);
  for_each(device, "riffle::spmm_plan::find_twins", a.rows, [a, has_twin = twins.data()](Count row) {
    const Count length = a.row_length(row);
    has_twin[row] = length >= Device::Tuning::Spmm::shortest_twin && length <= group_length &&
                    next_row_has_same_columns(a, row);
  });
  return twins;
}

}  // namespace riffle::detail
