// The SpMM of a CSR matrix as it is stored, one panel of dense columns after another.
#pragma once

#include "spmm/staged_panel.hpp"
#include "spmm/streamed_panel.hpp"
#include "tuning/spmm.hpp"

namespace riffle::detail {

struct PanelDivision {
  RowDivision rows;
  Buffer<Count> row_ending_in;
  Count panels;  ///< As many as one launch has room for.
};

/// Runs a kernel's tiles for each of several equal panels in one launch, as a small matrix cannot fill a GPU.
template <class Kernel>
struct OverPanels {
  using Team = typename Kernel::Team;
  using Scratch = typename Kernel::Scratch;
  static constexpr int resident_teams = Kernel::resident_teams;

  Kernel first;
  unsigned tiles;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    Kernel own = first;
    own.product.move_on(static_cast<unsigned>(tile) / tiles);
    own(team, scratch, static_cast<unsigned>(tile) % tiles);
  }
};

template <class Device, class Kernel>
void launch_panels(const Device& device, const char* label, Count tiles, Count panels, const Kernel& kernel) {
  if constexpr (has_one_lane<Device>) {
    launch(device, label, tiles, kernel);
  } else {
    launch(device, label, tiles * panels, OverPanels<Kernel>{kernel, static_cast<unsigned>(tiles)});
  }
}

/// For dense operands of up to `widest` columns.
template <class Device, class Value, class Offset, class Index>
PanelDivision divide_for_panels(const Device& device, const CsrRef<Value, Offset, Index>& a, Count widest,
                                Tenure tenure) {
  using Tuning = typename Device::Tuning::Spmm;
  if (a.facts.longest_row > Tuning::whole_row && !may_take_workspace(device, tenure)) {
    refuse("spmm: rows of over ", Tuning::whole_row,
           " entries need workspace, so a graph can capture only a plan's run");
  }
  const Count panels = std::clamp<Count>(widest / panel_columns<Value>, 1, Tuning::panels_at_once(a.nnz));
  RowDivision rows(device, a, cuts_for<Tuning>(device, a), tenure, Tuning::whole_row,
                   panels * panel_columns<Value> * Count{sizeof(Value)});
  Buffer<Count> row_ending_in(device, rows.shares_rows() ? rows.tiles() : 0);
  return {std::move(rows), std::move(row_ending_in), panels};
}

template <class Device, class Product>
void stream_panel(const Device& device, Count tiles, const Product& product) {
  using Value = typename Product::Value;
  using Vectors = typename TeamOf<Device, 1>::Wide;
  if constexpr (Vectors::compiled && !is_complex<Value>) {
    const bool contiguous = product.x.column_stride == 1 && product.y.column_stride == 1;
    if (Vectors::exist() && contiguous && product.y.cols * sizeof(Value) % 64 == 0)
      return launch(device, "riffle::spmm", tiles, StreamedPanel<Device, Product, true>::of(product));
  }
  launch(device, "riffle::spmm", tiles, StreamedPanel<Device, Product, false>::of(product));
}

template <class Device, class Product>
void multiply_panel(const Device& device, Count tiles, Count panels, const Product& product) {
  using Tuning = typename Device::Tuning::Spmm;
  if constexpr (has_one_lane<Device>) {
    stream_panel(device, tiles, product);
  } else {
    using Aligned = StagedPanel<Device, Product, true>;
    if (Aligned::Chunk::tiles_rows_of(product.x) && Aligned::Chunk::tiles_rows_of(product.y)) {
      launch_panels(device, "riffle::spmm", tiles, panels, Aligned::of(product));
    } else {
      launch_panels(device, "riffle::spmm", tiles, panels, StagedPanel<Device, Product, false>::of(product));
    }
  }
  const Count teams = smaller<Count>(product.ends.tiles, device.workers() * Tuning::finish_teams_per_worker);
  launch_panels(device, "riffle::spmm::long_rows", teams, panels,
                FinishPanelRows<Device, Product>{product, teams});
}

template <class Device, class Value, class Offset, class Index>
void multiply_panels(const Device& device, const PanelDivision& division,
                     const CsrRef<Value, Offset, Index>& a, Op op, const DenseRef<const Value>& x,
                     Update<Value> update, const DenseRef<Value>& y) {
  // One lane keeps no totals of a row that is not split, so it can take many panels at once.
  const bool wide = has_one_lane<Device> && !division.rows.shares_rows();
  const Count step = panel_columns<Value> * (wide ? 32 : 1);
  for (Count first = 0; first < y.cols && y.rows > 0;) {
    const Count width = smaller(y.cols - first, step);
    const Count panels = smaller((y.cols - first) / width, division.panels);
    multiply_panel(
        device, division.rows.tiles(), panels,
        PanelProduct<Value, Offset, Index>{a,
                                           conjugates(op),
                                           x.rows > 0 ? x.columns(first, width) : x,
                                           update,
                                           y.columns(first, width),
                                           division.rows.cuts(),
                                           division.rows.shared<Value>(),
                                           {division.row_ending_in.size(), division.row_ending_in.data()}});
    first += panels * width;
  }
}

}  // namespace riffle::detail
