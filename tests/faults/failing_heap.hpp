// The test program's own operator new, which counts what is live and fails on request.
#pragma once

#include <cstdint>

namespace riffle::test {

enum class Shortage : std::uint8_t {
  one_allocation,  ///< One allocation of any kind fails.
  blocks,          ///< A View's memory is refused, and from then on every View's.
};

/// While it lives, the calling thread's allocations fail as `shortage` says, after `granted` have worked.
class FailingHeap {
 public:
  FailingHeap(Shortage shortage, std::int64_t granted);
  FailingHeap(const FailingHeap&) = delete;
  FailingHeap& operator=(const FailingHeap&) = delete;
  ~FailingHeap();

  /// Whether an allocation has failed since the last FailingHeap was made.
  static bool has_failed();
  /// Counts a request for a block, and says whether it must fail.
  static bool refuses_block();
  /// Ends the shortage early.
  static void stop();
  /// The calling thread's allocations less its frees.
  static std::int64_t live_allocations();
};

}  // namespace riffle::test
