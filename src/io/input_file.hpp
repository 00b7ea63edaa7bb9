#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct archive;

namespace riffle::io {

/// The bytes of a file that is plain or compressed with gzip, bzip2, xz or zstd. Of a tar archive
/// they are those of its matrix: the member NAME/NAME.mtx, or else the only .mtx member.
class InputFile {
 public:
  explicit InputFile(const std::string& path);

  /// Fills `bytes`, except at the end of the file. Returns how many it wrote.
  std::size_t read(std::span<char> bytes);

  /// The path, and for an archive the member, as messages show them.
  const std::string& name() const { return name_; }

 private:
  void open();
  bool seek_matrix(const std::string& wanted, std::vector<std::string>& passed);
  void skip_member();
  void limit_expansion(const char* what, std::int64_t allowance_bytes) const;
  [[noreturn]] void fail() const;

  std::string name_;
  std::shared_ptr<archive> archive_;
};

}  // namespace riffle::io
