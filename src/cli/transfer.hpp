// Between host matrices and the library's.
#pragma once

#include <riffle/csr_matrix.hpp>

#include "io/host_matrix.hpp"

namespace riffle::cli {

template <class Exec, class T>
using ViewOn = Kokkos::View<T*, typename Exec::memory_space>;

/// The array as Ts on the executor. A CPU backend uses the array itself, which must stay alive.
template <class T, class Exec, class Stored>
ViewOn<Exec, const T> upload(const Exec& exec, const io::Buffer<Stored>& host) {
  const auto size = host.size() * sizeof(Stored) / sizeof(T);
  if constexpr (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
    return ViewOn<Exec, const T>(reinterpret_cast<const T*>(host.data()), size);
  } else {
    const auto view = detail::pooled_view<T>(exec, static_cast<Count>(size));
    if (size > 0) detail::device_of(exec).write_bytes(view.data(), host.data(), size * sizeof(T));
    return view;
  }
}

/// The View's bytes as an array of Stored. Waits.
template <class Stored, class Exec, class View>
io::Buffer<Stored> download(const Exec& exec, const View& view) {
  const auto bytes = view.size() * sizeof(typename View::value_type);
  io::Buffer<Stored> host(bytes / sizeof(Stored));
  if (bytes > 0) detail::device_of(exec).read_bytes(host.data(), view.data(), bytes);
  return host;
}

/// Wide offsets, where the library has them, let a result have 2^31 entries or more.
template <class Value>
using OffsetFor = std::conditional_t<detail::has_kernels_for<Value, std::int64_t, std::int32_t>, std::int64_t,
                                     std::int32_t>;

template <class Offset, class Exec>
auto upload_pattern(const Exec& exec, const io::HostMatrix& a) {
  const auto with_offsets = [&](const auto& offsets) {
    return csr_pattern(exec, a.rows, a.cols, offsets, upload<std::int32_t>(exec, a.columns));
  };
  if constexpr (std::is_same_v<Offset, std::int64_t>) {
    return with_offsets(upload<Offset>(exec, a.row_offsets));
  } else {
    // Offsets too large for the type come out wrong here, but csr_pattern refuses their count first.
    const io::Buffer<Offset> narrow(a.row_offsets.begin(), a.row_offsets.end());
    const auto offsets = detail::pooled_view<Offset>(exec, a.rows + 1);
    detail::device_of(exec).write_bytes(offsets.data(), narrow.data(), narrow.size() * sizeof(Offset));
    return with_offsets(offsets);
  }
}

template <class Value, class Exec>
auto upload_matrix(const Exec& exec, const io::HostMatrix& a) {
  return CsrMatrix(upload_pattern<OffsetFor<Value>>(exec, a), upload<Value>(exec, a.values));
}

template <class Exec, class Value, class Offset, class Space>
io::HostMatrix download_matrix(const Exec& exec, const CsrMatrix<Value, Offset, std::int32_t, Space>& a) {
  const auto offsets = download<Offset>(exec, a.row_offsets());
  return {a.rows(),
          a.cols(),
          !std::is_floating_point_v<Value>,
          io::Buffer<std::int64_t>(offsets.begin(), offsets.end()),
          download<std::int32_t>(exec, a.columns()),
          download<double>(exec, a.values())};
}

}  // namespace riffle::cli
