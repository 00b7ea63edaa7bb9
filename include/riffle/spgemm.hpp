// Products of sparse matrices.
//
// The result has an entry wherever the patterns meet, even if the values cancel, with sorted rows and
// a's index base. Each input is made canonical; an entry's products are then added from +0 in the order
// of the inner index, as the serial loop adds them. Every call here allocates from the pool and waits
// for the size of the result.
#pragma once

#include <riffle/add.hpp>
#include <riffle/csr_storage.hpp>
#include <riffle/detail/kernels/spgemm.hpp>

namespace riffle {
namespace detail {

template <class Exec, class Offset, class Index, class SpaceA, class SpaceB>
Product<KernelType<Offset>, KernelType<Index>> product_of(
    const char* operation, const CsrPattern<Offset, Index, SpaceA>& a,
    const CsrPattern<Offset, Index, SpaceB>& b, const SpgemmOptions& options,
    const CsrPattern<Offset, Index, SpaceA>* mask = nullptr) {
  return {operation, a.template ref<Exec>(), b.template ref<Exec>(),
          mask == nullptr ? nullptr : &mask->template ref<Exec>(), options};
}

template <class Exec, class Value, class Offset, class Index, class Space>
auto multiply(const Exec& exec, const Product<KernelType<Offset>, KernelType<Index>>& product, Value alpha,
              const CsrMatrix<Value, Offset, Index, Space>& a,
              const CsrMatrix<Value, Offset, Index, Space>& b,
              ResultSink<Exec, Value, Offset, Index> result) {
  spgemm(device_of(exec), product, a.template ref<Exec>().values, b.template ref<Exec>().values,
         kernel_value(alpha), result);
  return result.matrix();
}

/// Refuses a `d` that cannot be added to op(a) op(b).
template <class Pattern>
void check_addend(const Pattern& a, const Pattern& b, const Pattern& d, const SpgemmOptions& options) {
  const Count rows = transposes(options.op_a) ? a.cols() : a.rows();
  const Count cols = transposes(options.op_b) ? b.rows() : b.cols();
  if (d.rows() != rows || d.cols() != cols) {
    refuse("spgemm: the product is ", rows, " by ", cols, " but d is ", d.rows(), " by ", d.cols());
  }
}

}  // namespace detail

/// alpha op(a) op(b).
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto spgemm(const Exec& exec, std::type_identity_t<Value> alpha,
            const CsrMatrix<Value, Offset, Index, Space>& a, const CsrMatrix<Value, Offset, Index, Space>& b,
            const SpgemmOptions& options = {}) {
  return detail::multiply(exec, detail::product_of<Exec>("spgemm", a, b, options), alpha, a, b,
                          detail::ResultSink<Exec, Value, Offset, Index>(exec));
}

/// The same in the caller's arrays, which need `spgemm_nnz` entries.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto spgemm(const Exec& exec, std::type_identity_t<Value> alpha,
            const CsrMatrix<Value, Offset, Index, Space>& a, const CsrMatrix<Value, Offset, Index, Space>& b,
            const CsrStorage<Value, Offset, Index, detail::MemorySpaceOf<Exec>>& storage,
            const SpgemmOptions& options = {}) {
  return detail::multiply(exec, detail::product_of<Exec>("spgemm", a, b, options), alpha, a, b,
                          detail::ResultSink<Exec, Value, Offset, Index>("spgemm", storage, a, b));
}

/// op(a) op(b).
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto spgemm(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
            const CsrMatrix<Value, Offset, Index, Space>& b, const SpgemmOptions& options = {}) {
  return spgemm(exec, Value(1), a, b, options);
}

/// The same in the caller's arrays, which need `spgemm_nnz` entries.
template <Executor Exec, class Value, class Offset, class Index, class Space, class ResultSpace>
auto spgemm(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
            const CsrMatrix<Value, Offset, Index, Space>& b,
            const CsrStorage<Value, Offset, Index, ResultSpace>& storage, const SpgemmOptions& options = {}) {
  return spgemm(exec, Value(1), a, b, storage, options);
}

/// alpha op(a) op(b) + beta d, with the bits of `add` on the product and d. To size the result first and
/// fill the caller's values, use a plan.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto spgemm(const Exec& exec, std::type_identity_t<Value> alpha,
            const CsrMatrix<Value, Offset, Index, Space>& a, const CsrMatrix<Value, Offset, Index, Space>& b,
            std::type_identity_t<Value> beta, const CsrMatrix<Value, Offset, Index, Space>& d,
            const SpgemmOptions& options = {}) {
  detail::check_addend(a, b, d, options);
  return add(exec, alpha, spgemm(exec, a, b, options), beta, d);
}

/// The entries of op(a) op(b) that `mask` stores, and no others. The result has the mask's whole
/// pattern, made canonical: an entry that no product reaches is zero.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto masked_spgemm(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
                   const CsrMatrix<Value, Offset, Index, Space>& b,
                   const CsrPattern<Offset, Index, Space>& mask, const SpgemmOptions& options = {}) {
  return detail::multiply(exec, detail::product_of<Exec>("masked_spgemm", a, b, options, &mask), Value(1), a,
                          b, detail::ResultSink<Exec, Value, Offset, Index>(exec));
}

/// The pattern of op(a) op(b), from matrices or patterns.
template <Executor Exec, class Offset, class Index, class Space>
auto spgemm_pattern(const Exec& exec, const CsrPattern<Offset, Index, Space>& a,
                    const CsrPattern<Offset, Index, Space>& b, const SpgemmOptions& options = {}) {
  detail::PatternSink<Exec, Offset, Index> result(exec);
  detail::spgemm_pattern(detail::device_of(exec), detail::product_of<Exec>("spgemm", a, b, options), result);
  return result.pattern();
}

/// The exact number of entries in op(a) op(b), even if it is too large for the offset type.
template <Executor Exec, class Offset, class Index, class Space>
Count spgemm_nnz(const Exec& exec, const CsrPattern<Offset, Index, Space>& a,
                 const CsrPattern<Offset, Index, Space>& b, const SpgemmOptions& options = {}) {
  return detail::spgemm_nnz(detail::device_of(exec), detail::product_of<Exec>("spgemm", a, b, options));
}

/// The number of products, and an estimate of the entries, for one pass over a and at most 256 rows' work.
template <Executor Exec, class Offset, class Index, class Space>
SpgemmEstimate spgemm_estimate(const Exec& exec, const CsrPattern<Offset, Index, Space>& a,
                               const CsrPattern<Offset, Index, Space>& b, const SpgemmOptions& options = {}) {
  return detail::spgemm_estimate(detail::device_of(exec), detail::product_of<Exec>("spgemm", a, b, options));
}

}  // namespace riffle
