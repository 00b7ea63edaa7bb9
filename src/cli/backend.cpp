#include "cli/backend.hpp"

#include <sched.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <limits>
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

std::string name_of(Backend backend) { return backend_names.at(static_cast<std::size_t>(backend)); }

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

std::string gpu_name() {
#if defined(KOKKOS_ENABLE_CUDA)
  return Kokkos::Cuda().cuda_device_prop().name;
#else
  return "";
#endif
}

namespace {

/// Lets the calling thread run on the first `places` of OpenMP's places, if it has any.
void run_on_places([[maybe_unused]] int places) {
#if defined(KOKKOS_ENABLE_OPENMP)
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  for (int place = 0; place < std::min(places, omp_get_num_places()); ++place) {
    std::vector<int> processors(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, processors.data());
    for (const int processor : processors) CPU_SET(processor, &allowed);
  }
  if (CPU_COUNT(&allowed) > 0) sched_setaffinity(0, sizeof allowed, &allowed);
#endif
}

int default_threads() {
#if defined(KOKKOS_ENABLE_OPENMP)
  return omp_get_max_threads();
#else
  return io::available_threads();
#endif
}

}  // namespace

void unpin_main_thread() { run_on_places(std::numeric_limits<int>::max()); }
void pin_main_thread() { run_on_places(1); }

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
