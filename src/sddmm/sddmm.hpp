// Every entry costs the same, so tiles of equally many entries balance any pattern.
#pragma once

#include "sddmm/by_one_lane.hpp"
#include "sddmm/by_warps.hpp"
#include "tuning/sddmm.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
void sddmm(const Device& device, const SampledProduct<Value, Offset, Index>& product) {
  using Product = SampledProduct<Value, Offset, Index>;
  const auto run = [&](const auto& kernel) {
    launch(device, "riffle::sddmm", divide_up<Count>(product.pattern.nnz, kernel.tile_size), kernel);
  };
  if constexpr (has_one_lane<Device>) {
    run(SampleByOneLane<Device, Product>{product});
  } else if (Chunk<Value>::tiles_rows_of(product.g) && Chunk<Value>::tiles_rows_of(product.x)) {
    run(SampleByWarps<Device, Product, true>{product});
  } else {
    run(SampleByWarps<Device, Product, false>{product});
  }
}

}  // namespace riffle::detail
