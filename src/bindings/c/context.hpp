// A context's executor, chosen at run time.
#pragma once

#include <optional>

#include "arrays.hpp"

namespace riffle::detail::c {

/// Both CPU backends as one type, which halves the code to compile.
struct HostExecutor {
  riffle_backend backend;
  Kokkos::DefaultHostExecutionSpace space;

  [[nodiscard]] HostDevice device() const;
};

}  // namespace riffle::detail::c

template <>
struct riffle::detail::ExecutorTraits<riffle::detail::c::HostExecutor> {
  using MemorySpace = Kokkos::HostSpace;
  static HostDevice device(const c::HostExecutor& exec) { return exec.device(); }
};

struct riffle_context {
  riffle::detail::c::HostExecutor host;
#if defined(KOKKOS_ENABLE_CUDA)
  std::optional<Kokkos::Cuda> cuda{};
#endif
};

namespace riffle::detail::c {

/// Finalising Kokkos empties the pools. Call this before arranging that for the exit, so that they outlast
/// it.
void make_pools();

/// Calls work(Call<Exec>) for the context's executor.
template <class Work>
riffle_status on_backend(const char* operation, const riffle_context* given, const Work& work) noexcept {
  return guarded([&] {
    const riffle_context& context = required(operation, "context", given);
    if (Kokkos::is_finalized()) throw std::logic_error(message(operation, ": Kokkos has been finalised"));
#if defined(KOKKOS_ENABLE_CUDA)
    if (context.cuda) return work(Call<Kokkos::Cuda>{operation, *context.cuda});
#endif
    work(Call<HostExecutor>{operation, context.host});
  });
}

/// Kokkos aborts if a View or an instance is freed after it was finalised, so such a handle is left alone.
template <class Handle>
void destroy(Handle* handle) noexcept {
  if (!Kokkos::is_finalized()) delete handle;
}

}  // namespace riffle::detail::c
