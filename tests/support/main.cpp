#include <catch2/catch_session.hpp>
#include <thread>

#include "support/backends.hpp"
#include "support/tbb_arena.hpp"

namespace riffle::test {
namespace {

constexpr int most_threads = 7;
bool gpu_run = false;

template <class Exec>
void run_on(const Exec& exec, const std::function<void(const Cpu&)>& body) {
  INFO("backend: " << Exec::name() << " on " << exec.concurrency() << " threads");
  body(Cpu{detail::device_of(exec)});
}

void run_on_own_threads(const void* /*executor*/, const char* /*label*/, int workers,
                        detail::HostDevice::Job job, void* context) {
  std::vector<std::jthread> threads;
  for (int worker = 1; worker < workers; ++worker) threads.emplace_back(job, context, worker);
  job(context, 0);
}

}  // namespace

Cpu own_threads(int count) { return {{nullptr, &run_on_own_threads, count}}; }

bool on_gpu() { return gpu_run; }

void for_each_cpu(Size size, const std::function<void(const Cpu&)>& body) {
#if defined(__SANITIZE_THREAD__)
  // The sanitizer cannot see the barriers inside the OpenMP and oneTBB runtimes.
  return body(own_threads(3));
#endif
  for (const int threads : {1, 2, most_threads}) {
#if defined(KOKKOS_ENABLE_OPENMP)
    if (size == Size::small || threads == most_threads) run_on(Kokkos::OpenMP(threads), body);
#else
    if (threads == most_threads) run_on(Kokkos::DefaultHostExecutionSpace(), body);
#endif
#if RIFFLE_HAS_TBB
    if (size == Size::small || threads == 2) in_tbb_arena(threads, [&] { run_on(Tbb{}, body); });
#endif
  }
#if defined(KOKKOS_ENABLE_SERIAL)
  if (size == Size::small) run_on(Kokkos::Serial(), body);
#endif
}

}  // namespace riffle::test

int main(int argc, char** argv) {
  Catch::Session session;
#if defined(KOKKOS_ENABLE_CUDA)
  session.cli(session.cli() | Catch::Clara::Opt(riffle::test::gpu_run)["--gpu"]("run on the GPU alone"));
#endif
  if (const int status = session.applyCommandLine(argc, argv); status != 0) return status;
  // Listing needs no Kokkos, which lets a CUDA build finish on a node with no GPU.
  if (session.configData().listTests) return session.run();
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings()
                                      .set_num_threads(riffle::test::most_threads)
                                      .set_disable_warnings(true));
  return session.run();
}
