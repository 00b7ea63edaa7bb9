// Chooses what takes a product's short rows, and launches it.
#pragma once

#include "spgemm/sorted_rows.hpp"
#include "spgemm/write_short_rows.hpp"

namespace riffle::detail {

struct ShortRowChoice {
  ShortRows taker;
  bool takes_all;
};

/// A lane's merge does the least work, but suits only many rows of few entries: it takes long over each,
/// and lanes that each walk many rows of B crowd the cache.
template <class Device, class Offset, class Index>
ShortRowChoice choose_short_rows(const Device& device, const Factors<Offset, Index>& factors) {
  using Tuning = SpgemmTuning<Device>;
  const auto& [a, b] = factors;
  const Count most_entries = smaller<Count>(a.facts.longest_row, largest<int>);
  const Count most_products = most_entries * smaller<Count>(b.facts.longest_row, largest<int>);
  if constexpr (!has_one_lane<Device>) {
    using Products = SortedProducts<Device, NoValue, Offset, Index>;
    const auto mean_length = [](const auto& matrix) {
      return static_cast<double>(matrix.nnz) / static_cast<double>(larger<Count>(1, matrix.rows));
    };
    const bool suits_lanes = a.rows >= Count{Tuning::merged_rows_per_worker} * device.workers() &&
                             (most_entries <= Tuning::many_ways || mean_length(a) < Tuning::many_ways - 1);
    if (!suits_lanes && b.cols <= Products::most_columns &&
        mean_length(a) * mean_length(b) <= Tuning::sorted_mean_products) {
      return {ShortRows::sorted, larger(most_entries, most_products) <= Products::capacity};
    }
  }
  const bool few = most_entries <= Tuning::few_ways;
  const int ways = few ? Tuning::few_ways : Tuning::many_ways;
  return {few ? ShortRows::few_ways : ShortRows::many_ways,
          most_entries <= ways && most_products <= Tuning::short_row_products(ways)};
}

/// Counts the short rows, and appends the rest to `others`.
template <class Device, class Offset, class Index>
void count_short_rows(const Device& device, const Factors<Offset, Index>& factors, ShortRows taker,
                      const RowStates<Index>& states, const RowList<Index>& others) {
  const Count rows = factors.a.rows;
  if constexpr (!has_one_lane<Device>) {
    if (taker == ShortRows::sorted) {
      using Kernel = CountSortedRows<Device, Offset, Index>;
      const RowTurns turns = RowTurns::of(device, rows);
      return launch(device, "riffle::spgemm::count_sorted_rows", turns.tiles<typename Kernel::Team>(rows),
                    Kernel{factors, states, others, turns});
    }
  }
  using Tuning = SpgemmTuning<Device>;
  const auto run = [&](auto ways) {
    using Kernel = CountShortRows<Device, decltype(ways)::value, Offset, Index>;
    launch(device, "riffle::spgemm::count_short_rows", divide_up<Count>(rows, Kernel::tile_size),
           Kernel{factors, states, others});
  };
  taker == ShortRows::few_ways ? run(Constant<Tuning::few_ways>{}) : run(Constant<Tuning::many_ways>{});
}

template <class Device, class Value, class Offset, class Index>
void write_short_rows(const Device& device, const Factors<Offset, Index>& factors,
                      const ProductSchedule<Index>& schedule, const PatternOutput<Offset, Index>& output,
                      const ProductValues<Value>& values) {
  const Count rows = factors.a.rows;
  if (schedule.short_rows == ShortRows::none) return;
  if constexpr (!has_one_lane<Device>) {
    if (schedule.short_rows == ShortRows::sorted) {
      using Kernel = WriteSortedRows<Device, Value, Offset, Index>;
      const RowTurns turns = RowTurns::of(device, rows);
      return launch(device, "riffle::spgemm::write_sorted_rows", turns.tiles<typename Kernel::Team>(rows),
                    Kernel{factors, schedule.methods.data(), output, values, turns});
    }
  }
  using Tuning = SpgemmTuning<Device>;
  const auto run = [&](auto ways, auto staged) {
    using Kernel =
        WriteShortRows<Device, decltype(ways)::value, decltype(staged)::value, Value, Offset, Index>;
    launch(device, "riffle::spgemm::write_short_rows", divide_up<Count>(rows, Kernel::tile_size),
           Kernel{factors, schedule.methods.data(), output, values});
  };
  if (schedule.short_rows == ShortRows::few_ways) {
    run(Constant<Tuning::few_ways>{}, Constant<Tuning::few_staged>{});
  } else if (schedule.mean_short_row > Tuning::some_staged) {
    run(Constant<Tuning::many_ways>{}, Constant<Tuning::many_staged>{});
  } else {
    run(Constant<Tuning::many_ways>{}, Constant<Tuning::some_staged>{});
  }
}

}  // namespace riffle::detail
