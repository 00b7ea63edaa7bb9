// What the fuzz harnesses share: a fuzzer's bytes as a series of choices, and the way to report a fault.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>

namespace riffle::fuzz {

/// Once the bytes run out, every choice is the first, which harnesses make the harmless one.
class Choices {
 public:
  explicit Choices(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  /// A number from 0 up to, but not including, a positive `limit` of at most 2^16.
  int below(std::int64_t limit) {
    const int low = byte();
    return static_cast<int>((limit > 256 ? low + 256 * byte() : low) % limit);
  }

  bool one_in(int times) { return below(times) == times - 1; }

  template <class T>
  T among(std::initializer_list<T> options) {
    return options.begin()[below(std::ssize(options))];
  }

 private:
  int byte() { return next_ < bytes_.size() ? bytes_[next_++] : 0; }

  std::span<const std::uint8_t> bytes_;
  std::size_t next_ = 0;
};

/// Throws std::logic_error, which ends a fuzzer and fails a test.
inline void expect(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("broken promise: " + promise);
}

/// Each harness makes a valid input, may damage it, and checks the product's answer. It returns whether the
/// input was accepted.
bool try_matrix_market(Choices choices);
bool try_c_interface(Choices choices);

}  // namespace riffle::fuzz
