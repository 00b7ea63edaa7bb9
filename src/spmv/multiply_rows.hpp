// The plain SpMV of a matrix as it is stored: one launch, and a second only if some row is very long.
#pragma once

#include "primitives/workspace.hpp"
#include "spmv/staged_rows.hpp"
#include "spmv/streamed_rows.hpp"
#include "tuning/spmv.hpp"

namespace riffle::detail {

template <class Device, class Product>
void multiply_rows(const Device& device, const Product& product) {
  using Tuning = typename Device::Tuning::Spmv;
  using Scalar = typename Product::Scalar;
  using Kernel = std::conditional_t<TeamOf<Device, 32>::lanes == 1, StreamedRows<Device, Product>,
                                    StagedRows<Device, Product>>;
  const RowCuts cuts = Kernel::cuts_for(device, product);
  const Count tiles = cuts.tiles(product.a);
  bool one_launch = product.a.facts.longest_row <= Tuning::own_row;
  // A graph would go on using pooled workspace after this call had given it back.
  if constexpr (Kernel::Team::lanes > 1) one_launch = one_launch || device.is_capturing();
  if (one_launch) {
    return launch(device, "riffle::spmv", tiles, Kernel{product, cuts, {largest<Count>, nullptr, nullptr}});
  }

  SharedRows<Scalar> shared{Tuning::own_row, nullptr, nullptr};
  const Buffer<Scalar> run_totals(device, shared.first_total(product.a.nnz) + 1);
  const Buffer<Count> row_ending_in(device, tiles);
  shared.run_totals = run_totals.data();
  shared.row_ending_in = row_ending_in.data();
  launch(device, "riffle::spmv", tiles, Kernel{product, cuts, shared});
  const Count teams = smaller(tiles, Tuning::finish_teams(device.workers(), product.a.nnz));
  launch(device, "riffle::spmv::long_rows", teams,
         FinishSharedRows<Device, Product>{product, shared, tiles, teams});
}

}  // namespace riffle::detail
