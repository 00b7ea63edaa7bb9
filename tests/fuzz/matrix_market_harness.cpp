// Matrix Market text of every kind: whole, edited, cut by the reader's chunks, packed, and damaged when
// packed.
#include <archive.h>
#include <archive_entry.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <map>
#include <optional>

#include "../io/same_matrix.hpp"
#include "choices.hpp"
#include "io/matrix_market.hpp"
#include "io/matrix_market_header.hpp"

namespace riffle::fuzz {
namespace {

using Entries = std::map<std::pair<std::int64_t, std::int64_t>, std::complex<double>>;

struct Sample {
  std::string text;
  Entries entries;
};

Sample valid_file(Choices& choices) {
  const bool is_array = choices.one_in(3);
  std::string field = choices.among({"real", "integer", "complex", "pattern"});
  if (is_array && field == "pattern") field = "double";
  const std::string symmetry = choices.among({"general", "symmetric", "skew-symmetric", "hermitian"});
  const int rows = choices.below(is_array || !choices.one_in(8) ? 6 : 2000);
  const int cols = symmetry == "general" ? choices.below(6) : rows;
  const std::string end = choices.among({"\n", "\r\n", "\r", " \n\n", "\t% note\n"});

  Sample sample;
  std::string lines;
  const auto add = [&](int row, int column) {
    const int real = field == "pattern" ? 1 : choices.below(19) - 9;
    const int imaginary = field == "complex" ? choices.below(19) - 9 : 0;
    if (!is_array) lines += std::to_string(row + 1) + " " + std::to_string(column + 1) + " ";
    if (field != "pattern") lines += std::to_string(real) + choices.among({"", ".", ".0e0", "0D-1"});
    lines += (field == "complex" ? "\t" + std::to_string(imaginary) : "") + end;
    const std::complex<double> value(real, imaginary);
    sample.entries[{row, column}] += value;
    if (symmetry == "general" || row == column) return;
    sample.entries[{column, row}] += symmetry == "symmetric"   ? value
                                     : symmetry == "hermitian" ? conj(value)
                                                               : -value;
  };
  std::string sizes = std::to_string(rows) + " " + std::to_string(cols);
  if (is_array) {
    for (int column = 0; column < cols; ++column) {
      const int first = symmetry == "general" ? 0 : column + (symmetry == "skew-symmetric" ? 1 : 0);
      for (int row = first; row < rows; ++row) add(row, column);
    }
  } else {
    const int count = rows == 0 || cols == 0 ? 0 : choices.below(choices.one_in(8) ? 120 : 8);
    for (int entry = 0; entry < count; ++entry) {
      const int row = choices.below(rows);
      add(row, choices.below(cols));
    }
    sizes += " " + std::to_string(count);
  }
  sample.text = std::string("%%MatrixMarket matrix ") + (is_array ? "array " : "coordinate ") + field + " " +
                symmetry + end + sizes + end + lines;
  return sample;
}

void edit(Choices& choices, std::string& text) {
  const std::size_t place = text.size() - choices.below(std::ssize(text) + 1);
  const std::size_t removed = choices.among({0, 1, 1, 2, 7, 1000});
  const std::string added = choices.one_in(2) ? std::string(1, static_cast<char>(choices.below(256)))
                                              : choices.among({"",
                                                               " ",
                                                               "\n",
                                                               "\r",
                                                               "%",
                                                               "-",
                                                               "+",
                                                               "0",
                                                               "1",
                                                               ".",
                                                               "e",
                                                               "D",
                                                               "nan",
                                                               "inf",
                                                               "1e999",
                                                               "4.9e-324",
                                                               "2147483647",
                                                               "2147483648",
                                                               "1099511627776",
                                                               "18446744073709551617",
                                                               "\xef\xbb\xbf"});
  text.replace(place, removed, added);
}

/// Such a file may be valid, and its row offsets would take all of the fuzzer's time.
bool has_many_rows(const std::string& text) {
  const std::string lines = text.substr(std::min(text.find('%'), text.size())) + "\n";
  io::LineScanner scanner(lines);
  try {
    if (!scanner.find_word()) return false;
    io::Header header = io::read_banner(scanner);
    if (scanner.find_data()) io::read_sizes(scanner, header);
    return header.rows > 20000;
  } catch (const io::BadLine&) {
    return false;
  }
}

std::string packed(Choices& choices, const std::string& text) {
  std::string bytes(text.size() + 8192, '\0');
  std::size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_add_filter(writer, choices.among({ARCHIVE_FILTER_NONE, ARCHIVE_FILTER_GZIP,
                                                  ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_ZSTD}));
  archive_write_set_format(writer, choices.among({ARCHIVE_FORMAT_RAW, ARCHIVE_FORMAT_TAR_USTAR}));
  archive_write_set_bytes_per_block(writer, 0);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
  archive_entry* entry = archive_entry_new();
  archive_entry_set_pathname(entry, choices.among({"m/m.mtx", "other.mtx"}));
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_entry_set_size(entry, std::ssize(text));
  archive_write_header(writer, entry);
  archive_write_data(writer, text.data(), text.size());
  archive_entry_free(entry);
  archive_write_free(writer);
  return bytes.substr(0, size);
}

/// Also checks that the matrix is canonical.
Entries entries_of(const io::HostMatrix& a) {
  expect(std::ssize(a.row_offsets) == a.rows + 1 && a.row_offsets.front() == 0 &&
             a.row_offsets.back() == a.nnz() && std::ranges::is_sorted(a.row_offsets) &&
             std::ssize(a.values) == a.nnz() * a.doubles_per_value(),
         "the arrays have the matrix's sizes");
  Entries entries;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    std::int64_t previous = -1;
    for (auto entry = a.row_offsets[row]; entry < a.row_offsets[row + 1]; ++entry) {
      expect(previous < a.columns[entry] && a.columns[entry] < a.cols, "columns ascend inside the matrix");
      previous = a.columns[entry];
      entries[{row, previous}] = {a.values[entry * a.doubles_per_value()],
                                  a.is_complex ? a.values[2 * entry + 1] : 0};
    }
  }
  return entries;
}

/// Empty if the file is refused.
std::optional<io::HostMatrix> read(const std::string& bytes, int threads = 1) {
  static const int file = memfd_create("matrix", 0);
  static const std::string path = "/proc/self/fd/" + std::to_string(file);
  expect(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
         "the harness can save its file");
  try {
    return io::read_matrix_market(path, threads);
  } catch (const std::runtime_error& error) {
    expect(std::string(error.what()).starts_with(path), "a refusal names the file");
    return {};
  }
}

bool same(const std::optional<io::HostMatrix>& a, const std::optional<io::HostMatrix>& b) {
  return a && b ? same_bits(*a, *b) : !a && !b;
}

}  // namespace

