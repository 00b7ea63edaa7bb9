// A masked product has no pattern phase: its pattern is the mask's, made canonical.
#pragma once

#include "spgemm/factors.hpp"
#include "spgemm/value_tasks.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
void copy_rebased(const Device& device, const PatternRef<Offset, Index>& from, Offset* offsets,
                  Index* columns, int base) {
  for_each(
      device, "riffle::spgemm::copy_mask", larger(from.rows + 1, from.nnz), RIFFLE_LAMBDA(Count i) {
        if (i <= from.rows) offsets[i] = from.row_begin(i) + base;
        if (i < from.nnz) columns[i] = from.column(i) + base;
      });
}

template <class Device, class Offset, class Index>
class MaskedPattern {
 public:
  /// Waits.
  MaskedPattern(const Device& device, const Factors<Offset, Index>& factors,
                const PatternRef<Offset, Index>& mask, ProductSchedule<Index>& schedule)
      : device_(device),
        map_(map_factor(device, mask, Op::none)),
        mask_(map_.pattern(mask)),
        base_(factors.a.base),
        totals_(list_tasks(device, factors.a, mask_, schedule)) {}

  [[nodiscard]] CsrShape shape() const {
    return {mask_.rows, mask_.cols, mask_.nnz, base_, totals_.longest_row};
  }

  PatternOutput<Offset, Index> write(Offset* offsets, Index* columns) const {
    copy_rebased(device_, mask_, offsets, columns, base_);
    return {offsets, columns, base_};
  }

 private:
  const Device& device_;
  FactorMap<Offset, Index> map_;
  PatternRef<Offset, Index> mask_;
  int base_;
  ResultTally totals_;
};

}  // namespace riffle::detail
