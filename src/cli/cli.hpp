// The riffle command, as a library so that the benchmark can be the same command with peers.
#pragma once

#include <functional>

#include "compare/compare.hpp"

namespace riffle::cli {

/// Runs a command line and returns its exit status. Errors are printed, not thrown.
int main(int argc, const char* const* argv,
         const std::function<int(const compare::Options&)>& run_compare = compare::run);

}  // namespace riffle::cli
