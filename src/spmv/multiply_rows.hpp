// The SpMV of a CSR matrix as it is stored: one launch, and a second only if some row is very long.
#pragma once

#include "primitives/workspace.hpp"
#include "spmv/staged_rows.hpp"
#include "spmv/streamed_rows.hpp"
#include "tuning/spmv.hpp"

namespace riffle::detail {

/// The division of a matrix into tiles, with workspace for vectors of any type up to Widest.
template <class Device, class Widest>
class RowDivision {
  using Tuning = typename Device::Tuning::Spmv;
  static constexpr bool one_lane = TeamOf<Device, 32>::lanes == 1;

 public:
  template <class Offset, class Index>
  RowDivision(const Device& device, const PatternRef<Offset, Index>& a, Tenure tenure) {
    if constexpr (one_lane) {
      cuts_ = {(a.rows + a.nnz) / Tuning::tiles_for(device.workers(), a.rows + a.nnz) + 1, Tuning::own_row};
    } else {
      // A tile grows by as much as its first cut moves back, and must still fit the team's window.
      const Count whole_row = smaller<Count>(a.facts.longest_row, Tuning::whole_row);
      cuts_ = {Tuning::lanes * Tuning::items - whole_row, whole_row};
    }
    if (a.facts.longest_row <= Tuning::own_row || !may_take_workspace(device, tenure)) return;
    shared_above_ = Tuning::own_row;
    run_totals_ = Buffer<Widest>(device, first_shared_total(a.nnz, shared_above_) + 1);
    row_ending_in_ = Buffer<Count>(device, cuts_.tiles(a));
  }

  template <class Product>
  void multiply(const Device& device, const Product& product) const {
    using Scalar = typename Product::Scalar;
    using Kernel = std::conditional_t<one_lane, StreamedRows<Device, Product>, StagedRows<Device, Product>>;
    const SharedRows<Scalar> shared{shared_above_, reinterpret_cast<Scalar*>(run_totals_.data()),
                                    row_ending_in_.data()};
    launch(device, "riffle::spmv", cuts_.tiles(product.a), Kernel{product, cuts_, shared});
    const Count records = row_ending_in_.size();
    const Count teams = smaller(records, Tuning::finish_teams(device.workers(), product.a.nnz));
    launch(device, "riffle::spmv::long_rows", teams,
           FinishSharedRows<Device, Product>{product, shared, records, teams});
  }

 private:
  RowCuts cuts_{};
  Count shared_above_ = largest<Count>;
  Buffer<Widest> run_totals_;
  Buffer<Count> row_ending_in_;
};

template <class Value, class Offset, class Index, class Scalar>
VectorProduct<Value, Offset, Index, Scalar> vector_product(const CsrRef<Value, Offset, Index>& a, Op op,
                                                           const Scalar* x, Update<Scalar> update,
                                                           Scalar* y) {
  return {a, conjugates(op), a.nnz > 0 ? x - a.base : x, update, y};
}

}  // namespace riffle::detail
