// Assembly of triplets that fit the cache, for teams of many lanes, in few launches and one wait: a radix
// sort by column and then by row, and one pass that checks the triplets and sums them.
#pragma once

#include "assemble/check_triplets.hpp"
#include "team/chained_scan.hpp"
#include "transpose/radix_grouping.hpp"

namespace riffle::detail {

/// Two kernels of one type in one launch.
template <class Kernel>
struct KernelPair {
  using Team = typename Kernel::Team;
  using Scratch = typename Kernel::Scratch;

  Kernel even;
  Kernel odd;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    if (tile % 2 == 0) {
      even(team, scratch, tile / 2);
    } else {
      odd(team, scratch, tile / 2);
    }
  }
};

struct SumReport {
  Count nnz;
  Count any_outside;
};

/// Takes triplets sorted by row and column, and writes one entry for each group of equal ones.
template <class Device, class Value, class Offset, class Index>
struct SumSortedTriplets {
  using Team = TeamOf<Device, Device::Tuning::Assemble::lanes>;
  static constexpr bool ordered_tiles = true;
  static constexpr int items = Device::Tuning::Assemble::items;
  static constexpr int tile_size = Team::lanes * items;
  struct Scratch {
    Index entry_rows[tile_size];
    std::uint16_t entry_slots[tile_size];
    ScanScratch<Team, int> scan;
    Count before;
  };

  Coordinates<Index> in;
  const Value* values;
  CsrArrays<Value, Offset, Index> out;
  ChainLink* links;
  SumReport* report;

  [[nodiscard]] RIFFLE_INLINE bool repeats(Count triplet) const {
    const bool same_row = in.row_indices[triplet] == in.row_indices[triplet - 1];
    const bool same_column = in.column_indices[triplet] == in.column_indices[triplet - 1];
    return same_row && same_column;
  }

  [[nodiscard]] RIFFLE_INLINE Value sum_of(Count first, Count end) const {
    if (end - first == 1) return values[first];
    Value sum{};
    for (Count triplet = first; triplet < end; ++triplet) sum += values[triplet];
    return sum;
  }

  /// The tile writes the offsets of the rows after the previous tile's last, up to its own last.
  RIFFLE_INLINE void write_offsets(const Team& team, const Scratch& scratch, Count begin, Count end,
                                   Count before, int entries) const {
    const Count first = begin == 0 ? 0 : larger<Count>(0, Count{in.row_indices[begin - 1]} - in.base + 1);
    const Count last = end == in.size ? in.rows : in.row_indices[end - 1] - in.base;
    for (Count row = first + team.lane(); row <= last; row += Team::lanes) {
      const int entry =
          partition_point(0, entries, [&](int at) { return scratch.entry_rows[at] - in.base < row; });
      out.offsets[row] = static_cast<Offset>(before + entry + in.base);
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const auto warp = team.warp();
    const Count begin = tile * tile_size;
    const Count end = smaller(in.size, begin + tile_size);

    // List the triplets that start an entry.
    bool outside = false;
    bool starts[items];
    Index rows[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      const Count triplet = begin + warp_striped_slot<items>(team, step);
      const Count read = smaller(triplet, end - 1);
      rows[step] = in.row_indices[read];
      outside |= is_outside(in, rows[step], in.column_indices[read]);
      starts[step] = (!repeats(larger<Count>(read, 1)) || triplet == 0) && triplet < end;
    }
    int count = 0;
    RIFFLE_UNROLL
    for (const bool start : starts) count += count_bits(warp.ballot(start));
    const Prefix<int> prefix = team_prefix(team, scratch.scan, warp.lane() == 0 ? count : 0);
    int next = warp.shuffle(prefix.before, 0);
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      const std::uint32_t starters = warp.ballot(starts[step]);
      if (starts[step]) {
        const int entry = next + count_bits(starters & warp.lanes_below());
        scratch.entry_rows[entry] = rows[step];
        scratch.entry_slots[entry] = static_cast<std::uint16_t>(warp_striped_slot<items>(team, step));
      }
      next += count_bits(starters);
    }
    const Count before = sum_of_earlier_tiles(team, scratch.before, links, tile, prefix.total);
    if (team.sync_any(outside)) {
      if (team.lane() == 0) team.atomic_store(&report->any_outside, 1);
      return;
    }

    // The last entry's triplets may go on into later tiles.
    for (int entry = team.lane(); entry < prefix.total; entry += Team::lanes) {
      const Count first = begin + scratch.entry_slots[entry];
      Count last = entry + 1 < prefix.total ? begin + scratch.entry_slots[entry + 1] : end;
      while (last >= end && last < in.size && repeats(last)) ++last;
      const Index column = in.column_indices[first];
      out.values[before + entry] = sum_of(first, last);
      out.columns[before + entry] = column;
    }
    write_offsets(team, scratch, begin, end, before, prefix.total);
    if (end == in.size && team.lane() == 0) report->nnz = before + prefix.total;
  }
};

