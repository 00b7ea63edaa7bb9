#include <algorithm>
#include <charconv>
#include <vector>

#include "io/matrix_market.hpp"
#include "io/parallel.hpp"

namespace riffle::io {
namespace {

constexpr std::int64_t lines_per_piece = 8192;
constexpr std::int64_t pieces_per_round = 32;
constexpr std::int64_t max_number_bytes = 24;  // As in -2.2250738585072014e-308.
constexpr std::int64_t max_line_bytes = 4 * (max_number_bytes + 1);

/// Appends lines of numbers to a buffer that has room for them.
class LineWriter {
 public:
  explicit LineWriter(char* at) : at_(at) {}

  /// A double gets the shortest digits that read back as the same bits.
  template <class Number>
  void number(Number value) {
    at_ = std::to_chars(at_, at_ + max_number_bytes, value).ptr;
    *at_++ = ' ';
  }

  template <class Host>
  void value(const Host& host, std::int64_t index) {
    const int parts = host.doubles_per_value();
    for (int part = 0; part < parts; ++part) number(host.values[index * parts + part]);
  }

  void end_line() { at_[-1] = '\n'; }
  const char* position() const { return at_; }

 private:
  char* at_;
};

/// Writes the header and then `lines` lines, and commits the file. format(writer, begin, end) makes
/// a piece of them; one thread writes each round of pieces while the others format the next.
void write_file(OutputFile& file, const std::string& header, std::int64_t lines, int threads,
                const std::function<void(LineWriter&, std::int64_t, std::int64_t)>& format) {
  file.write("%%MatrixMarket matrix " + header + "\n");
  std::vector<Buffer<char>> formatted;
  std::vector<Buffer<char>> pieces;
  const std::int64_t all_pieces = (lines + lines_per_piece - 1) / lines_per_piece;
  for (std::int64_t done = 0; done < all_pieces || !formatted.empty();) {
    pieces.resize(std::min(pieces_per_round, all_pieces - done));
    for_each_task(1 + std::ssize(pieces), threads, [&](std::int64_t task) {
      if (task == 0) {
        for (const auto& piece : formatted) file.write({piece.data(), piece.size()});
        return;
      }
      auto& piece = pieces[task - 1];
      piece.resize(lines_per_piece * max_line_bytes);
      LineWriter writer(piece.data());
      const std::int64_t begin = (done + task - 1) * lines_per_piece;
      format(writer, begin, std::min(lines, begin + lines_per_piece));
      piece.resize(writer.position() - piece.data());
    });
    done += std::ssize(pieces);
    formatted.swap(pieces);
  }
  file.commit();
}

template <class WriteValue>
void write_column(OutputFile& file, const std::string& field, std::int64_t size, int threads,
                  WriteValue write_value) {
  write_file(file, "array " + field + " general\n" + std::to_string(size) + " 1", size, threads,
             [&](LineWriter& writer, std::int64_t begin, std::int64_t end) {
               for (std::int64_t index = begin; index < end; ++index) {
                 write_value(writer, index);
                 writer.end_line();
               }
             });
}

template <class Host>
std::string field_of(const Host& host) {
  return host.is_complex ? "complex" : "real";
}

}  // namespace

void write_matrix_market(OutputFile& file, const HostMatrix& matrix, int threads) {
  const std::string header = "coordinate " + field_of(matrix) + " general\n" + std::to_string(matrix.rows) +
                             " " + std::to_string(matrix.cols) + " " + std::to_string(matrix.nnz());
  const auto& offsets = matrix.row_offsets;
  write_file(file, header, matrix.nnz(), threads,
             [&](LineWriter& writer, std::int64_t begin, std::int64_t end) {
               auto row_end = std::ranges::upper_bound(offsets, begin);
               for (std::int64_t entry = begin; entry < end; ++entry) {
                 while (*row_end == entry) ++row_end;
                 writer.number(row_end - offsets.begin());
                 writer.number(matrix.columns[entry] + 1);
                 writer.value(matrix, entry);
                 writer.end_line();
               }
             });
}

void write_matrix_market(OutputFile& file, const HostVector& vector, int threads) {
  write_column(file, field_of(vector), vector.size(), threads,
               [&](LineWriter& writer, std::int64_t index) { writer.value(vector, index); });
}

void write_matrix_market(OutputFile& file, std::span<const std::int32_t> vector, int threads) {
  write_column(file, "integer", std::ssize(vector), threads,
               [&](LineWriter& writer, std::int64_t index) { writer.number(vector[index]); });
}

}  // namespace riffle::io
