#pragma once

#include <riffle/backends/host/tuning.hpp>

namespace riffle::detail {

/// On a CPU, assembly is made of steps that the transpose and the merge tune.
struct HostTuning::Assemble {};

}  // namespace riffle::detail
