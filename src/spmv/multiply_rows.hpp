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
  RestingCounters resting;  ///< A CPU's counters of the shared rows, or a GPU's totals of their runs.
  bool is_scattered;
};

/// With workspace for vectors of any type up to Widest.
template <class Widest, class Device, class Offset, class Index>
VectorDivision divide_rows(const Device& device, const PatternRef<Offset, Index>& a, Tenure tenure) {
  using Tuning = typename Device::Tuning::Spmv;
  const bool shares = a.facts.longest_row > Tuning::own_row && may_take_workspace(device);
  RowDivision rows(device, a, cuts_for<Tuning>(device, a), tenure, shares ? Tuning::own_row : largest<Count>,
                   has_one_lane<Device> ? sizeof(Widest) : 0);
  if constexpr (has_one_lane<Device>) {
    return {std::move(rows),
            {device, shares ? a.nnz / Tuning::own_row + 1 : 0},
            columns_are_scattered(a, Tuning::cached_columns)};
  } else {
    const Count bytes = shares ? rows.run_numbers(a.nnz) * Count{sizeof(Widest)} : 0;
    return {std::move(rows), {device, divide_up<Count>(bytes, sizeof(Count))}, false};
  }
}

template <class Device, class Product>
void multiply_rows(const Device& device, const VectorDivision& division, const Product& product) {
  using Scalar = typename Product::Scalar;
  const auto run = [&]<class Kernel>(std::type_identity<Kernel>, const auto& shared) {
    launch(device, "riffle::spmv", division.rows.tiles(), Kernel{product, division.rows.cuts(), shared});
  };
  if constexpr (has_one_lane<Device>) {
    const SharedSums<Scalar> shared{division.rows.shared<Scalar>(), division.resting.data()};
    using Vectors = typename TeamOf<Device, 1>::Wide;
    if (division.is_scattered)
      return run(std::type_identity<StreamedRows<Device, Product, Device::Tuning::Spmv::x_lead>>{}, shared);
    if constexpr (Vectors::compiled && !is_complex<Scalar> && sizeof(typename Product::Index) == 4) {
      if (Vectors::gather_quickly())
        return run(std::type_identity<StreamedRows<Device, Product, 0, true>>{}, shared);
    }
    run(std::type_identity<StreamedRows<Device, Product, 0>>{}, shared);
  } else if (product.a.facts.longest_row <= DirectRows<Device, Product>::longest_row) {
    using Direct = DirectRows<Device, Product>;
    launch(device, "riffle::spmv", divide_up<Count>(product.a.rows, Direct::Team::lanes), Direct{product});
  } else {
    run(std::type_identity<StagedRows<Device, Product>>{},
        PostedSums<Scalar>{{division.rows.shared<Scalar>().longer_than,
                            reinterpret_cast<Scalar*>(division.resting.data())}});
  }
}

template <class Value, class Offset, class Index, class Scalar>
VectorProduct<Value, Offset, Index, Scalar> vector_product(const CsrRef<Value, Offset, Index>& a, Op op,
                                                           const Scalar* x, Update<Scalar> update,
                                                           Scalar* y) {
  return {a, conjugates(op), a.nnz > 0 ? x - a.base : x, update, y};
}

}  // namespace riffle::detail
