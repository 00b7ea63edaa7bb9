// `riffle compare`: every operation on every backend, timed, with the results' bits compared.
#pragma once

#include <string>
#include <vector>

namespace riffle::compare {

struct Options {
  std::vector<std::string> matrices;  ///< Files or generators; none for a small built-in set.
  std::vector<std::string> ops;       ///< None for the standard operations.
  std::vector<std::string> backends;  ///< None for all in this build.
  int threads = 0;                    ///< 0 for all that are available.
  bool json = false;
  std::string html;  ///< A file to write a page to, if not empty. Only then is thread scaling measured.
};

/// Starts Kokkos. Returns the exit status: 1 if any bits differ or anything failed.
int run(const Options& options);

}  // namespace riffle::compare
