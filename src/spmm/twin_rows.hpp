// Twins are neighbouring rows with the same columns, as the unknowns of a mesh's node have. A CPU's plan
// finds them, so that they can share their reads of x.
#pragma once

#include <algorithm>
#include <riffle/detail/csr_ref.hpp>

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
    const Index* columns = a.columns + a.row_begin(row);
    has_twin[row] = length >= Device::Tuning::Spmm::shortest_twin && length <= group_length &&
                    row + 1 < a.rows && a.row_length(row + 1) == length &&
                    std::equal(columns, columns + length, columns + length);
  });
  return twins;
}

}  // namespace riffle::detail
