// The set-up of the multigrid example, against the same steps on Kokkos Kernels: aggregation, the smoothed
// prolongator, its transpose, R A P and a multicolor smoother, on every level. Medians, in milliseconds.
//
// usage: multigrid_set_up ELEMENTS_ALONG_AN_EDGE...
#include <KokkosGraph_MIS2.hpp>
#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_Utils.hpp>
#include <KokkosSparse_gauss_seidel.hpp>
#include <KokkosSparse_spgemm.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "../../examples/multigrid.hpp"

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Crs = KokkosSparse::CrsMatrix<double, int, Exec::device_type, void, int>;
using Handle = KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Exec, Exec::memory_space,
                                                                Exec::memory_space>;

Crs product(const Crs& a, const Crs& b) {
  Handle handle;
  Crs c;
  handle.create_spgemm_handle(KokkosSparse::SPGEMM_KK);
  KokkosSparse::spgemm_symbolic(handle, a, false, b, false, c);
  KokkosSparse::spgemm_numeric(handle, a, false, b, false, c);
  return c;
}

Crs tentative_prolongator(const Exec& exec, const Crs& a) {
  int count = 0;
  const int rows = a.numRows();
  const auto labels =
      KokkosGraph::graph_mis2_aggregate<Exec::device_type>(a.graph.row_map, a.graph.entries, count);
  const auto offsets = uninitialised<Exec, int>("offsets", rows + 1);
  const auto ones = uninitialised<Exec>("ones", rows);
  for_each(exec, rows + 1, KOKKOS_LAMBDA(int row) { offsets(row) = row; });
  fill(exec, ones, 1);
  return {"tentative", rows, count, rows, ones, offsets, labels};
}

// Returns the rows of each level.
std::vector<int> set_up_with_kokkos_kernels(const Exec& exec, Crs a) {
  std::vector<int> sizes;
  std::vector<std::unique_ptr<Handle>> smoothers;
  std::vector<Crs> kept;
  while (true) {
    const int rows = a.numRows();
    sizes.push_back(rows);
    Handle& smoother = *smoothers.emplace_back(std::make_unique<Handle>());
    smoother.create_gs_handle();
    KokkosSparse::gauss_seidel_symbolic(&smoother, rows, rows, a.graph.row_map, a.graph.entries, true);
    KokkosSparse::gauss_seidel_numeric(&smoother, rows, rows, a.graph.row_map, a.graph.entries, a.values,
                                       true);
    if (rows <= coarsest_size) return sizes;

    const auto jacobi = uninitialised<Exec>("jacobi", a.nnz());
    fill_jacobi(exec,
                riffle::csr_matrix(exec, rows, rows, a.graph.row_map, a.graph.entries, a.values,
                                   {.validation = riffle::Validation::skip}),
                jacobi);
    const Crs p = product(Crs("jacobi", rows, jacobi, a.graph), tentative_prolongator(exec, a));
    const Crs r = KokkosSparse::Impl::transpose_matrix(p);
    kept.insert(kept.end(), {a, p, r});
    a = product(r, product(a, p));
  }
}

template <class Work>
double median_milliseconds(const Work& work) {
  std::vector<double> times;
  for (int round = 0; round < 6; ++round) {
    Kokkos::fence();
    const Kokkos::Timer timer;
    work();
    Kokkos::fence();
    if (round > 0) times.push_back(1e3 * timer.seconds());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void compare(const Exec& exec, Mesh mesh) {
  const auto assembly = plan_assembly(exec, mesh);
  const auto triplets = uninitialised<Exec>("triplets", mesh.triplets());
  const Refillable<Exec> system(assembly.pattern());
  integrate(exec, mesh, step_length, 0, triplets);
  assembly.run(exec, triplets, system.values);
  const auto& a = system.matrix;
  const auto columns = uninitialised<Exec, int>("columns", a.nnz());
  Kokkos::deep_copy(columns, a.columns());
  const Crs crs("a", a.rows(), a.cols(), a.nnz(), system.values, a.row_offsets(), columns);

  std::vector<int> sizes;
  const double theirs = median_milliseconds([&] { sizes = set_up_with_kokkos_kernels(exec, crs); });
  const double ours = median_milliseconds([&] { const Level<Exec> level(exec, a); });
  Level<Exec> hierarchy(exec, a);
  const double update = median_milliseconds([&] { hierarchy.update(exec, a); });
  std::printf("%d^3 on %s: Kokkos Kernels %.2f, Riffle %.2f, new values %.2f; levels", mesh.n, Exec::name(),
              theirs, ours, update);
  for (const int size : sizes) std::printf(" %d", size);
  std::printf(" and");
  for (const Level<Exec>* level = &hierarchy; level != nullptr;
       level = level->below ? &level->below->level : nullptr)
    std::printf(" %zu", level->residual.size());
  std::printf("\n");
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  for (int argument = 1; argument < argc; ++argument) compare(Exec(), {std::atoi(argv[argument])});
  return EXIT_SUCCESS;
}
