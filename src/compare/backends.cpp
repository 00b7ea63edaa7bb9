#include "compare/backends.hpp"

#include <iostream>
#include <riffle/memory.hpp>

#include "cli/with_backend.hpp"
#include "compare/backends/dense_products.hpp"
#include "compare/backends/device_memory.hpp"
#include "compare/backends/graphs.hpp"
#include "compare/backends/products.hpp"
#include "compare/backends/rearrangements.hpp"

namespace riffle::compare {
namespace {

template <class Exec>
class Backend : public Contender {
 public:
  Backend(std::string name, const Exec& exec) : name_(std::move(name)), operands_(exec) {}

  [[nodiscard]] Identity identity() const override {
    constexpr bool on_host =
        Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename Exec::memory_space>::accessible;
    return {name_, RIFFLE_VERSION, on_host ? Place::host : Place::device, name_};
  }

  [[nodiscard]] std::vector<std::string> methods(const Problem& problem) const override {
    if (factory_for(problem) == nullptr) return {};
    return {""};
  }

  TrialPointer prepare(const Problem& problem, std::string_view /*method*/) override {
    return factory_for(problem)(operands_, problem);
  }

  void wait() override { operands_.exec().fence(); }

  void release() override {
    // A peer may need nearly all of the memory.
    const std::size_t most_idle_bytes = std::size_t{identity().place == Place::host ? 1U : 8U} << 30;
    operands_.forget();
    if (static_cast<std::size_t>(memory_usage(operands_.exec()).idle) > most_idle_bytes)
      release_memory(operands_.exec());
  }

 private:
  using Factory = TrialPointer (*)(Operands<Exec>&, const Problem&);

  /// Null if the library was built without the problem's types.
  static Factory factory_for(const Problem& problem) {
    if (problem.a.indices.element == Element::int64) return product_factory<double, std::int64_t>();
    if (problem.a.values.element == Element::real32) return product_factory<float, int>();
    if (problem.a.values.element == Element::complex128) return factory_on<Kokkos::complex<double>>(problem);
    switch (problem.kernel) {
      case Kernel::validate:
        return &validate_trial<Exec>;
      case Kernel::segmented_merge:
        return &merge_trial<Exec>;
      case Kernel::assemble:
        return &assemble_trial<Exec>;
      case Kernel::color:
      case Kernel::color_distance2:
      case Kernel::color_columns:
        return &color_trial<Exec>;
      case Kernel::aggregate:
        return &aggregate_trial<Exec>;
      case Kernel::gauss_seidel:
        return &gauss_seidel_trial<Exec>;
      case Kernel::sddmm:
        return &sddmm_trial<Exec>;
      case Kernel::row_dots:
        return &row_dots_trial<Exec>;
      case Kernel::top_row_dots:
        return &top_row_dots_trial<Exec>;
      case Kernel::blocked_spmv:
      case Kernel::densified:
        return problem.columns == 1 ? &spmv_trial<Exec, double> : &spmm_trial<Exec, double>;
      case Kernel::masked_spgemm:
        return &masked_trial<Exec>;
      case Kernel::galerkin:
        return &galerkin_trial<Exec>;
      default:
        return factory_on<double>(problem);
    }
  }

  /// For the operations that take a matrix's own values.
  template <class Value>
  static Factory factory_on([[maybe_unused]] const Problem& problem) {
    if constexpr (detail::has_kernels_for<Value, int, int>) {
      if (problem.kernel == Kernel::spgemm) return product_factory<Value, int>();
      if (problem.kernel == Kernel::transpose) return &transpose_trial<Exec, Value>;
      if (problem.kernel == Kernel::add) return &add_trial<Exec, Value>;
      if (problem.kernel == Kernel::spmm) return &spmm_trial<Exec, Value>;
      if (problem.kernel == Kernel::spmv) return &spmv_trial<Exec, Value>;
    }
    return nullptr;
  }

  template <class Value, class Index>
  static Factory product_factory() {
    if constexpr (detail::has_kernels_for<Value, Index, Index>) return &spgemm_trial<Exec, Value, Index>;
    return nullptr;
  }

  std::string name_;
  Operands<Exec> operands_;
};

template <class Exec>
std::unique_ptr<Contender> contender_on(const std::string& name, const Exec& exec) {
  return std::make_unique<Backend<Exec>>(name, exec);
}

void with_threads(const std::string& name, int threads, const std::function<void(Contender&)>& use) {
  const cli::Backend backend = cli::backend_named(name);
  if (backend == cli::Backend::host)
    return;  // Kokkos's other host spaces keep the threads they started with.
  cli::with_backend(backend, threads, [&](const auto& exec) { use(*contender_on(name, exec)); });
}

}  // namespace

int run_on_backends(const Options& options, const PeerLoader& load_peers, Steward& steward) {
  const cli::Runtime runtime(options.threads);
  const int threads = runtime.threads();
  Field field{{}, load_peers(threads), make_host_memory(threads), nullptr, [](bool pinned) {
                pinned ? cli::pin_main_thread() : cli::unpin_main_thread();
              }};
  field.with_threads = with_threads;
  field.machine = {RIFFLE_VERSION, cpu_name(), threads, cli::gpu_name()};
  for (const cli::Backend backend : cli::available_backends()) {
    cli::with_backend(backend, threads, [&](const auto& exec) {
      field.backends.push_back(contender_on(cli::name_of(backend), exec));
    });
    if (field.backends.back()->identity().place == Place::device)
      field.device = std::make_unique<DeviceMemory>();
  }
  if (!field.device) {
    std::erase_if(field.peers, [](const auto& peer) { return peer->identity().place == Place::device; });
  }
  // The last backend is oneTBB's, if there is one, and so the whole session shares one arena.
  return cli::with_backend(cli::available_backends().back(), threads, [&](const auto& /*exec*/) {
    return run_session(options, std::move(field), steward, std::cout, std::cerr);
  });
}

int run(const Options& options) {
  Steward plain;
  return run_on_backends(options, [](int /*threads*/) { return Contenders(); }, plain);
}

}  // namespace riffle::compare
