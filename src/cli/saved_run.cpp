#include "cli/saved_run.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "cli/backend.hpp"

namespace riffle::cli {
namespace {

using nlohmann::json;

SavedRecord record_of(const json& object, std::size_t number) {
  const auto lacks = [&](const std::string& what) {
    return std::invalid_argument("record " + std::to_string(number) + " has no " + what);
  };
  const auto optional_text = [&](const char* key) {
    return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
  };
  const auto text = [&](const char* key) {
    if (optional_text(key).empty()) throw lacks("text '" + std::string(key) + "'");
    return optional_text(key);
  };
  const auto time = [&] {
    if (!object.contains("ms") || !object["ms"].is_number()) throw lacks("number 'ms'");
    return object["ms"].get<double>();
  };
  return {text("matrix"),          text("op"),
          text("backend"),         time(),
          text("checksum"),        optional_text("matrix_checksum"),
          optional_text("version")};
}

}  // namespace

std::vector<SavedRecord> read_saved_run(const std::string& path) {
  std::ifstream file(path);
  file.peek();  // A folder opens, and fails only here.
  if (!file) throw std::system_error(errno, std::generic_category(), path);

  const std::string refusal = path + ": this is not the output of 'riffle compare --json': ";
  try {
    const json list = json::parse(file);
    if (!list.is_array()) throw std::invalid_argument("it is not a list");
    std::vector<SavedRecord> records;
    for (const json& object : list) records.push_back(record_of(object, records.size() + 1));
    std::erase_if(records, [](const SavedRecord& record) {
      return std::ranges::count(backend_names, record.backend) == 0;
    });
    return records;
  } catch (const json::parse_error& error) {
    throw std::runtime_error(refusal + "it stops being JSON in UTF-8 at byte " + std::to_string(error.byte));
  } catch (const std::exception& error) {
    throw std::runtime_error(refusal + error.what());
  }
}

}  // namespace riffle::cli
