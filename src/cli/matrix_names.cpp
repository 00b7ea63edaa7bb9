#include "cli/matrix_names.hpp"

#include <algorithm>
#include <filesystem>

namespace riffle::cli {
namespace {

/// The last `parts` of the path, without endings.
std::string tail_of(const std::string& argument, int parts) {
  const std::string path = without_matrix_endings(std::filesystem::path(argument).lexically_normal());
  std::size_t start = path.size();
  while (start > 0 && (path[start - 1] != '/' || --parts > 0)) --start;
  return path.substr(start);
}

std::string portable_name(const std::string& argument, const std::vector<std::set<std::string>>& runs) {
  for (int parts = 1; parts <= 1 + std::ranges::count(argument, '/'); ++parts) {
    std::string name = tail_of(argument, parts);
    const auto has_name = [&](const std::string& other) { return tail_of(other, parts) == name; };
    const auto has_two = [&](const auto& run) { return std::ranges::count_if(run, has_name) > 1; };
    if (std::ranges::none_of(runs, has_two)) return name;
  }
  return argument;
}

}  // namespace

std::string without_matrix_endings(std::string path) {
  for (const std::string_view ending : {".gz", ".bz2", ".xz", ".zst", ".tgz", ".tar", ".mtx"}) {
    if (path.ends_with(ending)) path.resize(path.size() - ending.size());
  }
  return path;
}

std::map<std::string, std::string> portable_names(const std::vector<std::set<std::string>>& runs) {
  std::map<std::string, std::string> names;
  for (const auto& run : runs) {
    for (const std::string& argument : run) names[argument] = portable_name(argument, runs);
  }
  return names;
}

}  // namespace riffle::cli
