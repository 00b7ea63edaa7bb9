#include "io/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace riffle::io {

int available_threads() {
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return CPU_COUNT(&allowed);
  }
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

void for_each_task(std::int64_t tasks, int threads, const std::function<void(std::int64_t)>& work) {
  std::atomic<std::int64_t> next_task = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::int64_t failed_task = tasks;

  // Tasks start in order, so every task below a failed one has started and gets to report too.
  const auto take_tasks = [&] {
    for (std::int64_t task = next_task++; task < tasks; task = next_task++) {
      try {
        work(task);
      } catch (...) {
        next_task = tasks;
        const std::scoped_lock lock(failure_mutex);
        if (task < failed_task) {
          failed_task = task;
          failure = std::current_exception();
        }
      }
    }
  };

  const auto workers = std::min<std::int64_t>(tasks, threads > 0 ? threads : available_threads());
  std::vector<std::jthread> helpers;
  for (std::int64_t worker = 1; worker < workers; ++worker) {
    try {
      helpers.emplace_back(take_tasks);
    } catch (const std::system_error&) {
      break;  // The threads that did start share all the tasks.
    }
  }
  take_tasks();
  helpers.clear();
  if (failure) std::rethrow_exception(failure);
}

void for_each_range(std::int64_t count, std::int64_t grain, int threads,
                    const std::function<void(std::int64_t, std::int64_t)>& work) {
  for_each_task((count + grain - 1) / grain, threads,
                [&](std::int64_t task) { work(task * grain, std::min(count, (task + 1) * grain)); });
}

}  // namespace riffle::io
