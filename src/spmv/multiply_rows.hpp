// The SpMV of a CSR matrix as it is stored, in one launch.
#pragma once

#include "primitives/locality.hpp"
#include "primitives/workspace.hpp"
#include "spmv/direct_rows.hpp"
#include "spmv/staged_rows.hpp"
#include "spmv/streamed_rows.hpp"
#include "tuning/spmv.hpp"

namespace riffle::detail {

struct VectorDivision {
  RowDivision rows;
  RestingCounters arrived;
};

/// With workspace for vectors of any type up to Widest.
template <class Widest, class Device, class Offset, class Index>
VectorDivision divide_rows(const Device& device, const PatternRef<Offset, Index>& a, Tenure tenure) {
  using Tuning = typename Device::Tuning::Spmv;
  const bool shares = a.facts.longest_row > Tuning::own_row && may_take_workspace(device, tenure);
  return {{device, a, cuts_for<Tuning>(device, a), shares ? Tuning::own_row : largest<Count>, sizeof(Widest)},
          {device, shares ? a.nnz / Tuning::own_row + 1 : 0}};
}

/// Whether x has over `cached` elements and is read at random, judged from some entries in the middle. For
/// host memory.
template <class Offset, class Index>
bool reads_are_scattered(const PatternRef<Offset, Index>& a, Count cached) {
  constexpr Count sample = 1024;
  return a.cols > cached && a.nnz > 64 * sample && !keys_are_local(a.columns + a.nnz / 2, sample);
}

template <class Device, class Product>
void multiply_rows(const Device& device, const VectorDivision& division, const Product& product) {
  using Scalar = typename Product::Scalar;
  const SharedSums<Scalar> shared{division.rows.shared<Scalar>(), division.arrived.data()};
  const auto run = [&]<class Kernel>(std::type_identity<Kernel>) {
    launch(device, "riffle::spmv", division.rows.tiles(), Kernel{product, division.rows.cuts(), shared});
  };
  if constexpr (!has_one_lane<Device>) {
    using Direct = DirectRows<Device, Product>;
    const auto& a = product.a;
    if (a.facts.longest_row <= run_length && a.nnz <= Direct::Tuning::longest_mean_row * a.rows) {
      launch(device, "riffle::spmv", divide_up<Count>(a.rows, Direct::Team::lanes), Direct{product});
    } else {
      run(std::type_identity<StagedRows<Device, Product>>{});
    }
  } else if (reads_are_scattered(product.a, Device::Tuning::Spmv::cached_columns)) {
    run(std::type_identity<StreamedRows<Device, Product, Device::Tuning::Spmv::x_lead>>{});
  } else {
    run(std::type_identity<StreamedRows<Device, Product, 0>>{});
  }
}

template <class Value, class Offset, class Index, class Scalar>
VectorProduct<Value, Offset, Index, Scalar> vector_product(const CsrRef<Value, Offset, Index>& a, Op op,
                                                           const Scalar* x, Update<Scalar> update,
                                                           Scalar* y) {
  return {a, conjugates(op), a.nnz > 0 ? x - a.base : x, update, y};
}

}  // namespace riffle::detail
