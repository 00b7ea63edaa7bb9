// The SpMV of a CSR matrix as it is stored: one launch, and a second only if some row is very long.
#pragma once

#include "primitives/workspace.hpp"
#include "spmv/packed_rows.hpp"
#include "spmv/staged_rows.hpp"
#include "spmv/streamed_rows.hpp"
#include "tuning/spmv.hpp"

namespace riffle::detail {

/// With workspace for vectors of any type up to Widest.
template <class Widest, class Device, class Offset, class Index>
RowDivision divide_rows(const Device& device, const PatternRef<Offset, Index>& a, Tenure tenure) {
  using Tuning = typename Device::Tuning::Spmv;
  const bool shares = a.facts.longest_row > Tuning::own_row && may_take_workspace(device, tenure);
  return {device, a, cuts_for<Tuning>(device, a), shares ? Tuning::own_row : largest<Count>, sizeof(Widest)};
}

template <class Device, class Product>
void multiply_rows(const Device& device, const RowDivision& division, const Product& product) {
  const auto shared = division.shared<typename Product::Scalar>();
  const auto run = [&]<class Kernel>(std::type_identity<Kernel>) {
    launch(device, "riffle::spmv", division.tiles(), Kernel{product, division.cuts(), shared});
  };
  if constexpr (TeamOf<Device, 32>::lanes > 1) {
    run(std::type_identity<StagedRows<Device, Product>>{});
  } else if (Pack<typename Product::Scalar>::size > 1 &&
             product.a.nnz <= Device::Tuning::Spmv::short_row * product.a.rows) {
    if constexpr (Pack<typename Product::Scalar>::size > 1)
      run(std::type_identity<PackedRows<Device, Product>>{});
  } else {
    run(std::type_identity<StreamedRows<Device, Product>>{});
  }
  const Count teams =
      smaller(shared.records, Device::Tuning::Spmv::finish_teams(device.workers(), product.a.nnz));
  launch(device, "riffle::spmv::long_rows", teams, FinishSharedRows<Device, Product>{product, shared, teams});
}

template <class Value, class Offset, class Index, class Scalar>
VectorProduct<Value, Offset, Index, Scalar> vector_product(const CsrRef<Value, Offset, Index>& a, Op op,
                                                           const Scalar* x, Update<Scalar> update,
                                                           Scalar* y) {
  return {a, conjugates(op), a.nnz > 0 ? x - a.base : x, update, y};
}

}  // namespace riffle::detail
