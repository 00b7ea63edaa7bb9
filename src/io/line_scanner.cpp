#include "io/line_scanner.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace riffle::io {
namespace {

/// Also reads what Fortran and printf write but from_chars refuses: a D exponent, a leading plus.
std::optional<double> number_in(std::string_view word) {
  std::string text(word);
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  std::ranges::replace_if(text, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  double number = 0;
  const char* end = text.data() + text.size();
  if (text.empty() || fast_float::from_chars(text.data(), end, number).ptr != end) return {};
  return number;
}

/// Whether a number's digits reach down to its units. Those of 1.2346e5 do not, so it may stand for 123456.
bool shows_units(std::string_view number) {
  const std::size_t exponent = number.find_first_of("eEdD");
  if (exponent == std::string_view::npos) return true;
  const std::size_t point = number.find('.');
  const std::size_t decimals = point < exponent ? exponent - point - 1 : 0;
  return number_in(number.substr(exponent + 1)) <= static_cast<double>(decimals);
}

}  // namespace

double LineScanner::real_number(const char* what) {
  skip_blanks();
  double number = 0;
  const char* stop = fast_float::from_chars(at_, end_, number).ptr;
  if (stop == at_ || !ends_field(*stop)) return unusual_number(what);
  at_ = stop;
  return number;
}

double LineScanner::unusual_number(const char* what) {
  const char* begin = at_;
  if (const auto number = number_in(word())) return *number;
  at_ = begin;
  reject(what, "a number");
}

/// Programs that save a table of doubles write an index as 3.0 or 3.000000e+00.
std::int64_t LineScanner::unusual_whole_number(const char* what, std::int64_t least, std::int64_t most) {
  const char* begin = at_;
  const std::string_view text = word();
  const double number = number_in(text).value_or(NAN);
  const bool fits = number == std::trunc(number) && number >= static_cast<double>(least) &&
                    number <= static_cast<double>(most);
  if (fits && shows_units(text)) return static_cast<std::int64_t>(number);
  at_ = begin;
  reject(what, fits ? "written with all of its digits, as this may have been rounded"
                    : "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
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
