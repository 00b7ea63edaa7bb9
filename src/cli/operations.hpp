// The library's operations on host matrices, for a backend chosen at run time.
#pragma once

#include <cstdint>
#include <riffle/color_options.hpp>

#include "cli/backend.hpp"
#include "io/host_matrix.hpp"

namespace riffle::cli {

/// Where to run. A Runtime must be alive.
struct Target {
  Backend backend;
  int threads;
};

/// Two operands must be both real or both complex.
io::HostMatrix multiply(Target target, const io::HostMatrix& a, const io::HostMatrix& b);
io::HostMatrix add(Target target, const io::HostMatrix& a, const io::HostMatrix& b);
io::HostMatrix transpose(Target target, const io::HostMatrix& a);
io::HostVector spmv(Target target, const io::HostMatrix& a, const io::HostVector& x);
io::Buffer<std::int32_t> color(Target target, const io::HostMatrix& a, const ColorOptions& options);

}  // namespace riffle::cli
