// The memory that a contender works in, as far as the harness needs it.
#pragma once

#include <functional>

#include "compare/arena.hpp"
#include "compare/scan.hpp"

namespace riffle::compare {

/// A floating-point number made of these bytes is a NaN.
inline constexpr int nan_byte = 0xFF;

class Memory {
 public:
  /// Gets a piece of an array in host memory, and the position at which it starts.
  using Reader = std::function<void(const Array& piece, std::int64_t start)>;

  Memory() = default;
  Memory(const Memory&) = delete;
  Memory(Memory&&) = delete;
  Memory& operator=(const Memory&) = delete;
  Memory& operator=(Memory&&) = delete;
  virtual ~Memory() = default;

  /// A host array's contents in this memory. Each is copied at most once, and kept until forget().
  virtual Array operand(const Array& host) = 0;
  virtual void forget() = 0;
  /// Room like `shape`, valid until the next call, full of NaNs so that nothing stale passes for a result.
  virtual Array poisoned(const Array& shape) = 0;
  /// Shows all of an array in this memory to `reader`, in order.
  virtual void read(const Array& array, const Reader& reader) = 0;
  /// A copy in this memory, owned by `arena`, of an array in the memory `from`.
  virtual Array copy(const Array& array, Memory& from, Arena& arena) = 0;
  /// The request's arrays are in this memory.
  virtual Scan scan(const ScanRequest& request) = 0;
  /// Measures a large copy: bytes read plus bytes written, per second.
  virtual double measure_bandwidth() = 0;
};

/// A copy in host memory of an array in any memory.
Array host_copy(const Array& array, Memory& from, Arena& arena);

/// The bandwidth is that of `threads` threads.
std::unique_ptr<Memory> make_host_memory(int threads);

}  // namespace riffle::compare
