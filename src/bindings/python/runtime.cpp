#include "runtime.hpp"

#include <unistd.h>

#include <cstdlib>
#include <mutex>

#include "../c/context.hpp"

namespace riffle::python {
namespace {

/// Only CUDA's backend must be finalised, or it complains at exit. A forked child must not try, since it has
/// neither its parent's threads nor its device.
void start_kokkos() {
  Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true));
#if defined(KOKKOS_ENABLE_CUDA)
  static const pid_t owner = getpid();
  detail::c::make_pools();
  std::atexit([] {
    if (getpid() == owner && !Kokkos::is_finalized()) Kokkos::finalize();
  });
#endif
}

}  // namespace

std::vector<riffle_backend> compiled_backends() {
  std::vector<riffle_backend> backends{RIFFLE_HOST};
#if RIFFLE_HAS_TBB && !defined(KOKKOS_ENABLE_ATOMICS_BYPASS)
  backends.push_back(RIFFLE_TBB);
#endif
#if defined(KOKKOS_ENABLE_CUDA)
  backends.push_back(RIFFLE_CUDA);
#endif
  return backends;
}

std::vector<std::array<riffle_type, 3>> compiled_types() {
  using detail::Complex;
  using namespace detail::c;
#define RIFFLE_LIST(Value, Offset, Index) {type_code<Public<Value>>, type_code<Offset>, type_code<Index>},
  return {RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_LIST)};
#undef RIFFLE_LIST
}

riffle_status create_context(riffle_backend backend, [[maybe_unused]] int threads, void* stream,
                             riffle_context** context) {
  riffle_status status = RIFFLE_SUCCESS;
  const riffle_status thrown = detail::c::guarded([&] {
    static std::once_flag started;
    std::call_once(started, [] {
      if (!Kokkos::is_initialized() && !Kokkos::is_finalized()) start_kokkos();
    });
    status = riffle_context_create(backend, stream, context);
#if defined(KOKKOS_ENABLE_OPENMP)
    if (status == RIFFLE_SUCCESS && backend == RIFFLE_HOST && threads > 0)
      (*context)->host.space = Kokkos::OpenMP(threads);
#endif
  });
  return thrown == RIFFLE_SUCCESS ? status : thrown;
}

}  // namespace riffle::python
