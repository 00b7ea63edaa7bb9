// Kokkos Kernels with its native kernels, as one contender on the host and one on the GPU.
#include <KokkosKernels_config.h>

#include <Kokkos_Core.hpp>

#include "trials.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include "../cuda_pool.hpp"

// Kokkos calls cudaMalloc for each View. The linker sends this library's calls here instead, so that
// Kokkos Kernels allocates from a warm pool like every other contender.
extern "C" cudaError_t __wrap_cudaMalloc(void** data, std::size_t bytes) {
  return cudaMallocAsync(data, bytes, nullptr);
}
extern "C" cudaError_t __wrap_cudaFree(void* data) {
  return data == nullptr ? cudaSuccess : cudaFreeAsync(data, nullptr);
}
#endif

namespace riffle::peers::kk {
namespace {

using compare::Kernel;
using compare::Place;

class KokkosKernelsPeer : public compare::Contender {
 public:
  KokkosKernelsPeer(Place place, std::shared_ptr<Kokkos::ScopeGuard> kokkos)
      : place_(place), kokkos_(std::move(kokkos)) {}

  [[nodiscard]] compare::Identity identity() const override {
    const std::string version = std::to_string(KOKKOSKERNELS_VERSION_MAJOR) + "." +
                                std::to_string(KOKKOSKERNELS_VERSION_MINOR) + "." +
                                std::to_string(KOKKOSKERNELS_VERSION_PATCH);
    if (place_ == Place::device) {
      return {"kokkos-kernels-cuda", version, place_, ""};
    }
    return {"kokkos-kernels-openmp", version, place_, "openmp"};
  }

  [[nodiscard]] std::vector<std::string> methods(const compare::Problem& problem) const override {
    using Methods = std::vector<std::string>;
    if (!problem.has_default_types()) {
      return {};
    }
    switch (problem.kernel) {
      case Kernel::spgemm:
      case Kernel::galerkin:
        return {"SPGEMM_KK"};
      case Kernel::spmv:
        return problem.transposed ? Methods{"native"} : Methods{"native", "merge path"};
      case Kernel::color:
        return place_ == Place::device ? Methods{"VBBIT", "EB"} : Methods{"VBBIT"};
      case Kernel::transpose:
        return problem.planned ? Methods{} : Methods{"native"};
      case Kernel::segmented_merge:
      case Kernel::add:
      case Kernel::spmm:
      case Kernel::color_distance2:
      case Kernel::color_columns:
      case Kernel::aggregate:
      case Kernel::gauss_seidel:
        return {"native"};
      default:
        return {};
    }
  }

  TrialPointer prepare(const compare::Problem& problem, std::string_view method) override {
    const Request request{problem, method, place_};
    switch (problem.kernel) {
      case Kernel::segmented_merge:
        return sort_segments(request);
      case Kernel::transpose:
        return transpose(request);
      case Kernel::add:
        return add(request);
      case Kernel::spmv:
        return spmv(request);
      case Kernel::spmm:
        return spmm(request);
      case Kernel::color:
        return color(request);
      case Kernel::color_distance2:
        return color_distance2(request);
      case Kernel::color_columns:
        return color_columns(request);
      case Kernel::aggregate:
        return aggregate(request);
      case Kernel::gauss_seidel:
        return gauss_seidel(request);
      default:
        return product(request);
    }
  }

  void wait() override {
    if (place_ == Place::device) {
      Kokkos::DefaultExecutionSpace{}.fence();
    }
  }

#ifdef KOKKOS_ENABLE_CUDA
  void release() override { trim_device_pool(); }
#endif

 private:
  Place place_;
  std::shared_ptr<Kokkos::ScopeGuard> kokkos_;
};

}  // namespace
}  // namespace riffle::peers::kk

extern "C" void riffle_add_peers(riffle::compare::Contenders& contenders, int threads) {
  using riffle::compare::Place;
  using riffle::peers::kk::KokkosKernelsPeer;

  // A shared Kokkos is the program's, already running. A static one is this library's own hidden copy.
  std::shared_ptr<Kokkos::ScopeGuard> kokkos;
  if (!Kokkos::is_initialized()) {
    kokkos = std::make_shared<Kokkos::ScopeGuard>(
        Kokkos::InitializationSettings().set_num_threads(threads).set_disable_warnings(true));
  }
#ifdef KOKKOS_ENABLE_CUDA
  riffle::peers::keep_freed_device_memory();
  contenders.push_back(std::make_unique<KokkosKernelsPeer>(Place::device, kokkos));
#endif
  contenders.push_back(std::make_unique<KokkosKernelsPeer>(Place::host, kokkos));
}
