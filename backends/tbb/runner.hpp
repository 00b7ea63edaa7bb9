#pragma once

#include <riffle/backends/host/device.hpp>

namespace riffle::detail {

int tbb_concurrency();
/// A HostDevice::Runner for the calling thread's arena.
void run_on_tbb(const void* executor, const char* label, int workers, HostDevice::Job job, void* context);

}  // namespace riffle::detail
