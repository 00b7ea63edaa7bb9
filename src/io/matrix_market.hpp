#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "io/host_matrix.hpp"
#include "io/output_file.hpp"

namespace riffle::io {

/// Reads a Matrix Market file, plain, compressed or in a tar archive, on `threads` threads (0: all
/// that are available). Symmetries are expanded, and duplicates summed in file order. A bad file
/// throws std::runtime_error with "FILE: line N: cause".
HostMatrix read_matrix_market(const std::string& path, int threads = 0);

/// Each of these writes a whole file, with values that read back exactly, and commits it. A matrix
/// is written as general coordinates sorted by row, and a vector as an array of one column.
void write_matrix_market(OutputFile& file, const HostMatrix& matrix, int threads = 0);
void write_matrix_market(OutputFile& file, const HostVector& vector, int threads = 0);
void write_matrix_market(OutputFile& file, std::span<const std::int32_t> vector, int threads = 0);

}  // namespace riffle::io
