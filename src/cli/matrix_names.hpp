// Names for matrices that stay the same from one machine's folders to another's.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace riffle::cli {

/// Without the endings of Matrix Market files and their packing, such as .mtx.gz and .tar.gz.
std::string without_matrix_endings(std::string path);

/// Takes the MATRIX arguments of several runs, and maps each to its file's name without those endings. Where
/// one run has two files of a name, the name gets as many of its folders as tell them apart.
std::map<std::string, std::string> portable_names(const std::vector<std::set<std::string>>& runs);

}  // namespace riffle::cli
