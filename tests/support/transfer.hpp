// Moves test data between the reference's vectors and a backend's memory.
#pragma once

#include <riffle/csr_storage.hpp>

#include "reference/csr.hpp"

namespace riffle::test {

template <class Exec, class T>
Kokkos::View<T*, typename Exec::memory_space> upload(const Exec& exec, const std::vector<T>& items) {
  const Kokkos::View<T*, typename Exec::memory_space> view(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, "test"), items.size());
  if (!items.empty())
    detail::device_of(exec).write_bytes(view.data(), items.data(), items.size() * sizeof(T));
  return view;
}

template <class Exec, detail::ArrayView View>
auto download(const Exec& exec, const View& view) {
  std::vector<detail::ElementOf<View>> items(view.extent(0));
  if (!items.empty())
    detail::device_of(exec).read_bytes(items.data(), view.data(), items.size() * sizeof(items[0]));
  return items;
}

template <class To, class From>
std::vector<To> shifted(const std::vector<From>& indices, int by) {
  std::vector<To> result(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) result[i] = static_cast<To>(indices[i] + by);
  return result;
}

template <class Offset = std::int32_t, class Index = std::int32_t, class Exec, class Value>
auto upload(const Exec& exec, const reference::Csr<Value>& a, IndexBase base = IndexBase::zero) {
  return csr_matrix(exec, a.rows, a.cols, upload(exec, shifted<Offset>(a.offsets, static_cast<int>(base))),
                    upload(exec, shifted<Index>(a.columns, static_cast<int>(base))), upload(exec, a.values),
                    {.base = base});
}

/// Counts from zero, whatever the matrix's base.
template <class Exec, class Value, class Offset, class Index, class Space>
reference::Csr<Value> download(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a) {
  const int base = static_cast<int>(a.base());
  return {a.rows(), a.cols(), shifted<std::int64_t>(download(exec, a.row_offsets()), -base),
          shifted<std::int64_t>(download(exec, a.columns()), -base), download(exec, a.values())};
}

}  // namespace riffle::test
