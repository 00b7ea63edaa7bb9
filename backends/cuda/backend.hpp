// Selects the CUDA backend for a file of instantiations. The include path picks one backend.hpp.
#pragma once

#include <riffle/backends/cuda/launch.hpp>
#include <riffle/backends/cuda/tuning.hpp>

namespace riffle::detail {
using ThisDevice = CudaDevice;
}
