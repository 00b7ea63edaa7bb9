#include <sys/mman.h>

#include <riffle/backends/host/device.hpp>
#include <riffle/backends/view_block.hpp>

namespace riffle::detail {

// Host launches return when their work is done, so all host executors share one queue.
QueuePool host_memory() { return queue_pool<Kokkos::HostSpace>(0); }

void advise_huge_pages(void* data, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, data, bytes) != nullptr) {
    madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

}  // namespace riffle::detail
