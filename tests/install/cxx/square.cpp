// Squares [1 2; 0 3] with the compiled kernels.
#include <algorithm>
#include <array>
#include <riffle/riffle.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::DefaultHostExecutionSpace exec;
  const int offsets[] = {0, 2, 3};
  const int columns[] = {0, 1, 1};
  const double values[] = {1, 2, 3};
  const auto a = riffle::csr_matrix(exec, 2, 2, 3, offsets, columns, values);
  const auto square = riffle::spgemm(exec, a, a);
  const std::array<double, 3> expected{1, 8, 9};
  return square.nnz() == 3 && std::equal(expected.begin(), expected.end(), square.values().data()) ? 0 : 1;
}
