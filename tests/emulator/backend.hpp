// Selects the emulator for a file of instantiations. Its tuning/ is the CUDA backend's.
#pragma once

#include <riffle/backends/cuda/tuning.hpp>

#include "emulator/launch.hpp"

namespace riffle::detail {
using ThisDevice = EmulatedDevice;
}
