// Riffle throws std::invalid_argument for bad input, std::overflow_error when a result does not fit
// its index types, and riffle::OutOfMemory. It throws before it touches any output.
#pragma once

#include <cstddef>
#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace riffle {
namespace detail {

template <class Part>
std::string to_text(const Part& part) {
  if constexpr (std::is_arithmetic_v<Part>) {
    return std::to_string(part);
  } else {
    return part;
  }
}

template <class... Parts>
std::string message(const Parts&... parts) {
  return (std::string() + ... + to_text(parts));
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw std::invalid_argument(message(parts...));
}

template <class... Parts>
[[noreturn]] void overflow(const Parts&... parts) {
  throw std::overflow_error(message(parts...));
}

}  // namespace detail

/// An allocation failed even after the pool gave up all its idle memory.
class OutOfMemory : public std::bad_alloc {
 public:
  /// For a request of this many bytes.
  explicit OutOfMemory(std::size_t bytes)
      : text_(detail::message("riffle: cannot allocate ", bytes, " bytes")) {}
  /// Names the size of the request.
  [[nodiscard]] const char* what() const noexcept override { return text_.what(); }

 private:
  std::runtime_error text_;  // Copies without throwing, as an exception must.
};

}  // namespace riffle
