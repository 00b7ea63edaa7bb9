// Heat flow in a cube whose conductivity changes at each time step. Trilinear finite elements give a linear
// system, which conjugate gradients solve with a smoothed-aggregation multigrid preconditioner. Patterns are
// analysed once; each later step only passes new values through the plans.
//
// The program runs on every backend, and checks that their residual histories have the same bits.
//
// usage: multigrid [ELEMENTS ALONG AN EDGE]
#include "multigrid.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>

template <class Exec, class Work>
double milliseconds(const Exec& exec, const Work& work) {
  exec.fence();
  const auto start = std::chrono::steady_clock::now();
  work();
  exec.fence();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// Implicit Euler steps, (M + dt K) u' = M u, from a temperature of 1. Returns all the residuals.
template <class Exec>
std::vector<double> simulate(const Exec& exec, Mesh mesh) {
  const auto assembly = plan_assembly(exec, mesh);
  const auto triplets = uninitialised<Exec>("triplets", mesh.triplets());
  const Refillable<Exec> mass(assembly.pattern());
  const Refillable<Exec> system(assembly.pattern());
  integrate(exec, mesh, 0, 0, triplets);
  assembly.run(exec, triplets, mass.values);

  const auto u = uninitialised<Exec>("temperature", mesh.unknowns());
  const auto b = uninitialised<Exec>("b", mesh.unknowns());
  fill(exec, u, 1);

  std::unique_ptr<Level<Exec>> multigrid;
  std::vector<double> residuals;
  for (int step = 0; step < time_steps; ++step) {
    integrate(exec, mesh, step_length, step, triplets);
    assembly.run(exec, triplets, system.values);
    const double set_up = milliseconds(exec, [&] {
      if (multigrid) return multigrid->update(exec, system.matrix);
      multigrid = std::make_unique<Level<Exec>>(exec, system.matrix);
    });

    riffle::spmv(exec, mass.matrix, u, b);
    std::vector<double> history;
    const double solve = milliseconds(exec, [&] { history = conjugate_gradients(exec, *multigrid, b, u); });
    residuals.insert(residuals.end(), history.begin(), history.end());

    // The assembled matrix, not a plan's copy of it, has the last word.
    const double b_norm = riffle::norm2(exec, b);
    riffle::spmv(exec, system.matrix, u, b, {.alpha = -1, .beta = 1});
    const double residual = riffle::norm2(exec, b) / b_norm;
    std::printf("%-6s step %d: set-up %7.2f ms, solve %7.2f ms, %2zu iterations, residual %.3e\n",
                Exec::name(), step, set_up, solve, history.size(), residual);
    if (!(residual < 10 * tolerance)) throw std::runtime_error("the solution is wrong");
  }
  return residuals;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Mesh mesh{argc > 1 ? std::atoi(argv[1]) : 32};
  if (mesh.n < 3 || mesh.n > 320) {
    std::fprintf(stderr, "usage: multigrid [ELEMENTS ALONG AN EDGE, from 3 to 320]\n");
    return EXIT_FAILURE;
  }

  // The residuals are positive numbers, so equal ones have equal bits.
  const auto expected = simulate(Kokkos::DefaultHostExecutionSpace(), mesh);
  bool same = true;
#if RIFFLE_HAS_TBB
  same &= simulate(riffle::Tbb(), mesh) == expected;
#endif
#if defined(KOKKOS_ENABLE_CUDA)
  same &= simulate(Kokkos::Cuda(), mesh) == expected;
#endif
  std::printf("The %zu residuals %s\n", expected.size(),
              same ? "have the same bits on every backend" : "DIFFER");
  return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