bool try_matrix_market(Choices choices) {
  auto [text, entries] = valid_file(choices);
  const int edits = choices.among({0, 1, 1, 2, 3, 12});
  for (int i = 0; i < edits; ++i) edit(choices, text);
  if (has_many_rows(text)) return false;

  const auto matrix = read(text);
  const Entries found = matrix ? entries_of(*matrix) : Entries();
  expect(edits > 0 || (matrix && found == entries), "a valid file gives its entries:\n" + text);

  // A fuzzer that could choose the slow steps would choose little else.
  const std::size_t lot = std::hash<std::string>()(text);
  if (lot % 128 == 0 && text.starts_with('%')) {
    constexpr std::size_t chunk_bytes = std::size_t{512} << 10;
    const std::string blank_line(chunk_bytes - 1 - choices.below(std::ssize(text)), ' ');
    expect(same(matrix, read(blank_line + "\n" + text, 2)), "a chunk may end anywhere in:\n" + text);
  }
  if (lot % 8 == 1 && matrix) {
    std::string bytes = packed(choices, text);
    expect(same(matrix, read(bytes)), "packing changes nothing in:\n" + text);
    edit(choices, bytes);
    if (const auto damaged = has_many_rows(bytes) ? std::nullopt : read(bytes)) entries_of(*damaged);
  }
  return matrix.has_value();
}

}  // namespace riffle::fuzz
