#pragma once

#include <cstdint>
#include <functional>

namespace riffle::io {

/// The number of processors that the calling thread may run on.
int available_threads();

/// Calls work(task) for each task in [0, tasks) on up to `threads` plain threads (0: all that are
/// available), and waits. If tasks throw, the exception of the lowest one is rethrown.
void for_each_task(std::int64_t tasks, int threads, const std::function<void(std::int64_t)>& work);

/// The same for the ranges [begin, end), each `grain` long, that cover [0, count).
void for_each_range(std::int64_t count, std::int64_t grain, int threads,
                    const std::function<void(std::int64_t begin, std::int64_t end)>& work);

}  // namespace riffle::io
