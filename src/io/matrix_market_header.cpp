#include "io/matrix_market_header.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "io/host_matrix.hpp"

namespace riffle::io {
namespace {

constexpr std::int64_t max_entries = std::int64_t{1} << 40;

bool equal_in_any_case(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, {},
                            [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
}

template <class Choice>
Choice read_keyword(LineScanner& scanner, const std::string& what,
                    std::initializer_list<std::pair<std::string_view, Choice>> choices) {
  const std::string_view word = scanner.word();
  std::string expected;
  for (const auto& [keyword, choice] : choices) {
    if (equal_in_any_case(word, keyword)) return choice;
    expected.append(expected.empty() ? "" : " or ").append(keyword);
  }
  throw BadLine("the banner's " + what + " is " + (word.empty() ? "missing" : LineScanner::quoted(word)) +
                ", but must be " + expected);
}

}  // namespace

Header read_banner(LineScanner& scanner) {
  const std::string_view mark = scanner.word();
  if (!equal_in_any_case(mark, "%%matrixmarket")) {
    throw BadLine(
        "a Matrix Market file is ASCII or UTF-8 text that starts with '%%MatrixMarket', "
        "but this starts with " +
        LineScanner::quoted(mark));
  }
  read_keyword<bool>(scanner, "object", {{"matrix", true}});

  Header header;
  header.format =
      read_keyword<Format>(scanner, "format", {{"coordinate", Format::coordinate}, {"array", Format::array}});
  header.field = read_keyword<Field>(scanner, "field",
                                     {{"real", Field::real},
                                      {"double", Field::real},
                                      {"integer", Field::integer},
                                      {"complex", Field::complex},
                                      {"pattern", Field::pattern}});
  header.symmetry = read_keyword<Symmetry>(scanner, "symmetry",
                                           {{"general", Symmetry::general},
                                            {"symmetric", Symmetry::symmetric},
                                            {"skew-symmetric", Symmetry::skew_symmetric},
                                            {"hermitian", Symmetry::hermitian}});
  if (header.format == Format::array && header.field == Field::pattern) {
    throw BadLine("an array lists values, so its field cannot be 'pattern'");
  }
  scanner.finish_line("the banner's symmetry");
  return header;
}

void read_sizes(LineScanner& scanner, Header& header) {
  header.rows = scanner.whole_number("the number of rows", 0, max_dimension);
  header.cols = scanner.whole_number("the number of columns", 0, max_dimension);
  if (header.symmetry != Symmetry::general && header.rows != header.cols) {
    throw BadLine("a matrix with a symmetry must be square, but this has " + std::to_string(header.rows) +
                  " rows and " + std::to_string(header.cols) + " columns");
  }
  if (header.format == Format::array) {
    header.entries = header.stored_before(header.cols);
    scanner.finish_line("an array's number of columns");
  } else {
    header.entries = scanner.whole_number("the number of entries", 0, max_entries);
    scanner.finish_line("the number of entries");
  }
}

}  // namespace riffle::io
