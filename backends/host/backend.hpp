// Selects the CPU backend for a file of instantiations. The include path picks one backend.hpp.
#pragma once

#include <riffle/backends/host/launch.hpp>
#include <riffle/backends/host/tuning.hpp>

namespace riffle::detail {
using ThisDevice = HostDevice;
}
