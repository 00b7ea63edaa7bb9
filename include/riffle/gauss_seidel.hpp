// Multicolor Gauss-Seidel and successive over-relaxation.
#pragma once

#include <memory>
#include <riffle/color.hpp>
#include <riffle/csr_matrix.hpp>
#include <riffle/detail/dense_views.hpp>
#include <riffle/detail/kernels/gauss_seidel.hpp>
#include <riffle/detail/planned_pattern.hpp>

namespace riffle {

/// A copy of a matrix with its rows grouped by color. It owns workspace, so the calls on one plan must
/// not overlap in time, and the plan must outlive the work that they queue on other instances.
template <class Exec, class Matrix>
class GaussSeidelPlan {
  using Value = typename Matrix::value_type;
  using Offset = typename Matrix::offset_type;
  using Index = typename Matrix::index_type;
  using Planned =
      detail::PlannedSweeps<detail::KernelType<Value>, detail::KernelType<Offset>, detail::KernelType<Index>>;

 public:
  /// Programs call `gauss_seidel_plan`.
  GaussSeidelPlan(const Exec& exec, const Matrix& a, const detail::KernelType<Index>* colors)
      : pattern_(a.pattern()), planned_(std::make_unique<Planned>()) {
    planned_->layout =
        detail::lay_out_sweeps(detail::device_of(exec), a.template ref<Exec>().pattern(), colors);
    update(exec, a);
  }

  /// Improves x towards the solution of a x = b, with the values last copied. x has an element for each
  /// column; those beyond the last row are only read. Never allocates or waits.
  template <detail::ArrayView BView, detail::ArrayView XView>
  void sweep(const Exec& exec, const BView& b, const XView& x, const SweepOptions& options = {}) {
    static_assert(std::is_same_v<detail::KernelType<detail::ElementOf<BView>>, detail::KernelType<Value>> &&
                      std::is_same_v<detail::KernelType<detail::ElementOf<XView>>, detail::KernelType<Value>>,
                  "b and x must have the matrix's value type");
    const auto& shape = planned().layout.pattern;
    if (static_cast<Count>(b.extent(0)) != shape.rows) {
      detail::refuse(name, ": a has ", shape.rows, " rows but b has ", b.extent(0), " elements");
    }
    if (static_cast<Count>(x.extent(0)) != shape.cols) {
      detail::refuse(name, ": a has ", shape.cols, " columns but x has ", x.extent(0), " elements");
    }
    const auto* b_data = detail::kernel_pointer(detail::contiguous_data<Exec>(name, "b", b));
    auto* x_data = detail::kernel_pointer(detail::contiguous_data<Exec>(name, "x", x));
    if (detail::overlap(b_data, shape.rows, x_data, shape.cols)) detail::refuse(name, ": b and x overlap");
    detail::sweep(detail::device_of(exec), planned(), b_data, x_data, options);
  }

  /// The same over raw arrays in the memory space of `exec`.
  void sweep(const Exec& exec, const Value* b, Value* x, const SweepOptions& options = {}) {
    const auto& shape = planned().layout.pattern;
    sweep(exec, detail::wrap<Exec>(name, "b", b, shape.rows), detail::wrap<Exec>(name, "x", x, shape.cols),
          options);
  }

  /// Copies the values of `a`, which must have the planned pattern. If a diagonal entry is zero, throws
  /// and keeps the old values. Waits.
  void update(const Exec& exec, const Matrix& a) {
    Planned& plan = planned();
    pattern_.check(name, "a", a);
    detail::take_sweep_values(detail::device_of(exec), a.template ref<Exec>(), plan);
  }

  /// Makes the pattern of `a`, which must equal the planned one, the one that `update` takes. Waits.
  void accept(const Exec& exec, const typename Matrix::Pattern& a) {
    pattern_.check_equal(exec, name, "a", a);
    pattern_.replace(a);
  }

  /// The number of steps in a forward sweep.
  [[nodiscard]] Count color_count() const { return std::ssize(planned().layout.class_tiles) - 1; }

 private:
  static constexpr const char* name = "gauss_seidel";

  [[nodiscard]] Planned& planned() const {
    if (!planned_) detail::refuse(name, ": the plan has been moved from");
    return *planned_;
  }

  detail::PlannedPattern<Offset, Index, typename Matrix::memory_space> pattern_;
  std::unique_ptr<Planned> planned_;
};

/// Colors `a` at distance 1 and copies it, values included. Throws std::invalid_argument, naming the row,
/// if a diagonal entry is zero or absent. Waits.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto gauss_seidel_plan(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
                       const ColorOptions& coloring = gauss_seidel_coloring) {
  if (coloring.kind != ColorKind::distance1)
    detail::refuse("gauss_seidel: the coloring must be of kind distance1");
  const auto colors = detail::pooled_view<Index>(exec, a.rows());
  color_into(exec, a, colors, coloring);
  return GaussSeidelPlan<Exec, CsrMatrix<Value, Offset, Index, Space>>(exec, a,
                                                                       detail::kernel_pointer(colors.data()));
}

/// The same with the caller's colors, which count from a's base and are checked.
template <Executor Exec, class Value, class Offset, class Index, class Space, detail::ArrayView ColorView>
auto gauss_seidel_plan(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
                       const ColorView& colors) {
  const auto* data = detail::vertex_data<Exec, Index>("gauss_seidel", "colors", colors, a.rows());
  if (!is_valid_coloring(exec, a, colors))
    detail::refuse("gauss_seidel: colors is not a valid coloring of a");
  return GaussSeidelPlan<Exec, CsrMatrix<Value, Offset, Index, Space>>(exec, a, data);
}

}  // namespace riffle
