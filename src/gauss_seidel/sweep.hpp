// One sweep. The rows of a class share no entry, so their tiles run in any order.
#pragma once

#include <riffle/detail/kernels/gauss_seidel.hpp>

#include "primitives/workspace.hpp"
#include "team/fixed_order_sum.hpp"
#include "tuning/gauss_seidel.hpp"

namespace riffle::detail {

/// Complex numbers divide by Smith's rule, which squares nothing and so does not overflow early.
template <class Value>
RIFFLE_INLINE Value divided(Value top, Value bottom) {
  if constexpr (is_complex<Value>) {
    if (larger(bottom.re, -bottom.re) >= larger(bottom.im, -bottom.im)) {
      const auto ratio = bottom.im / bottom.re;
      const auto scale = bottom.re + bottom.im * ratio;
      return {(top.re + top.im * ratio) / scale, (top.im - top.re * ratio) / scale};
    }
    const auto ratio = bottom.re / bottom.im;
    const auto scale = bottom.re * ratio + bottom.im;
    return {(top.re * ratio + top.im) / scale, (top.im * ratio - top.re) / scale};
  } else {
    return top / bottom;
  }
}

template <class Value>
RIFFLE_INLINE Value times_real(double factor, Value value) {
  if constexpr (is_complex<Value>) {
    return {times_real(factor, value.re), times_real(factor, value.im)};
  } else {
    return static_cast<Value>(factor) * value;
  }
}

/// A step counts the tiles of a symmetric sweep: all of them forward, then all of them backward, but for
/// the first `skipped` of those.
template <class Device, class Value, class Offset, class Index>
struct SweepTiles {
  using Tuning = typename Device::Tuning::GaussSeidel;
  using Team = TeamOf<Device, Tuning::lanes>;
  static constexpr bool ordered_tiles = Tuning::small_class_tiles > 0;
  static constexpr int items = Tuning::tile_entries / Team::lanes;
  using Scratch = SumScratch<Value, Tuning::tile_entries>;
  using Tile = SweepTile<Offset, Index>;

  const Tile* tiles;
  const Index* rows;
  const Offset* offsets;
  const Index* columns;
  const Value* values;
  const Value* diagonal;
  const Value* b;
  Value* x;
  double relaxation;
  Count tile_count;
  Count skipped;
  Count first_step = 0;
  Count* finished = nullptr;  ///< Null if the launch has one class, whose tiles need not wait.

  /// What the update of one row needs besides x.
  struct Row {
    Index index;
    Value diagonal;
    Value b;
  };

  [[nodiscard]] RIFFLE_INLINE Row load_row(Index place) const {
    return {rows[place], diagonal[place], b[rows[place]]};
  }

  RIFFLE_INLINE void relax(const Row& row, Value sum) const {
    const Value solution = divided(row.b - sum, row.diagonal);
    Value& unknown = x[row.index];
    unknown = relaxation == 1 ? solution : unknown + times_real(relaxation, solution - unknown);
  }

  /// No tile finishes before the classes ahead of its own, so a count of finished tiles tells enough.
  RIFFLE_INLINE void wait_for_steps(const Team& team, Count step) const {
    if (ordered_tiles && finished != nullptr) {
      if (team.lane() == 0) {
        while (team.atomic_load(finished) < step - first_step) team.pause();
        team.memory_fence();
      }
      team.sync();
    }
  }

  RIFFLE_INLINE void report_finished(const Team& team) const {
    if (ordered_tiles && finished != nullptr) {
      team.sync();
      if (team.lane() != 0) return;
      team.memory_fence();
      team.atomic_add(finished, 1);
    }
  }

