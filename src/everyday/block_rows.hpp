// To block CSR on a CPU, a row of blocks at a time. The rows are sorted already, so they are merged and
// nothing is searched for.
#pragma once

#include <algorithm>
#include <riffle/detail/kernels/everyday.hpp>
#include <utility>

#include "everyday/divisor.hpp"
#include "primitives/jobs.hpp"
#include "primitives/scan.hpp"
#include "team/search.hpp"

namespace riffle::detail::everyday {

/// Merging row after row costs the height for each block, so taller blocks are found by sorting.
inline constexpr int most_merged_rows = 16;

/// Calls body(block_row), in jobs of about equally many rows and entries.
template <class Device, class Offset, class Index, class Body>
void for_each_block_row(const Device& device, const char* label, const PatternRef<Offset, Index>& a,
                        Count height, const Body& body) {
  constexpr Count job_size = Device::Tuning::scan_items;
  run_jobs(device, label, divide_up(a.rows + a.nnz, job_size), [=](const auto& /*team*/, Count job) {
    const auto first_of = [&](Count which) {
      return partition_point(Count{0}, a.rows / height, [&](Count block_row) {
        return block_row * height + a.row_begin(block_row * height) < which * job_size;
      });
    };
    for (Count block_row = first_of(job), end = first_of(job + 1); block_row < end; ++block_row)
      body(block_row);
  });
}

/// Writes the union of the sorted `known` block columns and a row's own. Returns its size.
template <class Offset, class Index>
RIFFLE_HOST_INLINE Count merge_block_columns(const PatternRef<Offset, Index>& a, Count row,
                                             const Divisor& width, const Index* known, const Index* known_end,
                                             Index* out) {
  Count size = 0;
  Count last = -1;
  const auto add = [&](Count block_column) {
    out[size] = static_cast<Index>(block_column);
    size += std::exchange(last, block_column) != block_column ? 1 : 0;
  };
  for (Count entry = a.row_begin(row), end = a.row_end(row); entry < end; ++entry) {
    const Count own = divide(a.column(entry), width);
    while (known < known_end && *known < own) add(*known++);
    add(own);
  }
  while (known < known_end) add(*known++);
  return size;
}

/// Waits.
template <class Device, class Offset, class Index>
EntryMap<Offset, Index> merge_block_rows(const Device& device, const PatternRef<Offset, Index>& a,
                                         BlockSize size) {
  const Count height = size.rows;
  const Divisor width(size.cols);
  const Count rows = a.rows / height;
  // A row of blocks has room for its entries twice, and each merge goes from one half to the other.
  const Buffer<Index> room(device, 2 * a.nnz);
  const auto room_of = [=, all = room.data()](Count block_row) {
    return all + 2 * Count{a.row_begin(block_row * height)};
  };
  EntryMap<Offset, Index> map;
  map.offsets = Buffer<Offset>(device, rows + 1);
  Offset* offsets = map.offsets.data();
  for_each_block_row(device, "riffle::everyday::merge_block_rows", a, height, [=](Count block_row) {
    Index* known = room_of(block_row);
    Index* merged = known + (room_of(block_row + 1) - known) / 2;
    if (height % 2 != 0) std::swap(known, merged);
    Count count = 0;
    for (Count row = block_row * height; row < (block_row + 1) * height; ++row, std::swap(known, merged))
      count = merge_block_columns(a, row, width, known, known + count, merged);
    offsets[block_row] = static_cast<Offset>(count);
  });
  counts_to_offsets(device, offsets, rows, offsets, a.base);
  map.columns = Buffer<Index>(device, read_back(device, offsets + rows) - a.base);
  Index* columns = map.columns.data();
  const Count blocks = map.columns.size();
  const CsrShape shape{rows, a.cols / width, blocks, a.base,
                       a.facts.longest_row > blocks / height ? blocks : a.facts.longest_row * height};
  map.pattern = {rows, shape.cols, blocks, offsets, columns, a.base, shape.facts()};
  for_each_block_row(device, "riffle::everyday::block_columns", a, height,
                     [=, pattern = map.pattern](Count block_row) {
                       const Index* from = room_of(block_row);
                       RIFFLE_COLD_LOOP
                       for (Count block = pattern.row_begin(block_row), end = pattern.row_end(block_row);
                            block < end; ++block)
                         columns[block] = *from++ + pattern.base;
                     });
  return map;
}

/// Does not allocate or wait.
template <class Device, class Value, class Offset, class Index>
void fill_block_rows(const Device& device, const CsrRef<Value, Offset, Index>& a,
                     const PatternRef<Offset, Index>& blocks, BlockSize size, Value* out) {
  const Count height = size.rows;
  const Count width = size.cols;
  for_each_block_row(device, "riffle::everyday::fill_blocks", a.pattern(), height, [=](Count block_row) {
    const Count first = blocks.row_begin(block_row);
    std::fill_n(out + first * height * width, blocks.row_length(block_row) * height * width, Value{});
    for (Count above = 0; above < height; ++above) {
      const Count row = block_row * height + above;
      Count block = first;
      for (Count entry = a.row_begin(row), end = a.row_end(row); entry < end; ++entry) {
        while (a.column(entry) - blocks.column(block) * width >= width) ++block;
        out[(block * height + above - blocks.column(block)) * width + a.column(entry)] = a.values[entry];
      }
    }
  });
}

}  // namespace riffle::detail::everyday
