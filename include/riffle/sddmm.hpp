// A product of dense matrices, sampled on a sparse pattern.
#pragma once

#include <riffle/csr_matrix.hpp>
#include <riffle/detail/dense_views.hpp>
#include <riffle/detail/kernels/sddmm.hpp>

namespace riffle {

/// Options of `sddmm`.
template <class Scalar>
struct SddmmOptions {
  Scalar alpha = 1;
  Scalar beta = 0;
  /// How x is read. The default, g x^T, is the gradient of a's values when g is the gradient of a x.
  Op op = Op::transpose;
};

/// values = alpha g op(x) + beta values, at each stored entry of `pattern` and in its order. g and x are
/// Views of rank 2 with any strides. Never allocates or waits.
template <Executor Exec, class Offset, class Index, class Space, detail::MatrixView GView,
          detail::MatrixView XView, detail::ArrayView ValueView>
void sddmm(const Exec& exec, const CsrPattern<Offset, Index, Space>& pattern, const GView& g, const XView& x,
           const ValueView& values, const SddmmOptions<detail::ElementOf<ValueView>>& options = {}) {
  using Value = detail::ElementOf<ValueView>;
  static_assert(detail::has_kernels_for<Value, Offset, Index>,
                "Riffle was built without these value, offset and index types: add them to RIFFLE_TYPES");
  const auto& sampled = pattern.template ref<Exec>();
  const auto left = detail::read_only(detail::dense_ref<Exec, Value>(g));
  const auto given = detail::read_only(detail::dense_ref<Exec, Value>(x));
  const auto right = transposes(options.op) ? given : given.transposed();
  auto* result = detail::kernel_pointer(detail::contiguous_data<Exec>("sddmm", "values", values));
  if (left.cols != right.cols)
    detail::refuse("sddmm: g has ", left.cols, " columns but op(x) has ", right.cols, " rows");
  if (left.rows != sampled.rows || right.rows != sampled.cols) {
    detail::refuse("sddmm: the product is ", left.rows, " by ", right.rows, " but the pattern is ",
                   sampled.rows, " by ", sampled.cols);
  }
  if (static_cast<Count>(values.extent(0)) != sampled.nnz) {
    detail::refuse("sddmm: the pattern has ", sampled.nnz, " entries but values has ", values.extent(0));
  }
  for (const auto& input : {left, right}) {
    if (detail::overlap(input.data, detail::span_of(input), result, sampled.nnz))
      detail::refuse("sddmm: values overlaps an input");
  }
  using Product = detail::SampledProduct<detail::KernelType<Value>, detail::KernelType<Offset>,
                                         detail::KernelType<Index>>;
  detail::sddmm(detail::device_of(exec),
                Product{sampled, left, right, conjugates(options.op), detail::update_of(options), result});
}

}  // namespace riffle
