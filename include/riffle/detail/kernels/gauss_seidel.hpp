#pragma once

#include <riffle/detail/kernels/canonical.hpp>
#include <riffle/gauss_seidel_options.hpp>
#include <vector>

namespace riffle::detail {

/// A stretch of rows of one class. The tile after it tells where it ends.
template <class Offset, class Index>
struct SweepTile {
  Offset first_entry;
  Index first_row;
  Index class_begin;  ///< The first tile of its class.
  Index class_end;
};

/// The canonical pattern without its diagonal, with the rows in class order.
template <class Offset, class Index>
struct SweepLayout {
  PatternRef<Offset, Index> pattern{};  ///< Points into the next two.
  Buffer<Offset> offsets;
  Buffer<Index> columns;
  Buffer<Index> rows;               ///< The matrix's row at each place.
  Buffer<Offset> row_sources;       ///< Where each row starts in the canonical matrix,
  Buffer<Offset> diagonal_sources;  ///< and where its diagonal is, or -1.
  EntryMap<Offset, Index> map;      ///< Has no sources if the matrix is canonical.
  Buffer<SweepTile<Offset, Index>> tiles;
  std::vector<Index> class_tiles;  ///< The first tile of each class, then the number of tiles.
  Buffer<Count> finished_tiles;
};

template <class Value, class Offset, class Index>
struct PlannedSweeps {
  SweepLayout<Offset, Index> layout;
  Buffer<Value> values;
  Buffer<Value> diagonal;
};

/// The colors are a distance-1 coloring of `a`, in its base. Waits.
template <class Device, class Offset, class Index>
SweepLayout<Offset, Index> lay_out_sweeps(const Device& device, const PatternRef<Offset, Index>& a,
                                          const Index* colors);

/// Refuses a zero on the diagonal before it changes the plan. Waits.
template <class Device, class Value, class Offset, class Index>
void take_sweep_values(const Device& device, const CsrRef<Value, Offset, Index>& a,
                       PlannedSweeps<Value, Offset, Index>& plan);

/// Does not allocate or wait.
template <class Device, class Value, class Offset, class Index>
void sweep(const Device& device, const PlannedSweeps<Value, Offset, Index>& plan, const Value* b, Value* x,
           const SweepOptions& options);

}  // namespace riffle::detail