  /// Loads all but x before it waits, so that the wait hides the reads of the matrix.
  RIFFLE_INLINE void relax_short_rows(const Team& team, Scratch& scratch, const Tile& tile, const Tile& next,
                                      Count ready_step) const {
    const auto size = static_cast<int>(next.first_entry - tile.first_entry);
    Index own_columns[items];
    Value terms[items];
    RIFFLE_UNROLL
    for (int item = 0; item < items; ++item) {
      const int slot = item * Team::lanes + team.lane();
      own_columns[item] = slot < size ? team.load_once(columns + tile.first_entry + slot) : 0;
      terms[item] = slot < size ? team.load_once(values + tile.first_entry + slot) : Value{};
    }
    const bool has_row = team.lane() < next.first_row - tile.first_row;
    const Index place = tile.first_row + (has_row ? team.lane() : 0);
    const auto begin = static_cast<int>(offsets[place] - tile.first_entry);
    const auto end = static_cast<int>(offsets[place + 1] - tile.first_entry);
    const Row row = load_row(place);

    wait_for_steps(team, ready_step);
    RIFFLE_UNROLL
    for (int item = 0; item < items; ++item) {
      if (item * Team::lanes + team.lane() < size) terms[item] = terms[item] * x[own_columns[item]];
    }
    RIFFLE_UNROLL
    for (int item = 0; item < items; ++item) scratch.terms.set(item * Team::lanes + team.lane(), terms[item]);
    team.sync();
    if (has_row) relax(row, sum_group(begin, end, scratch.terms));
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count launched) const {
    const Count step = first_step + launched;
    const bool forward = step < tile_count;
    const Count last_step = 2 * tile_count - skipped;
    // On a CPU, a class goes up through memory in either direction, which suits prefetchers.
    Count index = forward ? step : last_step - 1 - step;
    if (!forward && !ordered_tiles)
      index = Count{tiles[index].class_begin} + tiles[index].class_end - 1 - index;
    const Tile tile = tiles[index];
    const Tile next = tiles[index + 1];
    const Count ready_step = forward ? tile.class_begin : last_step - tile.class_end;
    const auto term = [&](Count entry) RIFFLE_INLINED { return values[entry] * x[columns[entry]]; };
    if (next.first_row - tile.first_row == 1 &&
        next.first_entry - tile.first_entry > Tuning::longest_short_row) {
      const Row row = load_row(tile.first_row);
      wait_for_steps(team, ready_step);
      const Value sum = fixed_order_sum(team, scratch, tile.first_entry, next.first_entry, term);
      if (team.lane() == 0) relax(row, sum);
    } else if constexpr (Team::lanes == 1) {
      for (Index place = tile.first_row; place < next.first_row; ++place) {
        relax(load_row(place), sum_group(offsets[place], offsets[place + 1], term));
      }
    } else {
      relax_short_rows(team, scratch, tile, next, ready_step);
    }
    report_finished(team);
  }
};

/// Launches the classes whose steps lie between consecutive bounds. Small classes share a launch, in
/// which they wait for each other.
template <class Device, class Kernel, class Bound>
void run_classes(const Device& device, Kernel kernel, Count* finished, Count first, Count last,
                 const Bound& bound) {
  const auto is_small = [&](Count turn) {
    return bound(turn + 1) - bound(turn) <= Count{Kernel::Tuning::small_class_tiles} * device.workers();
  };
  for (Count begin = first, end = first; begin < last; begin = end) {
    for (++end; end < last && is_small(end - 1) && is_small(end);) ++end;
    kernel.first_step = bound(begin);
    kernel.finished = end - begin > 1 ? finished : nullptr;
    if (kernel.finished != nullptr) zero(device, finished, 1);
    launch(device, "riffle::gauss_seidel::sweep", bound(end) - bound(begin), kernel);
  }
}

template <class Device, class Value, class Offset, class Index>
void sweep(const Device& device, const PlannedSweeps<Value, Offset, Index>& plan, const Value* b, Value* x,
           const SweepOptions& options) {
  if (options.sweeps < 0) refuse("gauss_seidel: sweeps is ", options.sweeps, " but cannot be negative");
  const SweepLayout<Offset, Index>& layout = plan.layout;
  const std::vector<Index>& starts = layout.class_tiles;
  const Count classes = std::ssize(starts) - 1;
  const Count tiles = starts.back();
  // Without relaxation, a class that runs twice in a row gets the same values again.
  const bool skips = options.direction == Sweep::symmetric && options.relaxation == 1 && classes > 0;
  const Count backward_classes = classes - (skips ? 1 : 0);
  const Count backward_tiles = starts[backward_classes];
  const SweepTiles<Device, Value, Offset, Index> kernel{layout.tiles.data(),
                                                        layout.rows.data(),
                                                        layout.offsets.data(),
                                                        layout.columns.data(),
                                                        plan.values.data(),
                                                        plan.diagonal.data(),
                                                        b,
                                                        x,
                                                        options.relaxation,
                                                        tiles,
                                                        tiles - backward_tiles};
  const Count turns = classes + backward_classes;
  const auto first_step = [&](Count turn) -> Count {
    return turn <= classes ? starts[turn] : tiles + backward_tiles - starts[turns - turn];
  };
  for (int done = 0; done < options.sweeps; ++done) {
    const Count first = options.direction == Sweep::backward ? classes : skips && done > 0 ? 1 : 0;
    run_classes(device, kernel, layout.finished_tiles.data(), first,
                options.direction == Sweep::forward ? classes : turns, first_step);
  }
}

}  // namespace riffle::detail
