// SpMM for a team of many lanes. The team copies a tile's entries into scratch. A crew of lanes then walks
// each run in order, with the dense columns spread over its lanes.
#pragma once

#include "spmm/panel.hpp"
#include "spmv/staged_tile.hpp"
#include "team/chunk.hpp"

namespace riffle::detail {

/// With `Aligned`, the rows of x and y are whole, aligned chunks.
template <class Device, class Product, bool Aligned>
struct StagedPanel {
  using Tuning = typename Device::Tuning::Spmm;
  using Value = typename Product::Value;
  using Offset = typename Product::Offset;
  using Team = TeamOf<Device, Tuning::lanes>;
  static constexpr int window = Tuning::window;
  static constexpr int batch = Tuning::batch;
  static constexpr int resident_teams = Aligned && sizeof(Value) == 8 ? Tuning::resident_teams : 2;

  using Chunk = detail::Chunk<Value>;
  static constexpr int chunk_columns = Chunk::size;
  static constexpr int panel_chunks = panel_columns<Value> / chunk_columns;

  struct Scratch {
    StagedTile<Offset, window> tile;
    Value values[window];
    std::make_unsigned_t<typename Product::Index> columns[window];
    Chunk later_runs[window / run_length][panel_chunks];
  };

  /// A lane's share: one chunk of every `crews`-th row or run.
  struct Place {
    int crew;
    int crews;
    int chunk;
    int width;           ///< The columns of the chunk that exist.
    const std::byte* x;  ///< The chunk in the first row of x.
  };

  Product product;
  int crew_bits;  ///< A crew has 2^crew_bits lanes.

  static StagedPanel of(const Product& product) {
    return {product,
            highest_bit(static_cast<unsigned>(divide_up<Count>(product.y.cols, chunk_columns) - 1)) + 1};
  }

  /// Neighbouring lanes follow the direction in which x is contiguous.
  RIFFLE_INLINE Place place_of(const Team& team) const {
    const int crews = Team::lanes >> crew_bits;
    const bool along_rows = Aligned || product.x.column_stride <= product.x.row_stride;
    const int chunk = along_rows ? team.lane() & ((1 << crew_bits) - 1) : team.lane() / crews;
    return {along_rows ? team.lane() >> crew_bits : team.lane() % crews, crews, chunk,
            static_cast<int>(product.y.cols) - chunk * chunk_columns,
            reinterpret_cast<const std::byte*>(product.x.at(0, chunk * chunk_columns))};
  }

  RIFFLE_INLINE void stage_entries(const Team& team, Scratch& scratch, Offset begin, int size) const {
    if (size == 0) return;
    RIFFLE_UNROLL
    for (int step = 0; step < window; step += Team::lanes) {
      const int at = step + team.lane();
      const Offset entry = begin + smaller(at, size - 1);
      scratch.columns[at] = team.load_once(product.a.columns + entry) - product.a.base;
      scratch.values[at] = as_factor<Value>(team.load_once(product.a.values + entry), product.conjugated);
    }
  }

  RIFFLE_INLINE Chunk load_chunk(const Team& team, const Value* from, int width) const {
    if constexpr (Aligned) return team.load(reinterpret_cast<const Chunk*>(from));
    return Chunk::gather(team, from, product.x.column_stride, width);
  }

