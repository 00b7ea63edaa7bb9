#pragma once

#include <functional>
#include <riffle/config.hpp>

#if RIFFLE_HAS_TBB
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

namespace riffle::test {

/// Runs `body` in an arena with this many real threads, even on a machine with fewer cores.
inline void in_tbb_arena(int threads, const std::function<void()>& body) {
  static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 8);
  tbb::task_arena(threads).execute(body);
}

}  // namespace riffle::test
#endif
