// Sums a task's products in a warp's scratch. The columns of one row of B are distinct, so lanes that
// share it never collide; taking the rows in A's order gives the serial loop's bits with no atomics.
#pragma once

#include <bit>

#include "spgemm/column_directory.hpp"
#include "spgemm/task_span.hpp"
#include "team/spread.hpp"

namespace riffle::detail {

template <class Device, int Capacity, int Rows, Entries entries, class Value, class Offset, class Index>
class WarpSums {
  using Tuning = SpgemmTuning<Device>;
  using Warp = TeamOf<Device, 32>;
  using Directory = ColumnDirectory<Warp, Capacity, Tuning::buckets, Index>;
  using Key = typename Directory::Key;
  using Item = std::make_unsigned_t<Offset>;
  static constexpr int ahead = Tuning::steps_ahead(Rows);
  /// Batches of A's entries, one entry to a lane, that are fetched together.
  static constexpr int batches =
      Capacity == Tuning::short_task ? 1 : larger(1, Tuning::fetched_batches / Rows);
  using Sums = RowValues<Value, Rows>;

  /// What is left of a row of B, and the entries of A that multiply it.
  struct alignas(16) WeightedRow {
    Sums weight;
    Item begin;
    Offset length;
  };

 public:
  struct Scratch {
    WeightedRow rows[Warp::lanes + ahead];
    Sums sums[Capacity];
    typename Directory::Scratch directory;
    Item shifts[Warp::lanes];
  };

  static RIFFLE_INLINE void run(const Warp& warp, Scratch& scratch, const ValueJob<Value, Offset, Index>& job,
                                const TaskSpan<Offset, Index>& task) {
    warp.sync();
    // The first rows of B are fetched while the directory is built.
    WeightedRow queue[batches] = {};
    fetch_next(warp, job, task, task.a_begin, queue);
    for (int place = warp.lane(); place < task.size; place += Warp::lanes) scratch.sums[place] = {};
    WarpSums sums(warp, scratch, job, task);
    int taken = 0;
    for (Count next = Count{task.a_begin} + Warp::lanes; next - Warp::lanes < task.a_end;
         next += Warp::lanes) {
      const WeightedRow current = queue[0];
      RIFFLE_UNROLL
      for (int batch = 1; batch < batches; ++batch) queue[batch - 1] = queue[batch];
      if (++taken % batches == 0 && next < task.a_end) fetch_next(warp, job, task, next, queue);
      sums.add_batch(current);
    }
    warp.sync();
    for (int row = 0; row < (Rows == 1 ? 1 : task.rows); ++row) {
      Value* results = job.values.c + task.for_row(row).first;
      for (int place = warp.lane(); place < task.size; place += Warp::lanes)
        warp.store_once(results + place, scaled(job.values.alpha, scratch.sums[place].of[row]));
    }
  }

 private:
  RIFFLE_INLINE WarpSums(const Warp& warp, Scratch& scratch, const ValueJob<Value, Offset, Index>& job,
                         const TaskSpan<Offset, Index>& task)
      : warp_(warp),
        scratch_(scratch),
        directory_(warp, scratch.directory, job.c.columns + task.first, task.size, task.lowest + job.c.base,
                   task.highest + job.c.base),
        columns_(job.factors.b.columns),
        values_(job.values.b),
        origin_(task.lowest + job.factors.b.base) {}

  template <int Size>
  static RIFFLE_INLINE void fetch(const Warp& warp, const ValueJob<Value, Offset, Index>& job,
                                  const TaskSpan<Offset, Index>& task, Count first, WeightedRow* queue) {
    Segment<Offset> rows[Size];
    RIFFLE_UNROLL
    for (int batch = 0; batch < Size; ++batch) {
      const Count entry = first + batch * Warp::lanes + warp.lane();
      const Count present = smaller<Count>(entry, task.a_end - 1);
      queue[batch].weight = weights_of<Rows>(warp, job, task, present);
      rows[batch] = job.factors.b_row(warp, present);
      if (entry != present) rows[batch].end = rows[batch].begin;
    }
    if (task.from > 0 || task.to < job.c.cols) job.factors.narrow(warp, rows, task.from, task.to);
    RIFFLE_UNROLL
    for (int batch = 0; batch < Size; ++batch) {
      queue[batch].begin = static_cast<Item>(rows[batch].begin);
      queue[batch].length = rows[batch].length();
    }
  }

  static RIFFLE_INLINE void fetch_next(const Warp& warp, const ValueJob<Value, Offset, Index>& job,
                                       const TaskSpan<Offset, Index>& task, Count first, WeightedRow* queue) {
    if (batches > 1 && task.a_end - first > Warp::lanes) {
      fetch<batches>(warp, job, task, first, queue);
    } else if (first < task.a_end) {
      fetch<1>(warp, job, task, first, queue);
    }
  }

