#pragma once

#include <filesystem>
#include <string>
#include <string_view>

struct archive;

namespace riffle::io {

/// A file that appears whole, at commit(), or not at all: until then an existing file of that name
/// is untouched. A name ending in .gz, .bz2, .xz or .zst is compressed. "-" is standard output,
/// which like any pipe or device is written directly.
class OutputFile {
 public:
  /// Throws if the file cannot be created, so that a caller finds out before doing its work.
  explicit OutputFile(const std::string& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  void open_destination();
  void open_draft();
  void start_compressor();
  void discard() noexcept;
  void check_system(bool succeeded) const;
  void check_archive(bool succeeded) const;

  std::string name_;
  std::filesystem::path target_;  ///< What commit() replaces; empty when writing directly.
  std::filesystem::path draft_;   ///< The name that the draft has, or will get, beside the target.
  bool draft_is_named_ = false;
  int descriptor_ = -1;
  archive* archive_ = nullptr;
};

}  // namespace riffle::io
