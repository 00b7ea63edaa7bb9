#include <atomic>
#include <riffle/detail/kernels/validate.hpp>

namespace riffle::detail {

std::uint64_t new_pattern_identity() {
  static std::atomic<std::uint64_t> last{0};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

}  // namespace riffle::detail
