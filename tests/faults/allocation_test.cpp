// Fails each allocation of each call in turn.
#include <riffle/memory.hpp>

#include "faults/stage.hpp"

namespace riffle::test {
namespace {

/// Returns whether the call threw for want of memory.
bool starves(const std::function<void()>& action, Shortage shortage, Count granted) {
  try {
    const FailingHeap heap(shortage, granted);
    action();
  } catch (const std::bad_alloc&) {
    return true;
  }
  return false;
}

/// Returns how many of the tries threw.
template <class Exec>
Count fail_in_turn(const Exec& exec, std::size_t call, std::uint64_t seed, Count size, Shortage shortage) {
  INFO(all_calls<Exec>()[call].name << ", seed " << seed << ", size " << size);
  const Snapshot expected = outputs_of(exec, call, seed, size);
  Stage<Exec> stage(exec, seed, size);
  const auto action = all_calls<Exec>()[call].prepare(stage);
  const Snapshot inputs = stage.inputs();
  const Snapshot untouched = stage.outputs();
  Count granted = 0;
  Count failures = 0;
  for (;; ++granted) {
    release_memory(exec);
    const Count live = FailingHeap::live_allocations();
    if (!starves(action, shortage, granted)) {
      if (!FailingHeap::has_failed()) break;
      // The pool tried again and got its block.
      CHECK(difference(stage.outputs(), expected) == "");
      stage.restore();
      continue;
    }
    ++failures;
    release_memory(exec);
    const Count leaked = FailingHeap::live_allocations() - live;
    INFO("after " << granted << " allocations");
    CHECK(leaked == 0);
    CHECK(memory_usage(exec).leased == 0);
    const std::string touched = difference(stage.outputs(), untouched);
    CHECK(touched == "");
    if (!touched.empty()) return failures;
  }
  CHECK(difference(stage.inputs(), inputs) == "");
  CHECK(difference(stage.outputs(), expected) == "");
  return failures;
}

template <class Exec>
void fail_every_call(const Exec& exec, int seeds, Count size, Shortage shortage) {
  Count failures = 0;
  for (std::size_t call = 0; call < all_calls<Exec>().size(); ++call) {
    for (int seed = 0; seed < seeds; ++seed) failures += fail_in_turn(exec, call, seed, size, shortage);
  }
  CHECK(failures > 50 * seeds);
}

}  // namespace

TEST_CASE("faults: a failed allocation on a CPU leaks nothing, touches nothing and passes",
          "[faults][runtimes]") {
  for_each_cpu(Size::large, [](const Cpu& exec) {
    for (const Shortage shortage : {Shortage::blocks, Shortage::one_allocation})
      fail_every_call(exec, 6 * thoroughness(), 300, shortage);
    fail_every_call(exec, thoroughness(), 8000, Shortage::blocks);
  });
}

#if defined(KOKKOS_ENABLE_CUDA)
TEST_CASE("faults: the same holds when a GPU's own allocator fails", "[faults]") {
  if (!on_gpu()) SKIP("needs --gpu");
  fail_every_call(Kokkos::Cuda(), 2 * thoroughness(), 300, Shortage::blocks);
  fail_every_call(Kokkos::Cuda(), thoroughness(), 8000, Shortage::blocks);
}
#endif

#if RIFFLE_HAS_EMULATOR
TEST_CASE("faults: the same holds for device memory in the GPU's drivers", "[faults]") {
  fail_every_call(Emulator{}, 8 * thoroughness(), 60, Shortage::blocks);
  fail_every_call(Emulator{}, thoroughness(), 800, Shortage::blocks);
}
#endif

}  // namespace riffle::test