  RIFFLE_INLINE void add_batch(const WeightedRow& own) {
    const std::uint32_t present = warp_.ballot(own.length > 0);
    const int rows = count_bits(present);
    warp_.sync();
    if (own.length > 0) scratch_.rows[count_bits(present & warp_.lanes_below())] = own;
    if (warp_.lane() < ahead) scratch_.rows[rows + warp_.lane()] = {};
    warp_.sync();
    if (warp_.reduce_add(static_cast<int>(smaller<Offset>(own.length, 1 << 20))) <
        rows * Tuning::shared_step_length) {
      add_rows_together(own);
    } else if (warp_.ballot(own.length > Warp::lanes) == 0) {
      add_rows_in_turn<true>(rows);
    } else {
      add_rows_in_turn<false>(rows);
    }
  }

  RIFFLE_INLINE void add(bool live, int place, Key key, const Sums& weight, Value factor) {
    if (live && (entries == Entries::all || directory_.holds(place, key)))
      scratch_.sums[place].add_product(weight, factor);
    warp_.sync();
  }

  /// Each step takes the next entries of one row of B.
  template <bool OneStepEach>
  RIFFLE_INLINE void add_rows_in_turn(int rows) {
    WeightedRow row = scratch_.rows[0];
    for (int next = 0; next < rows;) {
      Key keys[ahead];
      Value terms[ahead] = {};
      Sums weights[ahead];
      bool live[ahead];
      RIFFLE_UNROLL
      for (int step = 0; step < ahead; ++step) {
        live[step] = warp_.lane() < row.length;
        keys[step] = origin_;
        weights[step] = row.weight;
        if (live[step]) {
          keys[step] = warp_.load(columns_ + (row.begin + warp_.lane()));
          terms[step] = warp_.load(values_ + (row.begin + warp_.lane()));
        }
        row.begin += Warp::lanes;
        row.length -= Warp::lanes;
        if (OneStepEach || row.length <= 0) row = scratch_.rows[++next];
      }
      RIFFLE_UNROLL
      for (Key& key : keys) key -= origin_;
      int places[ahead];
      directory_.find(keys, places);
      RIFFLE_UNROLL
      for (int step = 0; step < ahead; ++step)
        add(live[step], places[step], keys[step], weights[step], terms[step]);
    }
  }

  /// Lanes with terms for the same place add in the order of their rows, which is that of the lanes. A few
  /// rows take turns; among many, it is quicker to find the lanes that meet.
  RIFFLE_INLINE void add_in_order(bool live, int row, int place, Key key, Value factor) {
    const Sums weight = scratch_.rows[row].weight;
    int turn = row - warp_.shuffle(row, 0);
    int last = warp_.reduce_max(live ? turn : -1);
    if (last >= Tuning::most_turns) {
      constexpr int place_bits = std::bit_width(unsigned{Capacity - 1});
      live = live && (entries == Entries::all || directory_.holds(place, key));
      const std::uint32_t rivals = warp_.template match_small<place_bits>(place & (Capacity - 1));
      turn = count_bits(rivals & warp_.ballot(live) & warp_.lanes_below());
      last = warp_.reduce_max(live ? turn : -1);
    }
    RIFFLE_NO_UNROLL
    for (int now = 0; now <= last; ++now) add(live && now == turn, place, key, weight, factor);
  }

  /// Short rows of B share a step's loads and searches, and take turns only to add.
  RIFFLE_INLINE void add_rows_together(const WeightedRow& own) {
    constexpr int steps = Tuning::shared_steps_ahead;
    const Spread<Warp, Offset> spread(warp_, scratch_.shifts, static_cast<Offset>(own.begin), own.length);
    for (Item first = 0; first < spread.total(); first += steps * Warp::lanes) {
      Key keys[steps];
      Value terms[steps];
      int rows[steps];
      const auto item = [&](int step) { return first + step * Warp::lanes + warp_.lane(); };
      RIFFLE_UNROLL
      for (int step = 0; step < steps; ++step) {
        // Lanes past the end load the first product again, so that no load waits for a branch.
        const int row = spread.segment(warp_, first + step * Warp::lanes);
        rows[step] = item(step) < spread.total() ? row : 0;
        const Item at = spread.position(rows[step], item(step) < spread.total() ? item(step) : 0);
        keys[step] = warp_.load(columns_ + at) - origin_;
        terms[step] = warp_.load(values_ + at);
      }
      int places[steps];
      directory_.find(keys, places);
      RIFFLE_UNROLL
      for (int step = 0; step < steps; ++step) {
        add_in_order(item(step) < spread.total(), rows[step], places[step], keys[step], terms[step]);
      }
    }
  }

  Warp warp_;
  Scratch& scratch_;
  Directory directory_;
  const Index* columns_;
  const Value* values_;
  Key origin_;
};

}  // namespace riffle::detail
