// A transposed product transposes the sparse matrix and then gathers, so it needs no atomics.
#pragma once

#include <optional>
#include <riffle/detail/kernels/spmm.hpp>
#include <riffle/detail/kernels/spmv.hpp>

#include "spmm/multiply_panels.hpp"
#include "spmm/narrow_spmm.hpp"
#include "spmm/twin_rows.hpp"
#include "spmv/stored_matrix.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
void spmm(const Device& device, const CsrRef<Value, Offset, Index>& a, Op op, const DenseRef<const Value>& x,
          Update<Value> update, const DenseRef<Value>& y) {
  if (y.cols == 1 && x.row_stride == 1 && y.row_stride == 1)
    return spmv(device, a, op, x.data, update, y.data);
  if (transposes(op)) {
    WorkspaceCsr<Device, Value, Offset, Index> transposed(device);
    transpose(device, a, op, transposed);
    return spmm(device, transposed.ref(), Op::none, x, update, y);
  }
  multiply_panels(device, divide_for_panels(device, a, y.cols, Tenure::one_call), a, op, x, update, y);
}

template <class Device, class Value, class Offset, class Index>
class StoredSpmm final : public PlannedSpmm<Device, CsrRef<Value, Offset, Index>, Value> {
  using Matrix = CsrRef<Value, Offset, Index>;
  using Narrow = NarrowSpmm<Device, Value, Offset, Index>;
  static constexpr bool has_narrow_form = has_one_lane<Device> && !is_complex<Value>;

 public:
  StoredSpmm(const Device& device, const Matrix& a, Op op)
      : matrix_(device, a, op),
        division_(divide_for_panels(device, matrix_.ref(), largest<Count>, Tenure::plan)) {
    if constexpr (has_narrow_form) {
      twins_ = find_twin_rows(device, matrix_.ref().pattern());
      if (Narrow::pays(matrix_.ref(), twins_)) narrow_.emplace(device, matrix_.ref());
    }
    take_values(device, a);
  }

  void take_values(const Device& device, const Matrix& a) override {
    matrix_.take_values(device, a.values);
    if constexpr (has_narrow_form) {
      if (narrow_) narrow_->take_values(device, matrix_.ref());
    }
  }

  void run(const Device& device, const DenseRef<const Value>& x, Update<Value> update,
           const DenseRef<Value>& y) override {
    if constexpr (has_narrow_form) {
      if (narrow_ && Narrow::takes(x, y)) return narrow_->multiply(device, x, update, y);
    }
    multiply_panels(device, division_, matrix_.ref(), Op::none, x, update, y, twins_.data());
  }

 private:
  StoredMatrix<Value, Offset, Index> matrix_;
  PanelDivision division_;
  Buffer<bool> twins_;
  std::optional<Narrow> narrow_;
};

template <class Device, class Value, class Offset, class Index>
std::unique_ptr<PlannedSpmm<Device, CsrRef<Value, Offset, Index>, Value>> plan_spmm(
    const Device& device, const CsrRef<Value, Offset, Index>& a, Op op) {
  return std::make_unique<StoredSpmm<Device, Value, Offset, Index>>(device, a, op);
}

}  // namespace riffle::detail
