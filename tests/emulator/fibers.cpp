#include "emulator/fibers.hpp"

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <utility>
#include <vector>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#endif

namespace riffle::emulator {
namespace {

namespace context = boost::context;

constexpr std::size_t stack_bytes = std::size_t{128} << 10;

// Hands a fiber one of the stacks that are kept between launches.
struct KeptStack {
  char* memory;

  [[nodiscard]] context::stack_context allocate() const {
#if defined(__SANITIZE_ADDRESS__)
    ASAN_UNPOISON_MEMORY_REGION(memory, stack_bytes);
#endif
    context::stack_context stack;
    stack.size = stack_bytes;
    stack.sp = memory + stack_bytes;
    return stack;
  }
  static void deallocate(context::stack_context& /*stack*/) {}
};

struct WarpState {
  // A lane can be one exchange ahead of another, but not two.
  std::array<std::array<ExchangeSlot, warp_lanes>, 2> slots;
  int round = 0;
  std::vector<int> waiting;
};

struct Scheduler {
  std::vector<std::unique_ptr<char[]>> stacks;
  std::vector<context::fiber> fibers;
  context::fiber loop;
  std::vector<int> ready;
  std::vector<WarpState> warps;
  std::vector<int> at_barrier;
  bool votes = false;
  bool outcome = false;
  int alive = 0;
  int running = 0;
  std::minstd_rand random;

  void suspend() { loop = std::move(loop).resume(); }

  void wake(std::vector<int>& lanes) {
    ready.insert(ready.end(), lanes.begin(), lanes.end());
    lanes.clear();
  }

  void open_barrier_if_full() {
    if (static_cast<int>(at_barrier.size()) < alive) return;
    outcome = std::exchange(votes, false);
    wake(at_barrier);
  }
};

thread_local Scheduler scheduler;

}  // namespace

void for_each_tile(std::int64_t tiles, TileOrder order, const std::function<void(std::int64_t)>& body) {
  std::vector<std::int64_t> sequence(std::max<std::int64_t>(tiles, 0));
  std::iota(sequence.begin(), sequence.end(), 0);
  if (order == TileOrder::shuffled) std::shuffle(sequence.begin(), sequence.end(), scheduler.random);
  for (const std::int64_t tile : sequence) body(tile);
}

void run_team(int lanes, const std::function<void(int)>& body) {
  Scheduler& team = scheduler;
  team.fibers.clear();
  team.at_barrier.clear();
  if (std::ssize(team.warps) < lanes / warp_lanes) team.warps.resize(lanes / warp_lanes);
  for (WarpState& warp : team.warps) warp.waiting.clear();
  team.alive = lanes;
  for (int lane = 0; lane < lanes; ++lane) {
    if (lane == static_cast<int>(team.stacks.size())) {
      team.stacks.push_back(
          std::make_unique_for_overwrite<char[]>(stack_bytes + 64 * static_cast<std::size_t>(lane)));
    }
    // Staggered, or all stacks would compete for the same cache sets.
    const KeptStack stack{team.stacks[lane].get() + 64 * static_cast<std::size_t>(lane)};
    team.fibers.emplace_back(std::allocator_arg, stack, [&team, &body, lane](context::fiber&& loop) {
      team.loop = std::move(loop);
      body(lane);
      --team.alive;
      team.open_barrier_if_full();
      return std::move(team.loop);
    });
    team.ready.push_back(lane);
  }
  while (!team.ready.empty()) {
    std::swap(team.ready[team.random() * team.ready.size() >> 31], team.ready.back());
    const int lane = team.running = team.ready.back();
    team.ready.pop_back();
    team.fibers[lane] = std::move(team.fibers[lane]).resume();
  }
  if (team.alive > 0)
    throw std::logic_error("emulator: lanes wait at a barrier or exchange that others never reach");
}

int current_lane() { return scheduler.running; }

void yield() {
  scheduler.ready.push_back(scheduler.running);
  scheduler.suspend();
}

bool team_barrier(bool vote) {
  Scheduler& team = scheduler;
  team.votes = team.votes || vote;
  team.at_barrier.push_back(team.running);
  team.open_barrier_if_full();
  team.suspend();
  return team.outcome;
}

const ExchangeSlot* warp_exchange(const void* value, int bytes) {
  Scheduler& team = scheduler;
  WarpState& warp = team.warps[team.running / warp_lanes];
  ExchangeSlot* slots = warp.slots[warp.round].data();
  std::memcpy(slots + team.running % warp_lanes, value, bytes);
  warp.waiting.push_back(team.running);
  if (warp.waiting.size() == warp_lanes) {
    warp.round ^= 1;
    team.wake(warp.waiting);
  }
  team.suspend();
  return slots;
}

}  // namespace riffle::emulator
