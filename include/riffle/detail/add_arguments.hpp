// From the matrices of a sum to the compiled code's arguments, and back.
#pragma once

#include <riffle/csr_storage.hpp>
#include <riffle/detail/kernels/add.hpp>
#include <riffle/detail/planned_pattern.hpp>

namespace riffle::detail {

template <class Items>
std::span<const typename Items::value_type> const_span(const Items& items) {
  return items;
}

template <class Exec, class Value, class Offset, class Index, class Space>
ScaledCsr<KernelType<Value>, KernelType<Offset>, KernelType<Index>> scaled_csr(
    const Value& factor, const CsrMatrix<Value, Offset, Index, Space>& matrix) {
  return {kernel_value(factor), matrix.template ref<Exec>()};
}

template <class Exec, class Term>
auto pattern_refs(const std::vector<Term>& terms) {
  std::vector<PatternRef<KernelType<typename Term::offset_type>, KernelType<typename Term::index_type>>> refs;
  refs.reserve(terms.size());
  for (const Term& term : terms) refs.push_back(term.template ref<Exec>());
  return refs;
}

inline void check_factors(std::size_t factors, std::size_t terms) {
  if (factors != terms) refuse("sum: there are ", terms, " terms but ", factors, " factors");
}

template <class Storage, class Matrix>
void check_storage_apart(const char* operation, const Storage& storage, const Matrix& input) {
  check_apart(operation, storage.row_offsets, input);
  check_apart(operation, storage.columns, input);
  check_apart(operation, storage.values, input);
}

template <class Value, class Offset, class Index, class Exec, class Terms>
auto add_terms(const Exec& exec, const char* operation, const Terms& terms) {
  ResultSink<Exec, Value, Offset, Index> result(exec);
  add(device_of(exec), operation, const_span(terms), result);
  return result.matrix();
}

template <class Value, class Offset, class Index, class Exec, class Terms>
auto add_terms(const Exec& exec, const char* operation, const Terms& terms,
               const CsrStorage<Value, Offset, Index, MemorySpaceOf<Exec>>& storage) {
  ResultSink<Exec, Value, Offset, Index> result(operation, storage);
  add(device_of(exec), operation, const_span(terms), result);
  return result.matrix();
}

}  // namespace riffle::detail
