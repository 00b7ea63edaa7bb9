// Shares a launch's tiles among the CPU's threads.
#include <fenv.h>  // NOLINT(modernize-deprecated-headers): fegetmode is not in <cfenv>

#include <algorithm>
#include <array>
#include <atomic>
#include <riffle/backends/host/device.hpp>

namespace riffle::detail {
namespace {

// A caller's rounding or flush-to-zero mode belongs to its own thread and would miss the others, so
// every worker computes in the default mode.
class DefaultFloatingPointMode {
 public:
  DefaultFloatingPointMode() {
    fegetmode(&saved_);
    fesetmode(FE_DFL_MODE);
  }
  DefaultFloatingPointMode(const DefaultFloatingPointMode&) = delete;
  DefaultFloatingPointMode& operator=(const DefaultFloatingPointMode&) = delete;
  ~DefaultFloatingPointMode() { fesetmode(&saved_); }

 private:
  femode_t saved_{};
};

struct alignas(64) Share {
  std::int64_t next;  ///< Not a std::atomic, whose constructor would touch every share of the array.
  std::int64_t end;
};

// Workers beyond this many start on the shares of others.
constexpr int most_shares = 256;

// Each worker starts on its own contiguous share, so a repeated kernel finds its data in the same
// core's cache and memory node. A worker that runs out takes tiles from the other shares.
struct Launch {
  HostDevice::TileRunner run;
  const void* kernel;
  Share* shares;
  int share_count;
  std::int64_t tiles_per_claim;
  /// A bit for each share with no tile left. Looking at each share instead costs microseconds of cache
  /// misses.
  alignas(64) std::atomic<std::uint64_t> drained[most_shares / 64]{};

  void drain(int number, int worker) {
    Share& share = shares[number];
    for (;;) {
      const std::int64_t first =
          std::atomic_ref(share.next).fetch_add(tiles_per_claim, std::memory_order_relaxed);
      if (first >= share.end) return;
      const std::int64_t last = std::min(share.end, first + tiles_per_claim);
      if (last == share.end)
        drained[number / 64].fetch_or(std::uint64_t{1} << number % 64, std::memory_order_relaxed);
      run(kernel, worker, first, last);
      if (last == share.end) return;
    }
  }

  static void work(void* context, int worker) {
    Launch& launch = *static_cast<Launch*>(context);
    const DefaultFloatingPointMode mode;
    for (int step = 0; step < launch.share_count; ++step) {
      const int number = (worker + step) % launch.share_count;
      if (step == 0 || (launch.drained[number / 64].load(std::memory_order_relaxed) >> number % 64 & 1) == 0)
        launch.drain(number, worker);
    }
  }
};

// With a tile for each worker there is nothing to take from another, and looking would cost cache misses.
struct OneTileEach {
  HostDevice::TileRunner run;
  const void* kernel;

  static void work(void* context, int worker) {
    const auto [run, kernel] = *static_cast<const OneTileEach*>(context);
    const DefaultFloatingPointMode mode;
    run(kernel, worker, worker, worker + 1);
  }
};

constexpr std::int64_t most_claims_per_share = 256;
constexpr std::size_t bytes_per_set_tile = std::size_t{1} << 18;

}  // namespace

void HostDevice::run_tiles(const char* label, std::int64_t tiles, TileOrder order, TileRunner run,
                           const void* kernel) const {
  if (tiles <= 0) return;
  const int workers = static_cast<int>(std::min<std::int64_t>(workers_, tiles));
  if (tiles == workers && order == TileOrder::any) {
    OneTileEach launch{run, kernel};
    return runner_(executor_, label, workers, &OneTileEach::work, &launch);
  }
  const int share_count = order == TileOrder::ascending ? 1 : std::min(workers, most_shares);
  std::array<Share, most_shares> shares;
  for (int share = 0; share < share_count; ++share)
    shares[share] = {tiles * share / share_count, tiles * (share + 1) / share_count};
  std::int64_t tiles_per_claim = std::max<std::int64_t>(1, tiles / workers / most_claims_per_share);
  if (order == TileOrder::ascending) tiles_per_claim = 1;
  if (workers == 1) tiles_per_claim = tiles;
  Launch launch{run, kernel, shares.data(), share_count, tiles_per_claim};
  runner_(executor_, label, workers, &Launch::work, &launch);
}

void HostDevice::set_bytes(void* to, unsigned char byte, std::size_t bytes) const {
  struct Set {
    char* to;
    unsigned char byte;
    std::size_t bytes;
  } const set{static_cast<char*>(to), byte, bytes};
  const auto tiles = static_cast<std::int64_t>((bytes + bytes_per_set_tile - 1) / bytes_per_set_tile);
  const TileRunner run = [](const void* kernel, int, std::int64_t first, std::int64_t last) {
    const Set& job = *static_cast<const Set*>(kernel);
    const std::size_t begin = first * bytes_per_set_tile;
    std::memset(job.to + begin, job.byte, std::min(job.bytes, last * bytes_per_set_tile) - begin);
  };
  run_tiles("riffle::set_bytes", tiles, TileOrder::any, run, &set);
}

}  // namespace riffle::detail
