#include "io/input_file.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "io/buffer.hpp"

namespace riffle::io {
namespace {

constexpr std::size_t block_bytes = std::size_t{256} << 10;

/// A file may unpack to an allowance plus this multiple of the packed bytes read so far.
constexpr std::int64_t max_expansion = 200;
constexpr std::int64_t skip_allowance_bytes = std::int64_t{64} << 20;

/// A constant vector packs a thousandfold and is still a good file, so this grows with the memory that could
/// hold one. It bounds the time spent on entries that repeat without end.
std::int64_t matrix_allowance_bytes() {
  return std::max(skip_allowance_bytes, static_cast<std::int64_t>(memory_limit() / 8));
}

bool is_matrix_member(const std::filesystem::path& member) {
  // macOS's tar adds a "._" twin of each file.
  return member.extension() == ".mtx" && !member.filename().string().starts_with("._");
}

}  // namespace

InputFile::InputFile(const std::string& path) : name_(path) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) {
    error = std::make_error_code(std::errc::is_a_directory);
  }
  if (error) throw std::system_error(error, path);

  std::vector<std::string> passed;
  if (seek_matrix("", passed)) return;
  if (passed.size() == 1 && std::filesystem::is_regular_file(path)) {
    if (seek_matrix(std::string(passed.front()), passed)) return;
  }
  throw std::runtime_error(name_ + ": the archive has no member NAME/NAME.mtx, and " +
                           std::to_string(passed.size()) +
                           " other .mtx files; unpack it and name the matrix");
}

void InputFile::open() {
  archive_.reset(archive_read_new(), archive_read_free);
  if (!archive_) throw std::bad_alloc();
  for (const auto support :
       {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
        archive_read_support_filter_zstd, archive_read_support_format_tar, archive_read_support_format_raw,
        archive_read_support_format_empty}) {
    support(archive_.get());
  }
  if (archive_read_open_filename(archive_.get(), name_.c_str(), block_bytes) != ARCHIVE_OK) fail();
}

/// Opens the file and stops at the first of: its data if it is no archive, NAME/NAME.mtx, and the
/// member `wanted`. Lists the other .mtx members on the way.
bool InputFile::seek_matrix(const std::string& wanted, std::vector<std::string>& passed) {
  open();
  while (true) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN && status != ARCHIVE_EOF) fail();
    const int format = archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK;
    if (format == ARCHIVE_FORMAT_EMPTY) archive_.reset();
    if (format != ARCHIVE_FORMAT_TAR) return true;
    if (status == ARCHIVE_EOF) return false;

    const char* pathname = archive_entry_pathname(entry);
    const std::filesystem::path member = pathname != nullptr ? pathname : "";
    if (archive_entry_filetype(entry) == AE_IFREG && is_matrix_member(member)) {
      if (member.stem() == member.parent_path().filename() || member == wanted) {
        name_ += " (" + member.string() + ")";
        return true;
      }
      passed.push_back(member.string());
    }
    skip_member();
  }
}

void InputFile::skip_member() {
  for (int status = ARCHIVE_OK; status != ARCHIVE_EOF;) {
    const void* block = nullptr;
    std::size_t size = 0;
    la_int64_t offset = 0;
    status = archive_read_data_block(archive_.get(), &block, &size, &offset);
    if (status < ARCHIVE_OK) fail();
    limit_expansion("the members before the matrix", skip_allowance_bytes);
  }
}

void InputFile::limit_expansion(const char* what, std::int64_t allowance_bytes) const {
  const auto unpacked = archive_filter_bytes(archive_.get(), 0);
  const auto packed = archive_filter_bytes(archive_.get(), -1);
  if (unpacked <= allowance_bytes + max_expansion * packed) return;
  throw std::runtime_error(name_ + ": " + what + " expand more than " + std::to_string(max_expansion) +
                           "-fold beyond " + std::to_string(allowance_bytes >> 20) +
                           " MiB, which is the limit; if the file is sound, unpack it first");
}

std::size_t InputFile::read(std::span<char> bytes) {
  std::size_t filled = 0;
  while (archive_ && filled < bytes.size()) {
    const auto count = archive_read_data(archive_.get(), &bytes[filled], bytes.size() - filled);
    if (count < 0) fail();
    limit_expansion("the matrix's lines", matrix_allowance_bytes());
    if (count == 0) archive_.reset();
    filled += static_cast<std::size_t>(count);
  }
  return filled;
}

void InputFile::fail() const {
  // libarchive reports damaged data with the codes left out here, which describe no system error.
  if (const int code = archive_errno(archive_.get()); code > 0 && code != EILSEQ && code != EINVAL) {
    throw std::system_error(code, std::generic_category(), name_);
  }
  const char* reason = archive_error_string(archive_.get());
  throw std::runtime_error(name_ + ": the packed data is damaged or cut short" +
                           (reason != nullptr ? " (" + std::string(reason) + ")" : ""));
}

}  // namespace riffle::io
