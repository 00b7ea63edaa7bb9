#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/host_matrix.hpp"

namespace riffle::io {

/// Whether `spec` is a generator's name, alone or followed by a colon and a size.
bool is_generator(std::string_view spec);

/// The matrix for `name` or `name:size`, with values uniform in (-1, 1). Its bits are the same on
/// every machine and for every number of threads (0: all that are available).
HostMatrix generate(std::string_view spec, int threads = 0);

/// Every generator's name.
std::vector<std::string> generator_names();

/// The names of the generated benchmark suite.
std::vector<std::string> suite_names();

/// Fills `values` with numbers uniform in (-1, 1) that depend on the seed and the position alone.
void fill_uniform(std::span<double> values, std::uint64_t seed, int threads = 0);

}  // namespace riffle::io
