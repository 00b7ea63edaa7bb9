// The one-lane form of the sums: into a dense array if the task's columns are close enough together,
// and otherwise through the column directory.
#pragma once

#include <bit>

#include "spgemm/column_directory.hpp"
#include "spgemm/task_span.hpp"

namespace riffle::detail {

/// A dense array for each thread, indexed by the low bits of the column so that neighbouring rows reuse
/// the same cache lines. Its size is a power of two, or zero.
template <class Value>
struct DenseWindows {
  Value* sums;
  Count size;
  int threads;
};

template <class Device, int Capacity, int Rows, Entries entries, class Value, class Offset, class Index>
class LaneSums {
  using Tuning = SpgemmTuning<Device>;
  using Lane = TeamOf<Device, 1>;
  using Directory = ColumnDirectory<Lane, Capacity, Tuning::buckets, Index>;
  using Key = typename Directory::Key;
  using Sums = RowValues<Value, Rows>;
  using Job = ValueJob<Value, Offset, Index>;
  using Task = TaskSpan<Offset, Index>;

 public:
  using Scratch = typename Directory::Scratch;

  static RIFFLE_HOST_INLINE void run(const Lane& lane, Scratch& scratch, const Job& job, const Task& task,
                                     const DenseWindows<Value>& windows) {
    const Count cells = windows.size / Rows;
    if (task.highest - task.lowest < cells && lane.worker() < windows.threads) {
      sum_densely(lane, job, task, reinterpret_cast<Sums*>(windows.sums + lane.worker() * windows.size),
                  static_cast<Key>(cells - 1));
    } else {
      for (int row = 0; row < task.rows; ++row) sum_by_directory(lane, scratch, job, task.for_row(row));
    }
  }

 private:
  /// Calls add(entry of A, segment) for each row of B, in order.
  template <class Add>
  static RIFFLE_HOST_INLINE void for_each_row(const Lane& lane, const Job& job, const Task& task, Add add) {
    if (task.a_begin == task.a_end) return;
    const bool scattered = job.factors.scatters(task.a_begin, task.a_end, Tuning::prefetch_span);
    const bool narrows = task.from > 0 || task.to < job.c.cols;
    for (Count entry = task.a_begin; entry < task.a_end; ++entry) {
      if (scattered) job.factors.prefetch_after(lane, entry, job.factors.b.columns, job.values.b);
      add(entry,
          narrows ? job.factors.b_row(lane, entry, task.from, task.to) : job.factors.b_row(lane, entry));
    }
  }

  static RIFFLE_HOST_INLINE void sum_densely(const Lane& lane, const Job& job, Task task,
                                             Sums* __restrict sums, Key mask) {
    const Index* own = job.c.columns + task.first;
    const Index* __restrict columns = job.factors.b.columns;
    const Value* __restrict values = job.values.b;
    const Key rebase = job.factors.b.base - job.c.base;
    // Products outside a mask land in cells that nobody reads, if the window has one for every column.
    if (entries == Entries::masked && job.c.cols <= static_cast<Count>(mask) + 1 &&
        job.c.facts.longest_row <= Capacity) {
      task.from = 0;
      task.to = static_cast<Index>(job.c.cols);
    }
    for (int place = 0; place < task.size; ++place) sums[(own[place] + rebase) & mask] = {};
    for_each_row(lane, job, task, [&](Count entry, Segment<Offset> row) RIFFLE_INLINED {
      const Sums weight = weights_of<Rows>(lane, job, task, entry);
      if (entries == Entries::masked && row.length() > 32 * Count{task.size}) {
        for (int place = 0; place < task.size; ++place) {
          row.begin = job.factors.first_from(lane, row, own[place] - job.c.base);
          if (row.length() > 0 && static_cast<Key>(columns[row.begin]) == own[place] + rebase) {
            sums[columns[row.begin] & mask].add_product(weight, values[row.begin]);
          }
        }
        return;
      }
      Count at = row.begin;
      for (; at + 4 <= row.end; at += 4) {
        for (int step = 0; step < 4; ++step)
          sums[columns[at + step] & mask].add_product(weight, values[at + step]);
      }
      for (; at < row.end; ++at) sums[columns[at] & mask].add_product(weight, values[at]);
    });
    for (int row = 0; row < (Rows == 1 ? 1 : task.rows); ++row) {
      Value* __restrict results = job.values.c + task.for_row(row).first;
      for (int place = 0; place < task.size; ++place)
        results[place] = scaled(job.values.alpha, sums[(own[place] + rebase) & mask].of[row]);
    }
  }

  static RIFFLE_HOST_INLINE void sum_by_directory(const Lane& lane, Scratch& scratch, const Job& job,
                                                  const Task& task) {
    const Directory directory(lane, scratch, job.c.columns + task.first, task.size, task.lowest + job.c.base,
                              task.highest + job.c.base);
    const Key origin = task.lowest + job.factors.b.base;
    Value* __restrict sums = job.values.c + task.first;
    for (int place = 0; place < task.size; ++place) sums[place] = Value{};
    for_each_row(lane, job, task, [&](Count entry, Segment<Offset> row) RIFFLE_INLINED {
      const Value weight = job.values.a[entry];
      for (Count at = row.begin; at < row.end; ++at) {
        const Key keys[1] = {job.factors.b.columns[at] - origin};
        int places[1];
        directory.find(keys, places);
        if (entries == Entries::all || directory.holds(places[0], keys[0]))
          sums[places[0]] += weight * job.values.b[at];
      }
    });
    if (job.values.alpha == one<Value>()) return;
    for (int place = 0; place < task.size; ++place) sums[place] = job.values.alpha * sums[place];
  }
};

}  // namespace riffle::detail
