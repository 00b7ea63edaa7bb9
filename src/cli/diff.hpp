// `riffle diff`: saved comparisons side by side.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace riffle::cli {

/// Prints a table of the files' times and bits. Returns the exit status: 1 if any bits differ, or if no case
/// is in all of the files.
int run_diff(const std::vector<std::string>& paths, std::ostream& out);

}  // namespace riffle::cli
