// The SpMM of a CSR matrix as it is stored, one panel of dense columns after another.
#pragma once

#include "spmm/staged_panel.hpp"
#include "spmm/streamed_panel.hpp"
#include "tuning/spmm.hpp"

namespace riffle::detail {

struct PanelDivision {
  RowDivision rows;
  Count width;                  ///< Of a panel.
  Count panels;                 ///< As many as one launch has room for.
  Buffer<Count> row_ending_in;  ///< A GPU's.
  RestingCounters arrived;      ///< A CPU's.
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
  launch(device, label, tiles * panels, OverPanels<Kernel>{kernel, static_cast<unsigned>(tiles)});
}

/// For dense operands of up to `widest` columns.
template <class Device, class Value, class Offset, class Index>
PanelDivision divide_for_panels(const Device& device, const CsrRef<Value, Offset, Index>& a, Count widest,
                                Tenure tenure) {
  using Tuning = typename Device::Tuning::Spmm;
  RowCuts cuts = cuts_for<Tuning>(device, a);
  if constexpr (has_one_lane<Device>) {
    cuts.piece_bits = 2 * run_bits;
    const Count width = smaller<Count>(widest, Tuning::panel_bytes / sizeof(Value));
    RowDivision rows(device, a, cuts, tenure, Tuning::whole_row, width * Count{sizeof(Value)});
    const Count counters = rows.shares_rows() ? a.nnz / group_length + 1 : 0;
    return {std::move(rows), width, 1, {}, {device, counters}};
  } else {
    constexpr Count width = panel_columns<Value>;
    const Count panels = std::clamp<Count>(widest / width, 1, Tuning::panels_at_once(a.nnz));
    RowDivision rows(device, a, cuts, tenure, Tuning::whole_row, panels * width * Count{sizeof(Value)});
    const Count ends = rows.shares_rows() ? rows.tiles() : 0;
    return {std::move(rows), width, panels, {device, ends}, {device, 0}};
  }
}

template <class Device, class Product>
void stream_panel(const Device& device, const PanelDivision& division, const Product& product,
                  const bool* twins) {
  using Value = typename Product::Value;
  using Vectors = typename TeamOf<Device, 1>::Wide;
  const auto run = [&]<bool Wide>(std::bool_constant<Wide>) {
    launch(device, "riffle::spmm", division.rows.tiles(),
           StreamedPanel<Device, Product, Wide>{
               StreamedOperands<Product>::template of<Device>(product, twins), division.arrived.data()});
  };
  if constexpr (Vectors::compiled && !is_complex<Value>) {
    const bool contiguous = product.x.column_stride == 1 && product.y.column_stride == 1;
    if (Vectors::exist() && contiguous && product.y.cols * sizeof(Value) % 64 == 0)
      return run(std::true_type{});
  }
  run(std::false_type{});
}

template <class Device, class Product>
void stage_panels(const Device& device, Count tiles, Count panels, const Product& product) {
  using Tuning = typename Device::Tuning::Spmm;
  using Aligned = StagedPanel<Device, Product, true>;
  if (Aligned::Chunk::tiles_rows_of(product.x) && Aligned::Chunk::tiles_rows_of(product.y)) {
    launch_panels(device, "riffle::spmm", tiles, panels, Aligned::of(product));
  } else {
    launch_panels(device, "riffle::spmm", tiles, panels, StagedPanel<Device, Product, false>::of(product));
  }
  const Count teams = smaller<Count>(product.ends.tiles, device.workers() * Tuning::finish_teams_per_worker);
  launch_panels(device, "riffle::spmm::long_rows", teams, panels,
                FinishPanelRows<Device, Product>{product, teams});
}

template <class Device, class Value, class Offset, class Index>
void multiply_panels(const Device& device, const PanelDivision& division,
                     const CsrRef<Value, Offset, Index>& a, Op op, const DenseRef<const Value>& x,
                     Update<Value> update, const DenseRef<Value>& y,
                     [[maybe_unused]] const bool* twins = nullptr) {
  for (Count first = 0; first < y.cols && y.rows > 0;) {
    const Count width = smaller(y.cols - first, division.width);
    const Count panels = smaller((y.cols - first) / width, division.panels);
    const PanelProduct<Value, Offset, Index> product{
        a,
        conjugates(op),
        x.rows > 0 ? x.columns(first, width) : x,
        update,
        y.columns(first, width),
        division.rows.cuts(),
        division.rows.shared<Value>(),
        {division.row_ending_in.size(), division.row_ending_in.data()}};
    if constexpr (has_one_lane<Device>) {
      stream_panel(device, division, product, twins);
    } else {
      stage_panels(device, division.rows.tiles(), panels, product);
    }
    first += panels * width;
  }
}

}  // namespace riffle::detail