/// Takes at least two triplets, none of them skipped, and a sink that takes an upper bound.
template <class Device, class Value, class Offset, class Index>
void assemble_few(const Device& device, const Coordinates<Index>& triplets, const Value* values,
                  CsrSink<Value, Offset, Index>& result) {
  using Counter = CountDigits<Device, Offset, Index>;
  using Pass = RadixPass<Device, Value, Offset, Index>;
  using Sum = SumSortedTriplets<Device, Value, Offset, Index>;
  using Link = typename Pass::Link;
  const Count size = triplets.size;
  const RadixDigits by_column(triplets.cols, Pass::Tuning::digit_bits);
  const RadixDigits by_row(triplets.rows, Pass::Tuning::digit_bits);
  const Count pass_tiles = divide_up<Count>(size, Pass::tile_size);
  const Count sum_tiles = divide_up<Count>(size, Sum::tile_size);
  const Buffer<Index> indices(device, 4 * size);
  const Buffer<Value> terms(device, 2 * size);

  // One block holds all that must start at zero.
  const auto zeros =
      zeroed<ChainLink>(device, 2 + sum_tiles +
                                    divide_up<Count>(by_column.links(pass_tiles) + by_row.links(pass_tiles),
                                                     sizeof(ChainLink) / sizeof(Link)));
  auto* report = reinterpret_cast<SumReport*>(zeros.data());
  ChainLink* sum_links = zeros.data() + 2;
  auto* column_links = reinterpret_cast<Link*>(sum_links + sum_tiles);
  Link* row_links = column_links + by_column.links(pass_tiles);
  const auto out = result.allocate("assemble", {triplets.rows, triplets.cols, size, triplets.base});

  const Count counting_tiles = Counter::counting_tiles_for(device, size);
  launch(device, "riffle::count_digits", 2 * counting_tiles,
         KernelPair<Counter>{
             {triplets.column_indices, size, triplets.base, by_column, column_links, counting_tiles},
             {triplets.row_indices, size, triplets.base, by_row, row_links, counting_tiles}});

  KeyedEntries<Value, Offset, Index> in{
      size, 0, triplets.base, triplets.column_indices, triplets.row_indices, {}, values, false};
  Count side = 0;
  const auto sort_by_keys = [&](const RadixDigits& digits, Link* links) {
    for (int pass = 0; pass < digits.passes; ++pass, side = size - side) {
      Index* keys = indices.data() + 2 * side;
      in = run_radix_pass(device, in, {nullptr, keys + size, terms.data() + side}, keys, digits, pass, links);
    }
  };
  sort_by_keys(by_column, column_links);
  std::swap(in.keys, in.tags);
  sort_by_keys(by_row, row_links);

  Coordinates<Index> sorted = triplets;
  sorted.row_indices = in.keys;
  sorted.column_indices = in.tags;
  launch(device, "riffle::sum_sorted_triplets", sum_tiles, Sum{sorted, in.payloads, out, sum_links, report});
  const SumReport found = read_back(device, report);
  if (found.any_outside != 0) check_triplets(device, triplets);  // Names the first.
  result.shrink(found.nnz);
}

}  // namespace riffle::detail
