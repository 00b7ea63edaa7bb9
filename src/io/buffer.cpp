#include "io/buffer.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace riffle::io {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

std::size_t find_memory_limit() {
  auto limit = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (rlimit address_space{}; getrlimit(RLIMIT_AS, &address_space) == 0) {
    limit = std::min<std::size_t>(limit, address_space.rlim_cur);
  }
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::size_t bytes = 0; std::ifstream(path) >> bytes) limit = std::min(limit, bytes);
  }
  return limit;
}

}  // namespace

std::size_t memory_limit() {
  static const std::size_t limit = find_memory_limit();
  return limit;
}

void require_memory(double bytes, const std::string& what) {
  const auto limit = static_cast<double>(memory_limit());
  if (bytes <= limit) return;
  const auto in_mb = [](double size) { return std::to_string(std::llround(size / 1e6)) + " MB"; };
  throw std::length_error(what + " needs " + in_mb(bytes) + " of memory, but the limit here is " +
                          in_mb(limit));
}

void* allocate_bytes(std::size_t bytes) {
  const bool huge = bytes >= 2 * huge_page_bytes;
  void* memory = nullptr;
  if (bytes > memory_limit() ||
      posix_memalign(&memory, huge ? huge_page_bytes : alignof(std::max_align_t), bytes) != 0) {
    throw std::bad_alloc();
  }
#ifdef MADV_HUGEPAGE
  // With small pages, faults cost more than filling the array does.
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

void free_bytes(void* memory) noexcept { std::free(memory); }

}  // namespace riffle::io
