#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <riffle/backends/tbb/runner.hpp>

namespace riffle::detail {

int tbb_concurrency() { return tbb::this_task_arena::max_concurrency(); }

void run_on_tbb(const void* /*executor*/, const char* /*label*/, int workers, HostDevice::Job job,
                void* context) {
  if (workers == 1) return job(context, 0);
  // The isolated context keeps a cancelled parent from skipping the work. Isolating the region keeps
  // the waiting thread from picking up the caller's other tasks in the middle of a Riffle call.
  tbb::task_group_context own_context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        0, workers, [=](int worker) { job(context, worker); }, tbb::static_partitioner(), own_context);
  });
}

}  // namespace riffle::detail
