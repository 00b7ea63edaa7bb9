// Sums a task's products in a warp's scratch. The columns of one row of B are distinct, so lanes that
// share it never collide; taking the rows in A's order gives the serial loop's bits with no atomics.
#pragma once

#include "spgemm/column_directory.hpp"
#include "spgemm/task_span.hpp"
#include "team/spread.hpp"

namespace riffle::detail {

template <class Device, int Capacity, Entries entries, class Value, class Offset, class Index>
class WarpSums {
  using Tuning = SpgemmTuning<Device>;
  using Warp = TeamOf<Device, 32>;
  using Directory = ColumnDirectory<Warp, Capacity, Tuning::buckets, Index>;
  using Key = typename Directory::Key;
  using Item = std::make_unsigned_t<Offset>;
  static constexpr int ahead = Tuning::steps_ahead;

  /// What is left of a row of B, and the entry of A that multiplies it.
  struct alignas(16) WeightedRow {
    Value weight;
    Item begin;
    Offset length;
  };

 public:
  struct Scratch {
    WeightedRow rows[Warp::lanes + ahead];
    Value sums[Capacity];
    typename Directory::Scratch directory;
    Item shifts[Warp::lanes];
  };

  static RIFFLE_INLINE void run(const Warp& warp, Scratch& scratch, const ValueJob<Value, Offset, Index>& job,
                                const TaskSpan<Offset, Index>& task) {
    warp.sync();
    // The first rows of B are fetched while the directory is built.
    WeightedRow own = fetch(warp, job, task, task.a_begin);
    for (int place = warp.lane(); place < task.size; place += Warp::lanes) scratch.sums[place] = Value{};
    WarpSums sums(warp, scratch, job, task);
    for (Count first = task.a_begin; first < task.a_end; first += Warp::lanes) {
      const WeightedRow current = own;
      if (first + Warp::lanes < task.a_end) own = fetch(warp, job, task, first + Warp::lanes);
      sums.add_batch(current);
    }
    warp.sync();
    for (int place = warp.lane(); place < task.size; place += Warp::lanes) {
      warp.store_once(job.values.c + task.first + place, scaled(job.values.alpha, scratch.sums[place]));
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

  static RIFFLE_INLINE WeightedRow fetch(const Warp& warp, const ValueJob<Value, Offset, Index>& job,
                                         const TaskSpan<Offset, Index>& task, Count first) {
    const Count entry = first + warp.lane();
    if (entry >= task.a_end) return {};
    const Segment<Offset> row = job.factors.b_row(warp, entry, task.from, task.to);
    return {warp.load(job.values.a + entry), static_cast<Item>(row.begin), row.length()};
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

  RIFFLE_INLINE void add(bool live, int place, Key key, Value term) {
    if (live && (entries == Entries::all || directory_.holds(place, key))) scratch_.sums[place] += term;
    warp_.sync();
  }

  /// Each step takes the next entries of one row of B.
  template <bool OneStepEach>
  RIFFLE_INLINE void add_rows_in_turn(int rows) {
    WeightedRow row = scratch_.rows[0];
    for (int next = 0; next < rows;) {
      Key keys[ahead];
      Value terms[ahead] = {};
      Value weights[ahead];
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
        add(live[step], places[step], keys[step], weights[step] * terms[step]);
    }
  }

  /// Short rows of B share a step's loads and searches, and take turns only to add.
  RIFFLE_INLINE void add_rows_together(const WeightedRow& own) {
    constexpr int steps = 2;
    const Spread<Warp, Offset> spread(warp_, scratch_.shifts, static_cast<Offset>(own.begin), own.length);
    for (Item first = 0; first < spread.total(); first += steps * Warp::lanes) {
      Key keys[steps] = {};
      Value terms[steps] = {};
      int turns[steps];
      RIFFLE_UNROLL
      for (int step = 0; step < steps; ++step) {
        const Item item = first + step * Warp::lanes + warp_.lane();
        turns[step] = spread.segment(warp_, first + step * Warp::lanes);
        if (item < spread.total()) {
          const Item at = spread.position(turns[step], item);
          keys[step] = warp_.load(columns_ + at) - origin_;
          terms[step] = scratch_.rows[turns[step]].weight * warp_.load(values_ + at);
        } else {
          turns[step] = -1;
        }
      }
      int places[steps];
      directory_.find(keys, places);
      RIFFLE_UNROLL
      for (int step = 0; step < steps; ++step) {
        const int last = warp_.reduce_max(turns[step]);
        RIFFLE_NO_UNROLL
        for (int turn = larger(0, warp_.shuffle(turns[step], 0)); turn <= last; ++turn) {
          add(turn == turns[step], places[step], keys[step], terms[step]);
        }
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
