// A matrix in slices, with all that its products need.
#pragma once

#include <riffle/spmv_layout.hpp>

#include "primitives/for_each_warp.hpp"
#include "spmv/build_slices.hpp"
#include "spmv/hot_columns.hpp"
#include "spmv/slices_by_one_lane.hpp"
#include "spmv/slices_by_warps.hpp"
#include "tuning/spmv.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
class SlicedMatrix {
  using Tuning = typename Device::Tuning::Spmv;
  using Pattern = PatternRef<Offset, Index>;
  using Format = Slices<Value, Index, Tuning::slice_height>;

 public:
  SlicedMatrix(const Device& device, const Pattern& a, const SpmvPlanOptions& options)
      : conjugated_(conjugates(options.op)),
        longest_whole_row_(longest_whole_row(a)),
        long_rows_(device, a, longest_whole_row_),
        arrived_(device, has_one_lane<Device> ? divide_up<Count>(long_rows_.ref().runs, window_pieces) : 0) {
    const Pieces<Offset, Index> pieces = pieces_of(a);
    first_run_ = pieces.first_run();
    slots_ = Buffer<Slot>(device, pieces.windows() * window_pieces);
    headers_ = Buffer<SliceHeader>(device, slots_.size() / Format::height + 1);
    run_totals_ = Buffer<Wide<Value>>(device, pieces.long_rows.runs);
    const Count count = slices().count;
    launch(device, "riffle::spmv_plan::sort_windows", pieces.windows(),
           SortWindows<Device, Offset, Index>{pieces, slots_.data()});
    for_each_warp(device, "riffle::spmv_plan::choose_codes", count,
                  ChooseCode<Format, Offset>{pieces, slices()});
    exclusive_scan<Count>(device, "riffle::spmv_plan::place_slices", count, SliceSize<Format>{slices()},
                          PlaceSlice<Format>{slices()});
    bytes_ =
        Buffer<std::byte>(device, read_back(device, headers_.data() + count).start() + Format::spare_bytes);
    choose_hot_columns(device, a, options.layout);
    for_each_warp(device, "riffle::spmv_plan::fill_columns", count,
                  FillColumns<Format, Offset>{pieces, slices(), hot_.places.data()});
    hot_.places = {};
  }

  void take_values(const Device& device, const CsrRef<Value, Offset, Index>& a) {
    for_each_warp(device, "riffle::spmv_plan::fill_values", slices().count,
                  FillValues<Format, Offset>{pieces_of(a), slices(), a.values, conjugated_});
  }

  [[nodiscard]] SpmvPlanSummary summary() const {
    return {
        hot_.count > 0 ? SpmvLayout::slices_with_hot_columns : SpmvLayout::slices,
        bytes_.size() + slots_.size() * Count{sizeof(Slot)} + headers_.size() * Count{sizeof(SliceHeader)},
        hot_.share_of_entries};
  }

  [[nodiscard]] Count long_runs() const { return long_rows_.ref().runs; }

  /// For teams of one lane.
  [[nodiscard]] SliceTiles<Format, Offset> tiles(const Device& device) const {
    const Count work = slots_.size() + bytes_.size() / Count{sizeof(Value)};
    return {slices(),
            Tuning::tiles_for(device.workers(), work),
            bytes_.size() <= Tuning::cached_bytes * device.workers(),
            first_run_,
            long_rows_.ref(),
            arrived_.data()};
  }

  template <class Scalar>
  void multiply(const Device& device, const Scalar* x, Update<Scalar> update, Scalar* y) const {
    using Product = SliceProduct<Format, Scalar>;
    auto* hot_x = reinterpret_cast<Scalar*>(hot_x_.data());
    auto* run_totals = reinterpret_cast<Scalar*>(run_totals_.data());
    const Product product{slices(), x, hot_x, hot_.count, update, y, first_run_, run_totals};
    gather_hot_x(device, hot_, x, hot_x);
    if constexpr (has_one_lane<Device>) {
      launch_by_one_lane(device, product);
    } else {
      if (hot_.count > 0) {
        launch_slices<SlicesByWarps<Device, Product, typename Tuning::Hot>>(device, product);
      } else {
        launch_slices<SlicesByWarps<Device, Product, typename Tuning::Cold>>(device, product);
      }
      const FinishLongRows<Device, Offset, Index, Scalar> finish{long_rows_.ref(), run_totals, update, y};
      launch(device, "riffle::spmv::long_rows", finish.tiles(), finish);
    }
  }

 private:
  /// A row far longer than its neighbours would leave the rest of its slice idle, so it is cut into runs.
  static int longest_whole_row(const Pattern& a) {
    constexpr int most_runs = (Slot::absent - 1) / run_length;
    const Count runs = divide_up<Count>(2 * a.nnz / larger<Count>(a.rows, 1), run_length);
    return run_length * static_cast<int>(larger<Count>(1, smaller<Count>(runs, most_runs)));
  }

  [[nodiscard]] Pieces<Offset, Index> pieces_of(const Pattern& a) const {
    return {a, longest_whole_row_, long_rows_.ref()};
  }
  [[nodiscard]] Format slices() const {
    return {headers_.size() - 1, headers_.data(), slots_.data(), bytes_.data()};
  }

  void choose_hot_columns(const Device& device, const Pattern& a, SpmvLayout layout) {
    constexpr int capacity = Tuning::Hot::hot_bytes / sizeof(Wide<Value>);
    const bool forced = layout == SpmvLayout::slices_with_hot_columns;
    // Only slices of full columns use the hot ones. Their reads of x are the scattered ones.
    const bool scattered = bytes_.size() >= a.nnz * Count{sizeof(Value) + 3} &&
                           a.cols > Tuning::cached_columns && a.nnz >= Tuning::least_hot_entries;
    // The search counts the uses of every column, which must not outweigh the matrix.
    if (layout == SpmvLayout::slices || !(forced || scattered) || a.cols > a.nnz) return;
    HotColumns<Index> hot = find_hot_columns(device, a, capacity);
    if (!forced && hot.share_of_entries < Tuning::least_hot_share) return;
    hot_ = std::move(hot);
    hot_x_ = Buffer<Wide<Value>>(device, hot_.count);
  }

  template <class Kernel, class Product>
  void launch_slices(const Device& device, const Product& product) const {
    const Count tiles = Kernel::tiles_for(device, product.slices);
    launch(device, "riffle::spmv::slices", tiles, Kernel{product, tiles});
  }

  template <class Product>
  void launch_by_one_lane(const Device& device, const Product& product) const {
    using Vectors = typename TeamOf<Device, 1>::Wide;
    const auto run = [&]<Reading reading>() {
      const auto shares = tiles(device);
      launch(device, "riffle::spmv::slices", shares.count,
             SlicesByOneLane<Device, Product, Offset, reading>{product, shares});
    };
    if (hot_.count > 0) return run.template operator()<Reading::hot_columns>();
    if constexpr (Vectors::compiled && !is_complex<Value>) {
      if (Vectors::gather_quickly()) return run.template operator()<Reading::gathered>();
    }
    run.template operator()<Reading::one_by_one>();
  }

  bool conjugated_;
  int longest_whole_row_;
  LongRows<Offset, Index> long_rows_;
  RestingCounters arrived_;
  Count first_run_ = 0;
  Buffer<Slot> slots_;
  Buffer<SliceHeader> headers_;
  Buffer<std::byte> bytes_;
  HotColumns<Index> hot_;
  // These two hold either type of vector.
  Buffer<Wide<Value>> hot_x_;
  Buffer<Wide<Value>> run_totals_;
};

}  // namespace riffle::detail
