// Sorting a matrix's rows and summing its duplicates.
#pragma once

#include <riffle/csr_storage.hpp>
#include <riffle/detail/kernels/canonical.hpp>

namespace riffle {

/// A copy of `a` with sorted rows and no duplicates. An entry stored once keeps its bits; duplicates are
/// summed from +0 in stored order. Allocates from the pool and may wait.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto canonicalize(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a) {
  detail::ResultSink<Exec, Value, Offset, Index> result(exec);
  detail::canonicalize(detail::device_of(exec), a.template ref<Exec>(), result);
  return result.matrix();
}

/// The same in the caller's arrays, which need `canonical_nnz` entries; a.nnz() always suffices.
template <Executor Exec, class Value, class Offset, class Index, class Space>
auto canonicalize(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a,
                  const CsrStorage<Value, Offset, Index, detail::MemorySpaceOf<Exec>>& storage) {
  detail::ResultSink<Exec, Value, Offset, Index> result("canonicalize", storage, a);
  detail::canonicalize(detail::device_of(exec), a.template ref<Exec>(), result);
  return result.matrix();
}

/// The number of distinct entries. Waits, unless `a` is known to be canonical.
template <Executor Exec, class Offset, class Index, class Space>
Count canonical_nnz(const Exec& exec, const CsrPattern<Offset, Index, Space>& a) {
  const auto& pattern = a.template ref<Exec>();
  return a.is_canonical() ? a.nnz() : detail::canonical_map(detail::device_of(exec), pattern).pattern.nnz;
}

}  // namespace riffle
