// Stands in front of the CUDA runtime's allocator. A block that FailingHeap refuses is asked for at an
// impossible size, so that the runtime itself fails.
#include <dlfcn.h>

#include <cstddef>

#include "faults/failing_heap.hpp"

extern "C" int allocate_on_device(void** block, std::size_t bytes) asm("cudaMalloc");

extern "C" int allocate_on_device(void** block, std::size_t bytes) {
  static const auto real = reinterpret_cast<decltype(&allocate_on_device)>(dlsym(RTLD_NEXT, "cudaMalloc"));
  // Each team launch asks for zero bytes, which cannot fail.
  return real(block, bytes > 0 && riffle::test::FailingHeap::refuses_block() ? std::size_t{1} << 50 : bytes);
}