  /// A test before a load would keep it out of the batch, so entries past the run's last repeat that one,
  /// and are masked.
  RIFFLE_INLINE Chunk sum_run(const Team& team, const Scratch& scratch, const Place& place, int begin,
                              int limit) const {
    const int end = smaller(limit, begin + run_length);
    const Count row_bytes = product.x.row_stride * Count{sizeof(Value)};
    Chunk sum{};
    RIFFLE_NO_UNROLL
    for (int at = begin; at < end; at += batch) {
      Chunk loaded[batch];
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) {
        const std::byte* row = place.x + scratch.columns[smaller(at + i, end - 1)] * row_bytes;
        loaded[i] = load_chunk(team, reinterpret_cast<const Value*>(row), place.width);
      }
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) {
        const Value value = scratch.values[smaller(at + i, end - 1)];
        RIFFLE_UNROLL
        for (int column = 0; column < chunk_columns; ++column) {
          const Value added = sum.elements[column] + value * loaded[i].elements[column];
          sum.elements[column] = at + i < end ? added : sum.elements[column];
        }
      }
    }
    return sum;
  }

  RIFFLE_INLINE void deliver(const Team& team, const Place& place, Count row, const Chunk& sum) const {
    if constexpr (Aligned) {
      auto* target = reinterpret_cast<Chunk*>(product.y.data + row * product.y.row_stride) + place.chunk;
      Chunk result = product.update.reads_old() ? team.load_once(target) : Chunk{};
      RIFFLE_UNROLL
      for (int i = 0; i < chunk_columns; ++i) product.update(result.elements + i, sum.elements[i]);
      team.store_once(target, result);
    } else {
      RIFFLE_UNROLL
      for (int i = 0; i < chunk_columns; ++i) {
        if (i < place.width)
          product.update(product.y.at(row, place.chunk * chunk_columns + i), sum.elements[i]);
      }
    }
  }

  /// Every run of a split row, and every run but the first of a whole one. Crews take them from the last
  /// crew down, as the first crews have the most rows.
  RIFFLE_INLINE void sum_later_runs(const Team& team, Scratch& scratch, const Place& place) const {
    const RowTile<Offset>& rows = scratch.tile.rows;
    const int head_size = static_cast<int>(rows.head_end() - rows.from.entry);
    const int tail_start = static_cast<int>(rows.tail_begin() - rows.from.entry);
    const int size = static_cast<int>(rows.to.entry - rows.from.entry);
    // The tail's runs get stretches of their own, after those of the head and the whole rows.
    const int inner_stretches = divide_up(tail_start, run_length);
    const int stretches = inner_stretches + (size - tail_start) / run_length;
    for (int stretch = place.crews - 1 - place.crew; stretch < stretches; stretch += place.crews) {
      Stretch run{stretch * run_length, head_size};
      const RowCut<Offset>* split = &rows.from;
      if (stretch >= inner_stretches) {
        run = {tail_start + (stretch - inner_stretches) * run_length, size};
        split = &rows.to;
      } else if (run.begin >= head_size) {
        run = scratch.tile.later_run(stretch);
        split = nullptr;
      }
      if (run.begin >= run.limit) continue;
      const Chunk sum = sum_run(team, scratch, place, run.begin, run.limit);
      if (split == nullptr) {
        scratch.later_runs[stretch][place.chunk] = sum;
      } else {
        reinterpret_cast<Chunk*>(
            product.run_totals(split->row_begin, rows.from.entry + run.begin))[place.chunk] = sum;
      }
    }
  }

  RIFFLE_INLINE void sum_whole_rows(const Team& team, const Scratch& scratch, const Place& place) const {
    static_assert(window <= group_length, "a whole row's run totals must form one run");
    const int row_count = scratch.tile.row_count();
    for (int row = place.crew; row < row_count; row += place.crews) {
      const int begin = scratch.tile.row_starts[row];
      const int end = scratch.tile.row_starts[row + 1];
      Chunk sum = sum_run(team, scratch, place, begin, end);
      RIFFLE_NO_UNROLL
      for (int at = begin + run_length; at < end; at += run_length)
        sum += scratch.later_runs[at / run_length][place.chunk];
      deliver(team, place, Count{scratch.tile.rows.first_whole_row()} + row, sum);
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    scratch.tile.find(team, product.cuts, product.a, tile);
    const RowTile<Offset>& rows = scratch.tile.rows;
    stage_entries(team, scratch, rows.from.entry, static_cast<int>(rows.to.entry - rows.from.entry));
    scratch.tile.template stage_row_starts<1>(team, product.a, rows.from.entry);
    product.ends.record(team, rows, tile);
    team.sync();
    const Place place = place_of(team);
    if (product.a.facts.longest_row > run_length) {
      if (place.width > 0) sum_later_runs(team, scratch, place);
      team.sync();
    }
    if (place.width > 0) sum_whole_rows(team, scratch, place);
  }
};

}  // namespace riffle::detail
