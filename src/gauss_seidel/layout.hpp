// Copies the pattern in class order, and cuts each class into tiles of about equal work.
#pragma once

#include <riffle/detail/kernels/gauss_seidel.hpp>

#include "color/classes.hpp"
#include "color/graphs.hpp"
#include "primitives/for_each_entry.hpp"
#include "primitives/select.hpp"
#include "primitives/tally.hpp"
#include "tuning/gauss_seidel.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
void copy_off_diagonals(const Device& device, const PatternRef<Offset, Index>& a,
                        SweepLayout<Offset, Index>& layout) {
  layout.offsets = {device, a.rows + 1};
  layout.row_sources = {device, a.rows};
  layout.diagonal_sources = {device, a.rows};
  const Index* rows = layout.rows.data();
  Offset* offsets = layout.offsets.data();
  Offset* row_sources = layout.row_sources.data();
  Offset* diagonal_sources = layout.diagonal_sources.data();
  for_each(
      device, "riffle::gauss_seidel::find_diagonal", a.rows, RIFFLE_LAMBDA(Count place) {
        const Index row = rows[place];
        const Offset found = find_column(a, row, row);
        const bool stored = found < a.row_end(row) && a.column(found) == row;
        row_sources[place] = a.row_begin(row);
        diagonal_sources[place] = stored ? found : -1;
        offsets[place] = a.row_length(row) - (stored ? 1 : 0);
      });
  counts_to_offsets(device, offsets, a.rows, offsets);
  layout.columns = {device, read_back(device, offsets + a.rows)};
  Index* columns = layout.columns.data();
  layout.pattern = {a.rows, a.cols, layout.columns.size(), offsets, columns, 0, a.facts};
  // The copy has no columns yet, so the walk goes over the original, and each row needs its place.
  const Buffer<Index> place_buffer(device, a.rows);
  Index* places = place_buffer.data();
  for_each(
      device, "riffle::gauss_seidel::place_rows", a.rows,
      RIFFLE_LAMBDA(Count place) { places[rows[place]] = static_cast<Index>(place); });
  for_each_entry(
      device, "riffle::gauss_seidel::copy_columns", a, EveryRow{}, RIFFLE_LAMBDA(Entry<Offset, Index> entry) {
        const Index place = places[entry.row];
        const Offset to_copy = entry.column < entry.row ? offsets[place] - a.row_begin(entry.row)
                                                        : offsets[place + 1] - a.row_end(entry.row);
        if (entry.column != entry.row) columns[entry.position + to_copy] = entry.column;
      });
}

/// A tile starts with each class, around each long row, and wherever the running weight passes a
/// multiple of the step. Rows weigh enough that a team has a lane for each.
template <class Device, class Offset, class Index>
Selection<Index> find_tile_starts(const Device& device, const SweepLayout<Offset, Index>& layout,
                                  const Index* colors) {
  using Tuning = typename Device::Tuning::GaussSeidel;
  constexpr Count step = Tuning::tile_entries - Tuning::longest_short_row;
  constexpr Count least_weight = Tuning::lanes == 1 ? 4 : divide_up<Count>(step, Tuning::lanes);
  const PatternRef<Offset, Index> pattern = layout.pattern;
  const Index* rows = layout.rows.data();
  const Buffer<Count> weight_buffer(device, pattern.rows + 1);
  Count* weight_before = weight_buffer.data();
  exclusive_scan<Count>(
      device, "riffle::gauss_seidel::weigh_rows", pattern.rows,
      RIFFLE_LAMBDA(Count place) { return larger<Count>(pattern.row_length(place), least_weight); },
      WriteOffsets<Count>{weight_before, 0});
  return select<Index>(
      device, "riffle::gauss_seidel::cut_tiles", pattern.rows, RIFFLE_LAMBDA(Count place) {
        return place == 0 || colors[rows[place]] != colors[rows[place - 1]] ||
               weight_before[place] / step != weight_before[place - 1] / step ||
               larger(pattern.row_length(place), pattern.row_length(place - 1)) > Tuning::longest_short_row;
      });
}

template <class Device, class Offset, class Index>
void describe_tiles(const Device& device, const Selection<Index>& tile_starts, const Index* colors,
                    SweepLayout<Offset, Index>& layout) {
  const Index* starts = tile_starts.items.data();
  const Index* rows = layout.rows.data();
  const Selection<Index> class_starts = select<Index>(
      device, "riffle::gauss_seidel::find_classes", tile_starts.size, RIFFLE_LAMBDA(Count tile) {
        return tile == 0 || colors[rows[starts[tile]]] != colors[rows[starts[tile - 1]]];
      });
  const Index* class_tiles = class_starts.items.data();
  const Count classes = class_starts.size;
  layout.class_tiles.resize(classes + 1);
  device.read_bytes(layout.class_tiles.data(), class_tiles, (classes + 1) * sizeof(Index));

  layout.tiles = {device, tile_starts.size + 1};
  SweepTile<Offset, Index>* tiles = layout.tiles.data();
  const Offset* offsets = layout.offsets.data();
  for_each(
      device, "riffle::gauss_seidel::describe_tiles", layout.tiles.size(), RIFFLE_LAMBDA(Count tile) {
        const Count own =
            partition_point(Count{0}, classes, [&](Count other) { return class_tiles[other + 1] <= tile; });
        tiles[tile] = {offsets[starts[tile]], starts[tile], class_tiles[own],
                       class_tiles[smaller(own + 1, classes)]};
      });
}

template <class Device, class Offset, class Index>
SweepLayout<Offset, Index> lay_out_sweeps(const Device& device, const PatternRef<Offset, Index>& a,
                                          const Index* colors) {
  if (a.rows > a.cols) refuse("gauss_seidel: a has ", a.rows, " rows but only ", a.cols, " columns");
  const int base = a.base;
  const Count highest = tally(
                            device, "riffle::gauss_seidel::highest_color", a.rows,
                            RIFFLE_LAMBDA(Count row) { return Count{colors[row]} - base; })
                            .highest;
  if (a.rows > 0 && highest >= a.rows)
    refuse("gauss_seidel: a has ", a.rows, " rows but a color is ", highest + base);
  SweepLayout<Offset, Index> layout;
  if (!a.facts.canonical) layout.map = canonical_map(device, a);
  layout.rows = color_classes<Offset>(device, colors, a.rows, highest + 1, base).vertices;
  copy_off_diagonals(device, a.facts.canonical ? a : layout.map.pattern, layout);
  layout.map.pattern = {};
  layout.map.offsets = {};
  layout.map.columns = {};
  describe_tiles(device, find_tile_starts(device, layout, colors), colors, layout);
  layout.finished_tiles = {device, 1};
  return layout;
}

}  // namespace riffle::detail
