#include "io/load.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "io/generators.hpp"
#include "io/matrix_market.hpp"

namespace riffle::io {

HostMatrix load_matrix(const std::string& name, int threads) {
  std::error_code error;
  const auto type = std::filesystem::status(name, error).type();
  const bool missing = type == std::filesystem::file_type::not_found;
  if (is_generator(name) && (missing || type == std::filesystem::file_type::directory)) {
    return generate(name, threads);
  }
  if (missing && name.find_first_of("./") == std::string::npos) {
    std::string message = name + ": no such file or generator; the generators are";
    for (const auto& generator : generator_names()) message += " " + generator;
    throw std::runtime_error(message);
  }
  return read_matrix_market(name, threads);
}

HostVector load_vector(const std::string& name, int threads) {
  const HostMatrix matrix = load_matrix(name, threads);
  if (matrix.cols != 1 && matrix.rows != 1) {
    throw std::runtime_error(name + ": a vector has one column or one row, but this is " +
                             std::to_string(matrix.rows) + " x " + std::to_string(matrix.cols));
  }
  const int parts = matrix.doubles_per_value();
  HostVector vector{matrix.is_complex, Buffer<double>(matrix.rows * matrix.cols * parts, 0.0)};
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (auto entry = matrix.row_offsets[row]; entry < matrix.row_offsets[row + 1]; ++entry) {
      std::copy_n(&matrix.values[entry * parts], parts,
                  &vector.values[(row + matrix.columns[entry]) * parts]);
    }
  }
  return vector;
}

}  // namespace riffle::io
