// Every operation from many threads at once, and from inside the caller's parallel regions.
#include <deque>
#include <riffle/memory.hpp>
#include <thread>

#include "faults/stage.hpp"
#include "support/tbb_arena.hpp"

namespace riffle::test {
namespace {

constexpr int callers = 4;
constexpr Count size = 3000;

template <class Exec>
auto as_tested(const Exec& exec) {
  if constexpr (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
    return Cpu{detail::device_of(exec)};
  } else {
    return exec;
  }
}

/// Has `callers` threads each make every call, starting from different ones.
class Crowd {
 public:
  Crowd() {
    for (std::size_t call = 0; call < all_calls<Cpu>().size(); ++call)
      expected_.push_back(outputs_of(own_threads(1), call, call, size));
  }

  template <class Exec>
  void call_all(const Exec& exec, int caller) {
    for (std::size_t step = 0; step < expected_.size(); ++step) {
      const std::size_t call = (step + 7 * static_cast<std::size_t>(caller)) % expected_.size();
      if (difference(outputs_of(as_tested(exec), call, call, size), expected_[call]).empty()) ++right_;
#if !defined(__SANITIZE_THREAD__)  // It cannot see the reference count that picks the thread to free a View.
      if (step % 8 == 0) release_memory(exec);
#endif
    }
  }

  template <class Body>
  static void on_threads(const Body& body) {
    std::vector<std::jthread> threads;
    for (int caller = 0; caller < callers; ++caller) threads.emplace_back(body, caller);
  }

  [[nodiscard]] bool all_right() const { return right_ == callers * expected_.size(); }

 private:
  std::vector<Snapshot> expected_;
  std::atomic<std::size_t> right_ = 0;
};

}  // namespace

TEST_CASE("faults: threads call at once, each with workers of its own", "[faults]") {
  Crowd crowd;
  Crowd::on_threads([&](int caller) { crowd.call_all(own_threads(3), caller); });
  CHECK(crowd.all_right());
}

TEST_CASE("faults: threads call at once on one Kokkos instance", "[faults][runtimes]") {
  Crowd crowd;
  const Kokkos::DefaultHostExecutionSpace exec;
  Crowd::on_threads([&](int caller) { crowd.call_all(exec, caller); });
  CHECK(crowd.all_right());
}

#if RIFFLE_HAS_TBB
TEST_CASE("faults: threads call at once, each in an arena of its own", "[faults][runtimes]") {
  Crowd crowd;
  Crowd::on_threads([&](int caller) { in_tbb_arena(2, [&] { crowd.call_all(Tbb{}, caller); }); });
  CHECK(crowd.all_right());
}
#endif

#if defined(KOKKOS_ENABLE_CUDA)
TEST_CASE("faults: threads call at once, each on a stream of its own", "[faults][runtimes]") {
  if (!on_gpu()) SKIP("needs --gpu");
  Crowd crowd;
  const auto streams = Kokkos::Experimental::partition_space(Kokkos::Cuda(), std::vector(callers, 1));
  Crowd::on_threads([&](int caller) { crowd.call_all(streams[caller], caller); });
  CHECK(crowd.all_right());
}
#endif

#if defined(KOKKOS_ENABLE_OPENMP)
TEST_CASE("faults: the threads of an OpenMP region call at once", "[faults][runtimes]") {
  Crowd crowd;
  const Kokkos::OpenMP exec;
#pragma omp parallel for num_threads(callers)
  for (int caller = 0; caller < callers; ++caller) crowd.call_all(exec, caller);
  CHECK(crowd.all_right());
}

TEST_CASE("faults: the iterations of a Kokkos kernel call at once", "[faults][runtimes]") {
  const Kokkos::OpenMP exec;
  const auto& calls = all_calls<Cpu>();
  // A kernel cannot free a View, so the operands are made outside it.
  std::deque<Stage<Cpu>> stages;
  std::vector<Stage<Cpu>::Action> actions;
  for (std::size_t call = 0; call < calls.size(); ++call)
    actions.push_back(calls[call].prepare(stages.emplace_back(Cpu{detail::device_of(exec)}, call, size)));
  release_memory(exec);
  Kokkos::parallel_for(Kokkos::RangePolicy(exec, 0, calls.size()), [&](std::size_t call) {
    stages[call].move_to(Cpu{detail::device_of(exec)});
    actions[call]();
    release_memory(exec);
  });
  for (std::size_t call = 0; call < calls.size(); ++call) {
    INFO(calls[call].name);
    CHECK(difference(stages[call].outputs(), outputs_of(Cpu{detail::device_of(exec)}, call, call, size)) ==
          "");
  }
}
#endif

}  // namespace riffle::test
