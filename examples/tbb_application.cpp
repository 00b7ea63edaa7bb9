// A oneTBB application whose tasks call Riffle side by side, inside an arena of two threads.
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cstdio>
#include <riffle/spgemm.hpp>
#include <riffle/tbb.hpp>
#include <vector>

// The number of pairs of vertices that a walk of exactly two steps joins, on a ring.
riffle::Count pairs_two_steps_apart(int size) {
  std::vector<int> offsets{0};
  std::vector<int> neighbours;
  for (int vertex = 0; vertex < size; ++vertex) {
    neighbours.insert(neighbours.end(), {(vertex + 1) % size, (vertex + size - 1) % size});
    offsets.push_back(2 * (vertex + 1));
  }
  const std::vector<double> ones(neighbours.size(), 1);

  const riffle::Tbb exec;  // Means the arena of the calling thread.
  const auto ring =
      riffle::csr_matrix(exec, size, size, 2 * size, offsets.data(), neighbours.data(), ones.data());
  return riffle::spgemm(exec, ring, ring).nnz();
}

int main() {
  // Riffle's memory is Views, so Kokkos must be initialised. It needs no threads of its own.
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_num_threads(1));
  std::vector<riffle::Count> pairs(4);
  tbb::task_arena(2).execute([&] {
    tbb::parallel_for(0, 4, [&](int task) { pairs[task] = pairs_two_steps_apart(10000 * (task + 1)); });
  });
  for (const riffle::Count count : pairs) std::printf("%lld ", static_cast<long long>(count));
  std::printf("pairs\n");
}
