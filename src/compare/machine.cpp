#include "compare/machine.hpp"

#include <sys/utsname.h>

#include <fstream>

namespace riffle::compare {

std::string cpu_name() {
  utsname system{};
  uname(&system);
  const std::string key = "model name\t: ";
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    if (line.starts_with(key)) return line.substr(key.size()) + ", " + system.machine;
  }
  return system.machine;
}

}  // namespace riffle::compare
