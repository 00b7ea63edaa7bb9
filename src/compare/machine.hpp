// What a comparison ran on.
#pragma once

#include <string>

namespace riffle::compare {

struct Machine {
  std::string riffle_version;
  std::string cpu;
  int threads = 1;
  std::string gpu;  ///< Empty if there is none.
};

/// The processor's architecture, after its model where Linux names one.
std::string cpu_name();

}  // namespace riffle::compare
