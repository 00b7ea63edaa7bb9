#include "io/line_scanner.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

namespace riffle::io {

double LineScanner::real_number(const char* what) {
  skip_blanks();
  double number = 0;
  const char* stop = fast_float::from_chars(at_, end_, number).ptr;
  if (stop == at_ || !ends_field(*stop)) return unusual_number(what);
  at_ = stop;
  return number;
}

/// Respells what Fortran and printf write but from_chars refuses: a D exponent, a leading plus.
double LineScanner::unusual_number(const char* what) {
  const char* begin = at_;
  std::string text(word());
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  std::ranges::replace_if(text, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  double number = 0;
  const char* end = text.data() + text.size();
  if (text.empty() || fast_float::from_chars(text.data(), end, number).ptr != end) {
    at_ = begin;
    reject(what, "a number");
  }
  return number;
}

double LineScanner::integer(const char* what) {
  const char* begin = at_;
  const double number = real_number(what);
  if (number != std::trunc(number)) {
    at_ = begin;
    reject(what, "a whole number, as the banner says 'integer'");
  }
  return number;
}

void LineScanner::reject(const char* what, const std::string& expected) {
  if (!has_field()) throw BadLine(std::string(what) + " is missing");
  throw BadLine(std::string(what) + " is " + quoted(word()) + ", but must be " + expected);
}

std::string LineScanner::quoted(std::string_view text) {
  constexpr std::size_t longest = 40;
  constexpr std::string_view hex_digits = "0123456789abcdef";
  std::string result = "'";
  for (const char c : text.substr(0, longest)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~') {
      result += c;
    } else {
      result += {'\\', 'x', hex_digits[byte / 16], hex_digits[byte % 16]};
    }
  }
  return result + (text.size() > longest ? "...'" : "'");
}

}  // namespace riffle::io
