// A matrix's size, sums and row statistics.
#pragma once

#include <string>

#include "io/host_matrix.hpp"

namespace riffle::cli {

std::string info_as_json(const io::HostMatrix& matrix);
std::string info_as_text(const io::HostMatrix& matrix);

}  // namespace riffle::cli
