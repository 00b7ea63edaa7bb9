#include "cli/backend.hpp"

#include <sched.h>

#include <Kokkos_Core.hpp>
#include <array>
#include <optional>
#include <riffle/config.hpp>
#include <stdexcept>

#include "io/parallel.hpp"

#if defined(KOKKOS_ENABLE_OPENMP)
#include <omp.h>
#endif
#if RIFFLE_HAS_TBB
#include <oneapi/tbb/global_control.h>
#endif

namespace riffle::cli {

std::vector<Backend> available_backends() {
  return {
#if defined(KOKKOS_ENABLE_CUDA)
      Backend::cuda,
#endif
#if defined(KOKKOS_ENABLE_OPENMP)
      Backend::openmp,
#else
      Backend::host,
#endif
#if RIFFLE_HAS_TBB
      Backend::tbb,
#endif
  };
}

std::string name_of(Backend backend) {
  constexpr std::array names = {"cuda", "openmp", "host", "tbb"};
  return names.at(static_cast<std::size_t>(backend));
}

Backend backend_named(std::string_view name) {
  std::string available;
  for (const Backend backend : available_backends()) {
    if (name == name_of(backend)) return backend;
    available += (available.empty() ? "" : ", ") + name_of(backend);
  }
  std::string message = "this build has no backend '" + std::string(name) + "', only " + available;
  if (name == "cuda" || name == "openmp") message += "; set Kokkos_ROOT to a Kokkos that has it and rebuild";
  if (name == "tbb") message += "; install oneTBB and rebuild";
  throw std::invalid_argument(message);
}

void unpin_main_thread() {
#if defined(KOKKOS_ENABLE_OPENMP)
  cpu_set_t all_places;
  CPU_ZERO(&all_places);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> processors(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, processors.data());
    for (const int processor : processors) CPU_SET(processor, &all_places);
  }
  if (CPU_COUNT(&all_places) > 0) sched_setaffinity(0, sizeof all_places, &all_places);
#endif
}

namespace {

int default_threads() {
#if defined(KOKKOS_ENABLE_OPENMP)
  return omp_get_max_threads();
#else
  return io::available_threads();
#endif
}

}  // namespace

struct Runtime::State {
  std::optional<Kokkos::ScopeGuard> kokkos;
#if RIFFLE_HAS_TBB
  std::optional<tbb::global_control> tbb_threads;
#endif
};

Runtime::Runtime(int threads)
    : state_(std::make_unique<State>()), threads_(threads > 0 ? threads : default_threads()) {
  unpin_main_thread();
  // Kokkos would advise on OMP_PROC_BIND at every run.
  state_->kokkos.emplace(
      Kokkos::InitializationSettings().set_num_threads(threads_).set_disable_warnings(true));
#if RIFFLE_HAS_TBB
  // Without this, oneTBB gives an arena no more threads than there are cores.
  state_->tbb_threads.emplace(tbb::global_control::max_allowed_parallelism, threads_);
#endif
}

Runtime::~Runtime() = default;

}  // namespace riffle::cli
