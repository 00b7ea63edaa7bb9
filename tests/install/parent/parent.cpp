// Validates a pattern, which is the least that needs the compiled library.
#include <riffle/csr_pattern.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::DefaultHostExecutionSpace exec;
  const int offsets[] = {0, 2};
  const int sorted[] = {0, 1};
  const int unsorted[] = {1, 0};
  const bool right = riffle::csr_pattern(exec, 1, 2, 2, offsets, sorted).is_canonical() &&
                     !riffle::csr_pattern(exec, 1, 2, 2, offsets, unsorted).is_canonical();
  return right ? 0 : 1;
}
