// Sorts by the last decimal digit, with kernels compiled here from the installed headers.
#include <array>
#include <riffle/custom_merge.hpp>

struct ByLastDigit {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

int main() {
  const Kokkos::ScopeGuard kokkos;
  using Array = Kokkos::View<int*, Kokkos::HostSpace>;
  std::array segments{0, 4};
  std::array keys{19, 42, 7, 30};
  std::array<int, 4> sorted{};
  riffle::segmented_sort_by(Kokkos::DefaultHostExecutionSpace(), Array(segments.data(), 2),
                            Array(keys.data(), 4), Array(sorted.data(), 4), ByLastDigit{});
  return sorted == std::array{30, 42, 7, 19} ? 0 : 1;
}
