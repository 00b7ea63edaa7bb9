#include "io/output_file.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <random>
#include <system_error>

namespace riffle::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t new_file_mode = 0666;

int compression_for(const fs::path& extension) {
  if (extension == ".gz") return ARCHIVE_FILTER_GZIP;
  if (extension == ".bz2") return ARCHIVE_FILTER_BZIP2;
  if (extension == ".xz") return ARCHIVE_FILTER_XZ;
  if (extension == ".zst") return ARCHIVE_FILTER_ZSTD;
  return ARCHIVE_FILTER_NONE;
}

bool is_standard_output(const struct stat& file) {
  struct stat output{};
  return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev && output.st_ino == file.st_ino;
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path) {
  try {
    open_destination();
    start_compressor();
  } catch (...) {
    discard();
    throw;
  }
}

OutputFile::~OutputFile() { discard(); }

void OutputFile::open_destination() {
  struct stat existing{};
  const bool exists = stat(name_.c_str(), &existing) == 0;
  check_system(exists || (errno == ENOENT && !name_.empty()));
  if (name_ == "-" || (exists && is_standard_output(existing))) {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = open(name_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists) check_system(access(name_.c_str(), W_OK) == 0);
    open_draft();
    if (exists) fchmod(descriptor_, existing.st_mode & ACCESSPERMS);
  }
  check_system(descriptor_ >= 0);
}

void OutputFile::open_draft() {
  target_ = fs::absolute(name_);
  while (fs::is_symlink(target_)) target_ = target_.parent_path() / fs::read_symlink(target_);
  draft_ = target_.parent_path() / (".riffle-" + std::to_string(std::random_device()()));

  // A file without a name vanishes however the process ends. NFS, for one, has no such files.
  descriptor_ = open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode);
  if (descriptor_ >= 0) return;
  descriptor_ = open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode);
  check_system(descriptor_ >= 0);
  draft_is_named_ = true;
}

void OutputFile::start_compressor() {
  archive_ = archive_write_new();
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  if (archive_ == nullptr || !entry) throw std::bad_alloc();
  archive_entry_set_filetype(entry.get(), AE_IFREG);
  const int compression = compression_for(fs::path(name_).extension());
  check_archive(archive_write_add_filter(archive_, compression) >= ARCHIVE_WARN &&
                archive_write_set_format_raw(archive_) == ARCHIVE_OK &&
                archive_write_set_bytes_per_block(archive_, 0) == ARCHIVE_OK &&
                archive_write_open_fd(archive_, descriptor_) == ARCHIVE_OK &&
                archive_write_header(archive_, entry.get()) == ARCHIVE_OK);
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  check_archive(archive_write_data(archive_, bytes.data(), bytes.size()) == std::ssize(bytes));
}

void OutputFile::commit() {
  check_archive(archive_write_close(archive_) == ARCHIVE_OK);
  if (target_.empty()) return;
  // A full disk may show only now, and must show before the old file is gone.
  check_system(fsync(descriptor_) == 0);
  if (!draft_is_named_) {
    const std::string self = "/proc/self/fd/" + std::to_string(descriptor_);
    check_system(linkat(AT_FDCWD, self.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    draft_is_named_ = true;
  }
  check_system(rename(draft_.c_str(), target_.c_str()) == 0);
  draft_is_named_ = false;
}

void OutputFile::discard() noexcept {
  archive_write_free(archive_);
  if (descriptor_ >= 0) close(descriptor_);
  if (draft_is_named_) unlink(draft_.c_str());
}

void OutputFile::check_system(bool succeeded) const {
  if (succeeded) return;
  const int code = errno;
  throw std::system_error(code, std::generic_category(), name_ + ": cannot be written");
}

void OutputFile::check_archive(bool succeeded) const {
  if (succeeded) return;
  errno = archive_errno(archive_) > 0 ? archive_errno(archive_) : EIO;
  check_system(false);
}

}  // namespace riffle::io
