// The memory pool behind results, plans and temporaries.
#pragma once

#include <riffle/detail/views.hpp>

namespace riffle {

/// Bytes of one memory space's pool: `leased` by plans and running calls, `peak_leased` since the last
/// `release_memory`, and `idle`. Results that the caller holds are in none of the three.
using MemoryUsage = detail::MemoryPool::Usage;

/// How much the pool holds in the memory space of `exec`. Does not wait.
template <Executor Exec>
MemoryUsage memory_usage(const Exec& exec) {
  return detail::device_of(exec).memory().pool->usage();
}

/// Frees all idle memory in the memory space of `exec`. Like freeing any View, this fences.
template <Executor Exec>
void release_memory(const Exec& exec) {
  detail::device_of(exec).memory().pool->release();
}

}  // namespace riffle
