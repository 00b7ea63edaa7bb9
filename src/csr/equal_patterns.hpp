#pragma once

#include <riffle/detail/kernels/validate.hpp>

#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
bool equal_patterns(const Device& device, const PatternRef<Offset, Index>& a,
                    const PatternRef<Offset, Index>& b) {
  if (a.rows != b.rows || a.cols != b.cols || a.nnz != b.nnz || a.base != b.base) return false;
  const auto flag = zeroed<int>(device, 1);
  int* differ = flag.data();
  for_each(
      device, "riffle::equal_patterns", larger(a.rows, a.nnz), RIFFLE_LAMBDA(Count i) {
        if ((i < a.rows && a.offsets[i] != b.offsets[i]) || (i < a.nnz && a.columns[i] != b.columns[i])) {
          Access<Device>::atomic_store(differ, 1);
        }
      });
  return read_back(device, differ) == 0;
}

}  // namespace riffle::detail
