// A CPU plan's second form of a real matrix, for operands of one cache line a row.
#pragma once

#include "primitives/locality.hpp"
#include "spmm/sliced_panel.hpp"
#include "spmv/sliced_matrix.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
class NarrowSpmm {
  using Tuning = typename Device::Tuning::Spmm;
  using Matrix = CsrRef<Value, Offset, Index>;
  static constexpr int width = sliced_panel_bytes / sizeof(Value);

 public:
  /// Slices do not prefetch x, and do not share the reads of twins.
  static bool pays(const Matrix& a, const Buffer<bool>& twins) {
    if (2 * std::count(twins.data(), twins.data() + twins.size(), true) > a.rows) return false;
    return a.nnz > 0 && !columns_are_scattered(a, Tuning::widest_sliced);
  }
  static bool takes(const DenseRef<const Value>& x, const DenseRef<Value>& y) {
    return x.cols == width && x.row_stride == width && x.column_stride == 1 && y.column_stride == 1;
  }

  NarrowSpmm(const Device& device, const Matrix& a)
      : slices_(device, a, {Op::none, SpmvLayout::slices}),
        run_totals_(device, slices_.long_runs() * width),
        copying_tiles_(Tuning::copying_tiles(device.workers(), a.nnz, a.cols)),
        copies_(device, copying_tiles_ > 0 ? device.workers() * a.cols * width : 0) {}

  void take_values(const Device& device, const Matrix& a) { slices_.take_values(device, a); }

  void multiply(const Device& device, const DenseRef<const Value>& x, Update<Value> update,
                const DenseRef<Value>& y) const {
    using Product = PanelProduct<Value, Offset, Index>;
    using Vectors = typename TeamOf<Device, 1>::Wide;
    const auto operands =
        StreamedOperands<Product>::template of<Device>({{}, false, x, update, y, {}, {}, {}}, nullptr);
    auto tiles = slices_.tiles(device);
    const bool copies = operands.x_turn != 0 && device.workers() * x.rows * width <= copies_.size();
    if (copies) tiles.count = smaller(tiles.count, copying_tiles_);
    const auto run = [&]<bool Wide, bool Turned>() {
      launch(device, "riffle::spmm::slices", tiles.count,
             SlicedPanel<Device, Product, Wide, Turned>{operands, tiles, run_totals_.data(),
                                                        copies ? copies_.data() : nullptr});
    };
    if constexpr (Vectors::compiled) {
      if (Vectors::exist())
        return operands.x_turn != 0 && !copies ? run.template operator()<true, true>()
                                               : run.template operator()<true, false>();
    }
    run.template operator()<false, false>();
  }

 private:
  SlicedMatrix<Device, Value, Offset, Index> slices_;
  Buffer<Value> run_totals_;
  Count copying_tiles_;
  Buffer<Value> copies_;
};

}  // namespace riffle::detail
