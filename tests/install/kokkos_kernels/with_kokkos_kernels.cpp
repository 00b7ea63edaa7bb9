// Riffle squares a CrsMatrix, and Kokkos Kernels multiplies by the result.
#include <KokkosSparse_spmv.hpp>
#include <cstdio>
#include <riffle/kokkos_kernels.hpp>
#include <riffle/spgemm.hpp>
#include <vector>

#define CHECK(condition) \
  if (!(condition)) return std::printf("line %d failed\n", __LINE__), 1

using Exec = Kokkos::DefaultExecutionSpace;
using Crs = KokkosSparse::CrsMatrix<double, int, Exec::device_type, void, int>;

template <class T>
Kokkos::View<T*, Exec::device_type> upload(std::vector<T> items) {
  const Kokkos::View<T*, Exec::device_type> view("items", items.size());
  Kokkos::deep_copy(view, Kokkos::View<T*, Kokkos::HostSpace>(items.data(), items.size()));
  return view;
}

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Exec exec;
  // [1 2; 0 3], with its first row unsorted.
  const Crs a("a", 2, 2, 3, upload<double>({2, 1, 3}), upload<int>({0, 2, 3}), upload<int>({1, 0, 1}));
  const auto wrapped = riffle::from_kokkos_kernels(exec, a);
  CHECK(wrapped.values().data() == a.values.data() && wrapped.columns().data() == a.graph.entries.data());

  // The CrsMatrix alone keeps the result's memory, so the second product cannot take it.
  const auto square = riffle::to_kokkos_kernels(exec, riffle::spgemm(exec, wrapped, wrapped));
  CHECK(riffle::spgemm(exec, -1, wrapped, wrapped).values().data() != square.values.data());
  CHECK(riffle::from_kokkos_kernels(exec, square).values().data() == square.values.data());

  const auto y = upload<double>({0, 0});
  KokkosSparse::spmv(exec, "N", 1.0, square, upload<double>({1, 10}), 0.0, y);
  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
  CHECK(result(0) == 81 && result(1) == 90);

  CHECK(riffle::from_kokkos_kernels(exec, Crs()).rows() == 0);
  return 0;
}
