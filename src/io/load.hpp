#pragma once

#include <string>

#include "io/host_matrix.hpp"

namespace riffle::io {

/// The matrix that a MATRIX argument names: a Matrix Market file or, if there is no such file, a
/// generator. Works on `threads` threads (0: all that are available).
HostMatrix load_matrix(const std::string& name, int threads = 0);

/// The same for a matrix of one column or one row, with zeros where it has no entry.
HostVector load_vector(const std::string& name, int threads = 0);

}  // namespace riffle::io
