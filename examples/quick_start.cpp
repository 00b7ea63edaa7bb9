// Assembles a 1D Laplacian, squares it, and applies the square to a vector, on Kokkos's default space.
#include <cstdio>
#include <riffle/riffle.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const int size = 1000;

  // Row i is (-1, 2, -1). A negative index marks an entry beyond the boundary.
  const Kokkos::View<int*> rows("rows", 3 * size);
  const Kokkos::View<int*> columns("columns", 3 * size);
  const Kokkos::View<double*> values("values", 3 * size);
  Kokkos::parallel_for(
      "laplacian", Kokkos::RangePolicy(exec, 0, 3 * size), KOKKOS_LAMBDA(int entry) {
        const int column = entry / 3 + entry % 3 - 1;
        rows(entry) = entry / 3;
        columns(entry) = column < size ? column : -1;
        values(entry) = entry % 3 == 1 ? 2 : -1;
      });
  const auto a =
      riffle::assemble(exec, size, size, rows, columns, values, {.negative = riffle::NegativeIndices::skip});

  const auto square = riffle::spgemm(exec, a, a);
  const Kokkos::View<double*> x("x", size);
  const Kokkos::View<double*> y("y", size);
  Kokkos::deep_copy(exec, x, 1.0);
  riffle::spmv(exec, square, x, y);
  std::printf("%lld entries, y . y = %g\n", static_cast<long long>(square.nnz()), riffle::dot(exec, y, y));
}
