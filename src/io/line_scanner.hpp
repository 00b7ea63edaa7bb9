#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace riffle::io {

/// What is wrong with the line that a LineScanner is on.
struct BadLine : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Takes lines of Matrix Market text apart. A line ends in LF, CRLF or CR, and so must the text:
/// that lets the loops over a line do without a bounds check.
class LineScanner {
 public:
  explicit LineScanner(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  std::string_view rest() const { return {at_, end_}; }
  std::int64_t lines_passed() const { return lines_passed_; }

  /// Moves past blank lines. Returns false at the end of the text.
  bool find_word() {
    while (at_ != end_ && !has_field() && *at_ != '%') next_line();
    return at_ != end_;
  }

  /// Moves past comments and blank lines. Returns false at the end of the text.
  bool find_data() {
    while (at_ != end_ && !has_field()) next_line();
    return at_ != end_;
  }

  /// Moves past blanks, and tells whether the line has more than a comment left.
  bool has_field() {
    skip_blanks();
    return !is_line_end(*at_) && *at_ != '%';
  }

  void next_line() {
    while (!is_line_end(*at_)) ++at_;
    if (*at_++ == '\r' && at_ != end_ && *at_ == '\n') ++at_;
    ++lines_passed_;
  }

  /// The next run of characters up to a blank, which is empty at the end of the line.
  std::string_view word() {
    skip_blanks();
    const char* begin = at_;
    while (!ends_field(*at_)) ++at_;
    return {begin, at_};
  }

  /// Reads a whole number from `least` to `most`, which is below 2^53. `what` names it in errors.
  std::int64_t whole_number(const char* what, std::int64_t least, std::int64_t most) {
    skip_blanks();
    const char* begin = at_;
    if (*at_ == '+') ++at_;
    const char* digits = at_;
    std::int64_t number = 0;
    for (; is_digit(*at_) && number <= most / 10; ++at_) number = 10 * number + (*at_ - '0');
    if (at_ == digits || !ends_field(*at_) || number < least || number > most) {
      at_ = begin;
      return unusual_whole_number(what, least, most);
    }
    return number;
  }

  /// Reads a decimal number, correctly rounded. Its exponent may have Fortran's D.
  double real_number(const char* what);

  /// The same for a number that must have no fraction.
  double integer(const char* what);

  /// Moves to the next line, and throws if that would pass over a field after `last_field`.
  void finish_line(const char* last_field) {
    if (has_field()) throw BadLine("unexpected " + quoted(word()) + " after " + last_field);
    next_line();
  }

  /// The text in quotes, shortened and with unprintable bytes spelled out.
  static std::string quoted(std::string_view text);

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t'; }
  static bool is_line_end(char c) { return c == '\n' || c == '\r'; }
  static bool is_digit(char c) { return c >= '0' && c <= '9'; }
  static bool ends_field(char c) { return is_blank(c) || is_line_end(c); }

  void skip_blanks() {
    while (is_blank(*at_)) ++at_;
  }

  double unusual_number(const char* what);
  std::int64_t unusual_whole_number(const char* what, std::int64_t least, std::int64_t most);
  [[noreturn]] void reject(const char* what, const std::string& expected);

  const char* at_;
  const char* end_;
  std::int64_t lines_passed_ = 0;
};

}  // namespace riffle::io
