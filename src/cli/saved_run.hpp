// Reads back what `riffle compare --json` printed.
#pragma once

#include <string>
#include <vector>

namespace riffle::cli {

struct SavedRecord {
  std::string matrix;
  std::string op;
  std::string backend;
  double ms = 0;
  std::string checksum;
  std::string matrix_checksum;  ///< Empty if the file has none, as those of 0.1.0 do.
  std::string version;          ///< Likewise.
};

/// The records of Riffle's own backends, without those of peers. Throws, naming the file, if it is not such
/// JSON.
std::vector<SavedRecord> read_saved_run(const std::string& path);

}  // namespace riffle::cli
