// The text is taken in rounds of chunks. While one thread unpacks the next round, the others parse
// this one's chunks; a short sequential step then numbers their lines and entries, so that the
// result and the error reported are those of reading line by line.
#include <algorithm>
#include <optional>
#include <vector>

#include "io/input_file.hpp"
#include "io/matrix_market.hpp"
#include "io/matrix_market_header.hpp"
#include "io/parallel.hpp"
#include "io/triplets.hpp"

namespace riffle::io {
namespace {

/// Also the longest line that is sure to be accepted.
constexpr std::size_t chunk_bytes = std::size_t{512} << 10;
constexpr int chunks_per_thread = 4;
constexpr int max_chunks_per_round = 64;

/// A file may hold this much text for the entries it has shown so far. That stops an archive that
/// expands into comments or blanks without end.
constexpr std::int64_t spare_text_mib = 64;
constexpr std::int64_t text_bytes_per_entry = 256;

/// Whole lines of text, or the start of a line that is too long.
struct Chunk {
  Buffer<char> storage;
  std::string_view text;
  bool line_too_long = false;
};

/// Cuts a file into chunks.
class ChunkSource {
 public:
  explicit ChunkSource(const std::string& path) : file_(path) {}

  const std::string& name() const { return file_.name(); }

  /// Returns false at the end of the file.
  bool read(Chunk& chunk) {
    if (finished_) return false;
    auto& bytes = chunk.storage;
    bytes.resize(unfinished_line_.size() + chunk_bytes);
    std::ranges::copy(unfinished_line_, bytes.begin());
    const std::size_t count = file_.read(std::span(bytes).last(chunk_bytes));
    std::size_t size = unfinished_line_.size() + count;

    if (count < chunk_bytes) {
      finished_ = true;
      if (size > 0 && bytes[size - 1] != '\n') bytes[size++] = '\n';
      chunk.text = {bytes.data(), size};
      return size > 0;
    }
    // A CR in the last byte may be half of a CRLF.
    const std::string_view text(bytes.data(), size);
    const std::size_t last_end = text.find_last_of("\r\n", size - (text.back() == '\r' ? 2 : 1));
    finished_ = chunk.line_too_long = last_end == std::string_view::npos;
    chunk.text = chunk.line_too_long ? std::string_view() : text.substr(0, last_end + 1);
    unfinished_line_ = text.substr(chunk.text.size());
    return true;
  }

 private:
  InputFile file_;
  std::string unfinished_line_;
  bool finished_ = false;
};

/// How far the file has been checked.
struct Progress {
  std::string file;
  std::int64_t lines = 0;
  std::int64_t bytes = 0;
  std::int64_t entries = 0;

  [[noreturn]] void fail(std::int64_t lines_on, const std::string& cause) const {
    const auto line = std::max<std::int64_t>(1, lines + lines_on);
    throw std::runtime_error(file + ": line " + std::to_string(line) + ": " + cause);
  }

