// Finds the columns that a matrix uses most, from a sample of its entries.
#pragma once

#include <array>

#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"

namespace riffle::detail {

/// Uses are counted up to here and no further, which spares the hottest columns most of their atomics.
inline constexpr int most_counted_uses = 255;
using UseHistogram = std::array<int, most_counted_uses + 1>;

template <class Device>
struct HistogramOfUses {
  using Team = TeamOf<Device, 256>;
  static constexpr int tile_size = 16384;
  struct Scratch {
    int columns_with[most_counted_uses + 1];
  };

  Count cols;
  const int* uses;
  int* columns_with;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    for (int bin = team.lane(); bin <= most_counted_uses; bin += Team::lanes) scratch.columns_with[bin] = 0;
    team.sync();
    for (Count column = tile * tile_size + team.lane(); column < smaller(cols, (tile + 1) * tile_size);
         column += Team::lanes) {
      if (uses[column] > 0)
        team.scratch_add(scratch.columns_with + smaller(uses[column], most_counted_uses), 1);
    }
    team.sync();
    for (int bin = team.lane(); bin <= most_counted_uses; bin += Team::lanes) {
      if (scratch.columns_with[bin] > 0) team.atomic_add(columns_with + bin, scratch.columns_with[bin]);
    }
  }
};

template <class Index>
struct HotColumns {
  int count = 0;
  double share_of_entries = 0;
  Buffer<Index> columns;
  Buffer<int> places;  ///< For each column of the matrix, its place in `columns`, or -1.
};

/// Up to `capacity` columns, in an order that varies from run to run and affects no result. Waits.
template <class Device, class Offset, class Index>
HotColumns<Index> find_hot_columns(const Device& device, const PatternRef<Offset, Index>& a, int capacity) {
  // An odd stride does not keep landing on the same position of equal rows as readily as a power of two.
  const Count stride = a.nnz / (Count{64} * capacity) | 1;
  const Count samples = divide_up(a.nnz, stride);
  HotColumns<Index> hot{.columns = Buffer<Index>(device, capacity), .places = zeroed<int>(device, a.cols)};
  int* uses = hot.places.data();
  for_each(
      device, "riffle::spmv_plan::sample_columns", samples, RIFFLE_LAMBDA(Count sample) {
        int* counter = uses + a.column(sample * stride);
        if (Access<Device>::atomic_load(counter) < most_counted_uses) Access<Device>::atomic_add(counter, 1);
      });
  const auto histogram = zeroed<int>(device, most_counted_uses + 1);
  launch(device, "riffle::spmv_plan::count_uses",
         divide_up<Count>(a.cols, HistogramOfUses<Device>::tile_size),
         HistogramOfUses<Device>{a.cols, uses, histogram.data()});
  UseHistogram columns_with{};
  device.read_bytes(columns_with.data(), histogram.data(), sizeof(columns_with));

  // The hottest bin always fits, as the samples number under 128 for each place. One use proves nothing.
  int least_uses = most_counted_uses + 1;
  while (least_uses > 2 && hot.count + columns_with[least_uses - 1] <= capacity)
    hot.count += columns_with[--least_uses];
  Count cold_samples = 0;
  for (int bin = 1; bin < least_uses; ++bin) cold_samples += Count{bin} * columns_with[bin];
  if (samples > 0)
    hot.share_of_entries = 1 - static_cast<double>(cold_samples) / static_cast<double>(samples);

  int* next_place = histogram.data();  // No column is counted in the first bin.
  Index* columns = hot.columns.data();
  for_each(
      device, "riffle::spmv_plan::list_hot_columns", a.cols, RIFFLE_LAMBDA(Count column) {
        const int place = uses[column] >= least_uses ? Access<Device>::atomic_add(next_place, 1) : -1;
        if (place >= 0) columns[place] = static_cast<Index>(column);
        uses[column] = place;
      });
  return hot;
}

template <class Device, class Index, class Scalar>
void gather_hot_x(const Device& device, const HotColumns<Index>& hot, const Scalar* x, Scalar* hot_x) {
  const Index* columns = hot.columns.data();
  for_each(
      device, "riffle::spmv::gather_hot_x", hot.count,
      RIFFLE_LAMBDA(Count place) { hot_x[place] = x[columns[place]]; });
}

}  // namespace riffle::detail