  void advance(const Chunk& chunk, std::int64_t more_lines, std::int64_t more_entries) {
    if (chunk.line_too_long) {
      fail(1, "the line is longer than the limit of " + std::to_string(chunk_bytes >> 10) + " KiB");
    }
    lines += more_lines;
    bytes += std::ssize(chunk.text);
    entries += more_entries;
    if (bytes > (spare_text_mib << 20) + text_bytes_per_entry * entries) {
      fail(0, "comments and blanks exceed the limit of " + std::to_string(spare_text_mib) + " MiB and " +
                  std::to_string(text_bytes_per_entry) + " bytes an entry");
    }
  }
};

/// Nothing is allocated from these sizes: this only makes a hopeless read end at once.
void refuse_if_too_large(const Header& header) {
  const double copies = header.symmetry == Symmetry::general ? 1 : 2;
  const double value_bytes = header.field == Field::complex ? 16 : 8;
  const double triplet_and_csr_bytes = (8 + value_bytes) + (4 + value_bytes);
  require_memory(8 * static_cast<double>(header.rows) +
                     copies * triplet_and_csr_bytes * static_cast<double>(header.entries),
                 "a matrix of " + std::to_string(header.rows) + " rows and " +
                     std::to_string(header.entries) + " entries");
}

/// Reads through the size line, and leaves in `chunk` the lines after it.
Header read_header(ChunkSource& source, Chunk& chunk, Progress& progress) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  std::optional<Header> header;
  while (source.read(chunk)) {
    if (progress.bytes == 0 && chunk.text.starts_with(byte_order_mark)) {
      chunk.text.remove_prefix(byte_order_mark.size());
    }
    LineScanner scanner(chunk.text);
    try {
      if (!header && scanner.find_word()) header = read_banner(scanner);
      if (header && scanner.find_data()) {
        read_sizes(scanner, *header);
        refuse_if_too_large(*header);
        progress.lines += scanner.lines_passed();
        chunk.text = scanner.rest();
        return *header;
      }
    } catch (const BadLine& bad) {
      progress.fail(scanner.lines_passed() + 1, bad.what());
    } catch (const std::length_error& too_large) {
      progress.fail(scanner.lines_passed(), too_large.what());
    }
    progress.advance(chunk, scanner.lines_passed(), 0);
  }
  progress.fail(0, header ? "the file ends before its size line" : "the file is empty");
}

/// The entries of one chunk, up to its first bad line.
template <int Width>
struct Entries {
  Buffer<Triplet<Width>> triplets;
  std::int64_t lines = 0;
  std::optional<std::string> error;  ///< About the line after those.
  std::int64_t first_entry = 0;      ///< Its place among the whole file's.
};

template <int Width>
Triplet<Width> parse_entry(LineScanner& scanner, const Header& header) {
  Triplet<Width> entry{};
  if (header.format == Format::coordinate) {
    entry.row = static_cast<std::int32_t>(scanner.whole_number("the row", 1, header.rows) - 1);
    entry.column = static_cast<std::int32_t>(scanner.whole_number("the column", 1, header.cols) - 1);
  }
  if constexpr (Width == 2) {
    entry.value = {scanner.real_number("the real part"), scanner.real_number("the imaginary part")};
  } else if (header.field == Field::real) {
    entry.value = {scanner.real_number("the value")};
  } else {
    entry.value = {header.field == Field::integer ? scanner.integer("the value") : 1.0};
  }
  scanner.finish_line(header.field == Field::pattern ? "a pattern's row and column" : "the value");
  return entry;
}

template <int Width>
void parse_chunk(const Chunk& chunk, const Header& header, Entries<Width>& entries) {
  LineScanner scanner(chunk.text);
  auto triplets = std::move(entries.triplets);  // Keeps threads off each other's cache lines.
  triplets.clear();
  try {
    while (scanner.find_data()) triplets.push_back(parse_entry<Width>(scanner, header));
  } catch (const BadLine& bad) {
    entries.error = bad.what();
  }
  entries.triplets = std::move(triplets);
  entries.lines = scanner.lines_passed();
}

/// Adds a parsed chunk to the file's totals, or throws the first thing that is wrong with it.
template <int Width>
void account_for(const Chunk& chunk, const Header& header, Entries<Width>& entries, Progress& progress) {
  const std::int64_t allowed = header.entries - progress.entries;
  if (std::ssize(entries.triplets) > allowed) {
    LineScanner scanner(chunk.text);
    for (std::int64_t entry = 0; scanner.find_data() && entry < allowed; ++entry) scanner.next_line();
    progress.fail(scanner.lines_passed() + 1,
                  "too many entries: the size line declares " + std::to_string(header.entries));
  }
  if (entries.error) progress.fail(entries.lines + 1, *entries.error);
  entries.first_entry = progress.entries;
  progress.advance(chunk, entries.lines, std::ssize(entries.triplets));
}

/// Gives an array's values their places: down each column's stored part in turn.
template <int Width>
void place_array_entries(const Header& header, Entries<Width>& entries) {
  std::int64_t column = 0;
  for (std::int64_t step = std::int64_t{1} << 30; step > 0; step /= 2) {
    if (column + step < header.cols && header.stored_before(column + step) <= entries.first_entry) {
      column += step;
    }
  }
  auto row = header.first_stored_row(column) + entries.first_entry - header.stored_before(column);
  for (auto& triplet : entries.triplets) {
    triplet.row = static_cast<std::int32_t>(row);
    triplet.column = static_cast<std::int32_t>(column);
    if (++row == header.rows) row = header.first_stored_row(++column);
  }
}

/// Puts each off-diagonal entry's mirror image right after it.
template <int Width>
void add_mirror_images(Symmetry symmetry, Buffer<Triplet<Width>>& triplets) {
  const auto off_diagonal = [](const auto& entry) { return entry.row != entry.column; };
  auto unmoved = std::ssize(triplets);
  triplets.resize(unmoved + std::ranges::count_if(triplets, off_diagonal));
  for (auto place = triplets.end(); unmoved > 0;) {
    const auto entry = triplets[--unmoved];
    if (off_diagonal(entry)) {
      auto& image = *--place = {entry.column, entry.row, entry.value};
      for (int part = 0; part < Width; ++part) {
        if (symmetry == Symmetry::skew_symmetric || (symmetry == Symmetry::hermitian && part == 1)) {
          image.value[part] = -image.value[part];
        }
      }
    }
    *--place = entry;
  }
}

template <int Width>
void read_entries(ChunkSource& source, Chunk first, const Header& header, Progress& progress, int threads,
                  TripletList<Width>& list) {
  const int round_size = std::min(max_chunks_per_round / chunks_per_thread, threads) * chunks_per_thread;
  std::vector<Chunk> chunks(round_size);
  std::vector<Chunk> next_chunks(round_size);
  std::vector<Entries<Width>> entries(round_size);
  std::int64_t chunks_done = 0;

  chunks[0] = std::move(first);
  for (int count = 1; count > 0;) {
    int next_count = 0;
    for_each_task(1 + count, threads, [&](std::int64_t task) {
      if (task > 0) return parse_chunk(chunks[task - 1], header, entries[task - 1]);
      while (next_count < round_size && source.read(next_chunks[next_count])) ++next_count;
    });
    for (int i = 0; i < count; ++i) account_for(chunks[i], header, entries[i], progress);

    for_each_task(count, threads, [&](std::int64_t i) {
      if (header.format == Format::array) place_array_entries(header, entries[i]);
      if (header.symmetry != Symmetry::general) add_mirror_images(header.symmetry, entries[i].triplets);
      list.set_batch(chunks_done + i, entries[i].triplets);
    });
    chunks_done += count;
    chunks.swap(next_chunks);
    count = next_count;
  }
  if (progress.entries < header.entries) {
    progress.fail(0, "too few entries: the file ends after " + std::to_string(progress.entries) + " of the " +
                         std::to_string(header.entries) + " that its size line declares");
  }
}

}  // namespace

HostMatrix read_matrix_market(const std::string& path, int threads) {
  if (threads <= 0) threads = available_threads();
  ChunkSource source(path);
  Progress progress{.file = source.name()};
  try {
    Chunk chunk;
    const Header header = read_header(source, chunk, progress);
    const auto read_into = [&](auto list) {
      read_entries(source, std::move(chunk), header, progress, threads, list);
      return list.to_csr(threads);
    };
    return header.field == Field::complex ? read_into(TripletList<2>(header.rows, header.cols))
                                          : read_into(TripletList<1>(header.rows, header.cols));
  } catch (const std::bad_alloc&) {
    progress.fail(0, "out of memory");
  }
}

}  // namespace riffle::io
